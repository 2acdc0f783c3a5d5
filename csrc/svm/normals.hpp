// The normal vectors w = sum of coefficient * support vector, of a model with the linear kernel.
//
// If the support vectors are centred, an offset in the data costs the normals no digits.
#pragma once

#include "kernel/kernel.hpp"
#include "svm/support_vectors.hpp"

namespace pysvm {

/// The normals of all the pairs, one to a row, in the columns of the data.
SparseRows sparse_normals(const Expansion& expansion, const Vectors& support_vectors, Team& team);
/// The same into a row-major matrix of zeros.
void write_normals(const Expansion& expansion, const Vectors& support_vectors, double* out,
                   Team& team);

/// For each pair, w . x.
Values normals_dot(const Expansion& expansion, const Vectors& support_vectors,
                   const SparseVector& x, Team& team);

/// The normals of all the pairs, packed for prediction. A scaled dot product has them too.
class PackedNormals {
 public:
  /// Sets `centre_dots` to each pair's w . centre: what the products lack, since rows are centred.
  PackedNormals(const Kernel& kernel, const Expansion& expansion, const Vectors& support_vectors,
                Values& centre_dots, Team& team);

  /// Row after row, its products with all the normals.
  Values operator()(const Vectors& rows) const;

 private:
  Values scales_of(const Vectors& points) const;

  Kernel kernel_;
  Index pairs_;
  Index columns_;
  Buffer<double> values_;  // one normal is a plain vector; more lie side by side, in panels
};

}  // namespace pysvm
