// For each pair of classes, the sum over its support vectors of coefficient * kernel value.
//
// Each kernel value is computed once, against the union of the pairs' support vectors, and is used
// while it is still in cache.
#pragma once

#include <optional>

#include "kernel/local_sum.hpp"
#include "svm/class_sums.hpp"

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

 private:
  double roundings() const { return pairs_ == 1 ? sum_roundings : simd::panel_width<T> + 2; }
  void prepare_classes(const SupportVectors& support_vectors, const Expansion& expansion,
                       std::span<const float> factors, Team& team, Packing packing);
  Values sums_in_reach(const Points& rows) const;

  Index pairs_;
  const Kernel* kernel_;
  // One pair has a plain sum, or a local one.
  std::unique_ptr<const KernelColumns<T>> columns_;
  std::optional<WeightedSum<T>> sum_;
  std::optional<LocalSum<T>> local_sum_;
  // More pairs have all the support vectors in one leaf, or a tree of leaves.
  Vec<std::unique_ptr<const ClassSums<T>>> leaves_;
  std::optional<BoxTree> tree_;
  double left_out_ = 0;
  Values pair_sizes_;
};

}  // namespace pysvm
