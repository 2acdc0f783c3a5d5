#include "svm/kernel_sums.hpp"

namespace pysvm {
namespace {

/// A decision value leaves out at most this share of itself, so it has the sign of the whole sum.
constexpr double most_left_out = 1e-10;

}  // namespace

template <class T>
KernelSums<T>::KernelSums(const SupportVectors& support_vectors, const Expansion& expansion,
                          Team& team, Packing packing)
    : pairs_(expansion.pairs()), kernel_(&support_vectors.kernel()) {
  const Points& points = support_vectors.points();
  Vec<float> factors;
  if (std::is_same_v<T, float>) {
    factors = error_factors(precision_of<T>, *kernel_, points, roundings());
  }
  if (pairs_ > 1) {
    prepare_classes(support_vectors, expansion, factors, team, packing);
    return;
  }
  pair_sizes_ = {1};  // its bounds are whole
  if (support_vectors.is_local()) {
    left_out_ = local_sum_
                    .emplace(*kernel_, points, support_vectors.columns(), expansion.coefficients,
                             factors, team, packing)
                    .left_out();
  } else {
    columns_ = std::make_unique<KernelColumns<T>>(*kernel_, points, support_vectors.columns(), team,
                                                  packing);
    sum_.emplace(*columns_, expansion.coefficients, factors);
  }
}

template <class T>
void KernelSums<T>::prepare_classes(const SupportVectors& support_vectors,
                                    const Expansion& expansion, std::span<const float> factors,
                                    Team& team, Packing packing) {
  if (!factors.empty()) {
    expansion.for_each_pair([&](Index, ClassPair pair) {
      double& sum = pair_sizes_.emplace_back();
      expansion.for_each_term(pair,
                              [&](Index s, double w) { sum += column_size<T>(w, factors[s]); });
    });
  }
  const auto add_leaf = [&](IndexSpan members) {
    leaves_.push_back(
        std::make_unique<ClassSums<T>>(support_vectors, expansion, members, team, packing));
  };
  if (!support_vectors.is_local()) return add_leaf(index_range(0, expansion.size()));
  const BoxTree& tree =
      tree_.emplace(support_vectors.points().matrix(), support_vectors.columns(),
                    shape_of_columns(kernel_->squared_reach(negligible_value<T>)), team);
  for (Index leaf = 0; leaf < tree.leaves(); ++leaf) add_leaf(tree.members(leaf));
  left_out_ = most_left_out_of<T>(expansion.coefficients);
}

template <class T>
Values KernelSums<T>::sums_in_reach(const Points& rows) const {
  const Indices all = index_range(0, rows.size());
  if (local_sum_) return (*local_sum_)(rows, all, {}).values;
  Values sums(rows.size() * pairs_);
  if (sum_) {
    note_kernel_values(rows.size() * columns_->size());
    sum_->add(rows, all, sums.data());
  } else if (tree_) {
    note("local sums");
    const Vec<Indices> near =
        tree_->rows_in_reach(rows.matrix(), all, kernel_->squared_reach(negligible_value<T>));
    for (Index leaf = 0; leaf < tree_->leaves(); ++leaf) {
      leaves_[leaf]->add(rows, near[leaf], sums.data());
    }
  } else {
    leaves_[0]->add(rows, all, sums.data());
  }
  return sums;
}

template <class T>
Values KernelSums<T>::operator()(const Points& rows, ValueSpan intercepts) const {
  Values sums = sums_in_reach(rows);
  for (Place i = 0; i < rows.size() && left_out_ > 0; ++i) {
    double* const own = &sums[i * pairs_];
    double least = infinity;
    for (Index p = 0; p < pairs_; ++p) least = std::min(least, std::abs(own[p] + intercepts[p]));
    if (!(left_out_ > most_left_out * least)) continue;
    note("whole sum");
    std::fill_n(own, pairs_, local_sum_ ? local_sum_->whole_sum(rows, i) : 0);
    for (const auto& leaf : leaves_) leaf->add(rows, {&i, 1}, sums.data());
  }
  return sums;
}

template <class T>
Values KernelSums<T>::with_bounds(const Points& rows, Vec<float>& errors) const {
  const Vec<float> factors = error_factors(precision_of<T>, *kernel_, rows, roundings());
  if (local_sum_) {
    BoundedSums sums = (*local_sum_)(rows, index_range(0, rows.size()), factors);
    errors = std::move(sums.errors);
    return std::move(sums.values);
  }
  errors.assign(rows.size(), 0);
  if (!sum_) {
    // A kernel with a reach has no factor below 1, so a pair's size is at least its coefficients'.
    const double skipped = tree_ ? second_order * negligible_value<T> : 0;
    for (Index i = 0; i < rows.size(); ++i) {
      errors[i] = widened(0, roundoff<T> * factors[i] + skipped);
    }
    return sums_in_reach(rows);
  }
  Values sums(rows.size());
  sum_->add(rows, index_range(0, rows.size()), factors, sums.data(), errors.data());
  note_kernel_values(rows.size() * columns_->size());
  return sums;
}

template class KernelSums<float>;
template class KernelSums<double>;

}  // namespace pysvm
