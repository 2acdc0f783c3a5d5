// The normal vectors w = sum of coefficient * support vector, of a model with the linear kernel.
//
// If the support vectors are centred, an offset in the data costs the normals no digits.
#pragma once

#include "kernel/points.hpp"
#include "svm/model.hpp"

namespace pysvm {

/// Whether the coefficients of each pair sum to zero, but for rounding.
bool sums_to_zero(const Expansion& expansion);

/// The normals of all the pairs, one to a row, in the columns of the data.
SparseRows normals(const Expansion& expansion, const Points& support_vectors);

/// For each pair, w . x.
std::vector<double> normals_dot(const Expansion& expansion, const Points& support_vectors,
                                const SparseVector& x);

/// The normals of all the pairs, packed for prediction.
class PackedNormals {
 public:
  PackedNormals(const Expansion& expansion, const Points& support_vectors);

  static Index bytes(Index pairs, const Points& support_vectors);

  /// For each pair, w . centre: what the products lack, since the rows are centred.
  const std::vector<double>& centre_dots() const { return centre_dots_; }

  /// Row after row, its products with all the normals.
  std::vector<double> operator()(const Points& rows) const;

 private:
  Index pairs_;
  Buffer<double> values_;  // one normal is a plain vector; more lie side by side, in panels
  std::vector<double> centre_dots_;
};

}  // namespace pysvm
