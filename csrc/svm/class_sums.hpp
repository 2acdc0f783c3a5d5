// Some support vectors' share of the sums of many pairs of classes.
//
// A support vector's coefficients lie side by side in panels, so that applying them to a tile of
// kernel values is one more matrix product.
#pragma once

#include "kernel/evaluator.hpp"
#include "svm/support_vectors.hpp"

namespace pysvm {

template <class T>
class ClassSums {
 public:
  /// Borrows the support vectors. `members` are sorted positions in the expansion.
  ClassSums(const SupportVectors& support_vectors, const Expansion& expansion, IndexSpan members,
            Team& team, Packing packing);

  /// For each of `rows`, adds the sums of all the pairs to that row of `sums`.
  void add(const Points& source, IndexSpan rows, double* sums) const;

 private:
  void sum_by_class(const Points& source, IndexSpan rows, double* parts) const;

  Index classes_;
  Index outputs_;
  Index width_;     // of one support vector's coefficients, padded
  Indices starts_;  // of each class among the members
  Indices chosen_;
  KernelColumns<T> columns_;
  Buffer<T> coefficients_;
};

}  // namespace pysvm
