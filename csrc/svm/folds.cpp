#include "svm/folds.hpp"

namespace pysvm {

Indices stratified_folds(IndexSpan labels, Index folds, std::uint64_t seed) {
  if (labels.empty()) return {};
  Indices order = index_range(0, std::ssize(labels));
  for (Index k = std::ssize(order) - 1; k > 0; --k) {
    seed = scramble(seed);
    std::swap(order[k], order[seed % (k + 1)]);
  }
  Vec<Index> dealt(*std::max_element(labels.begin(), labels.end()) + 2);
  for (const Index label : labels) ++dealt[label + 1];
  std::partial_sum(dealt.begin(), dealt.end(), dealt.begin());
  Indices fold_of(labels.size());
  for (const Index row : order) fold_of[row] = static_cast<Place>(dealt[labels[row]]++ % folds);
  return fold_of;
}

}  // namespace pysvm
