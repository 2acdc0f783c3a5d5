// For each pair of classes, the sum over its support vectors of coefficient * kernel value.
//
// Each kernel value is computed once, against the union of the pairs' support vectors, and is used
// while it is still in cache.
#pragma once

#include <optional>

#include "kernel/local_sum.hpp"
#include "svm/support_vectors.hpp"

namespace pysvm {

/// T is the type of the kernel values. In float64, a row's sums have the same bits in any batch.
template <class T>
class KernelSums {
 public:
  /// Borrows the support vectors and the expansion.
  KernelSums(const SupportVectors& support_vectors, const Expansion& expansion, Team& team,
             Packing packing = Packing::now);

  /// Row after row, the sums of all the pairs. The intercepts tell what is too small to matter.
  Values operator()(const Points& rows, ValueSpan intercepts) const;
  /// The same, and for each row a bound on their errors, in units of the pairs' sizes.
  /// Only float32 has those.
  Values with_bounds(const Points& rows, Vec<float>& errors) const;
  const Values& pair_sizes() const { return pair_sizes_; }
  /// The largest bound that a row like the support vectors could get.
  double typical_bound() const { return typical_bound_; }

 private:
  double roundings() const { return pairs_ == 1 ? sum_roundings : simd::panel_width<T> + 2; }
  Values packed_sums(const Points& rows) const;
  void sum_by_class(const Points& rows, double* parts) const;

  const Expansion* expansion_;
  Index pairs_;
  Index width_;  // of one support vector's coefficients, padded
  const Kernel* kernel_;
  // Either all the support vectors are packed together, or in leaves.
  std::optional<LocalSum<T>> local_sum_;
  std::unique_ptr<const KernelColumns<T>> columns_;
  // One pair has a plain sum. More have panels in which a support vector's coefficients lie side
  // by side, so that applying them is one more matrix product.
  std::optional<WeightedSum<T>> sum_;
  Buffer<T> coefficients_;
  Values pair_sizes_;
  double typical_bound_ = 0;
};

}  // namespace pysvm
