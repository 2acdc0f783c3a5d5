// For each pair of classes, the sum over its support vectors of coefficient * kernel value.
//
// Each kernel value is computed once, against the union of the pairs' support vectors, and is used
// while it is still in cache.
#pragma once

#include "kernel/evaluator.hpp"
#include "svm/model.hpp"

namespace pysvm {

/// T is the type of the kernel values. In float64, a row's sums have the same bits in any batch.
template <class T>
class KernelSums {
 public:
  /// Borrows the support vectors and the expansion.
  KernelSums(const Kernel& kernel, const Points& support_vectors, const Expansion& expansion,
             Team& team, Packing packing = Packing::now);

  /// Row after row, the sums of all the pairs.
  std::vector<double> operator()(const Points& rows) const;

 private:
  void sum_by_class(const Points& rows, double* parts) const;

  const Expansion* expansion_;
  Index pairs_;
  Index width_;  // of one support vector's coefficients, padded
  Columns<T> columns_;
  Buffer<T> coefficients_;
};

}  // namespace pysvm
