#include "svm/one_vs_one.hpp"

#include <stdexcept>

namespace pysvm {

OneVsOne::OneVsOne(const Task& task, IndexSpan rows, std::span<const Kernel> kernels)
    : task_(task),
      formulation_(&formulation_of(task.type)),
      members_(rows.size()),
      class_starts_(task.classes + 1),
      by_size_(index_range(0, task.classes)) {
  const auto is_constant = [](const Kernel& kernel) { return kernel.is_constant(); };
  if (formulation_->traits().needs_margin &&
      std::any_of(kernels.begin(), kernels.end(), is_constant)) {
    throw std::overflow_error("the kernel is constant, so the classes have no margin");
  }
  const auto class_of = [&](Index row) {
    return task.classes > 1 ? static_cast<Index>(task.targets[row]) : 0;
  };
  for (const Index row : rows) ++class_starts_[class_of(row) + 1];
  std::partial_sum(class_starts_.begin(), class_starts_.end(), class_starts_.begin());
  Indices next = class_starts_;
  for (const Place row : rows) members_[next[class_of(row)]++] = row;
  std::sort(by_size_.begin(), by_size_.end(), [&](Index a, Index b) {
    return std::pair(class_size(b), a) < std::pair(class_size(a), b);
  });
}

Workload OneVsOne::workload() const {
  const Index largest = class_size(by_size_[0]) + (classes() > 1 ? class_size(by_size_[1]) : 0);
  // The sum over pairs of (a + b)^2 is (k - 2) times the sum of squares, plus the square of the
  // sum.
  double squares = 0;
  for (Index c = 0; c < classes(); ++c) squares += real(class_size(c) * class_size(c));
  const double all = real(std::ssize(members_));
  const double of_pairs = real(std::max<Index>(classes() - 2, 0)) * squares + all * all;
  return {.classes = classes(),
          .pairs = size(),
          .largest_rows = largest,
          .typical_rows = static_cast<Index>(std::sqrt(of_pairs / real(pair_count(classes(), 1)))),
          .variables_per_row = formulation_->traits().variables_per_row,
          .zero_sum = formulation_->traits().zero_sum};
}

ClassPair OneVsOne::pair_for_turn(Index turn) const {
  const ClassPair ranks = pair_at(turn, classes());
  const auto [first, second] = std::minmax(by_size_[ranks.first], by_size_[ranks.second]);
  return {first, second, ranks.output};
}

IndexSpan OneVsOne::rows(ClassPair pair, Indices& spare) const {
  const auto start = [&](Index c) { return members_.begin() + class_starts_[c]; };
  if (pair.second <= pair.first + 1) return {start(pair.first), start(pair.second + 1)};
  spare.reserve(class_size(pair.first) + class_size(pair.second));
  spare.assign(start(pair.first), start(pair.first + 1));
  spare.insert(spare.end(), start(pair.second), start(pair.second + 1));
  return spare;
}

Examples OneVsOne::examples(ClassPair pair, IndexSpan rows, ValueSpan weights,
                            Values& spare) const {
  if (!task_.outputs) return {rows, task_.targets, weights, pair.first};
  spare = task_.outputs->targets_of(pair.output);
  return {rows, spare, weights, 1, {}, task_.outputs->sides(pair.output)};
}

std::optional<double> OneVsOne::walkover(const Examples& examples) const {
  if (!formulation_->traits().classifies) return {};
  const auto counts = [&](Index k) { return examples.sided_weight(k) > 0; };
  Index front = 0;
  while (front < examples.size() && !counts(front)) ++front;
  if (front == examples.size()) return 0;
  // The rows of a pair's second class come last.
  for (Index back = examples.size() - 1; back > front; --back) {
    if (counts(back) && examples.is_positive(back) != examples.is_positive(front)) return {};
  }
  return examples.is_positive(front) ? 1 : -1;
}

}  // namespace pysvm
