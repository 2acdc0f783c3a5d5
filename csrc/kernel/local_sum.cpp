#include "kernel/local_sum.hpp"

namespace pysvm {

template <class T>
LocalSum<T>::LocalSum(const Kernel& kernel, const Points& points, IndexSpan columns,
                      ValueSpan coefficients, std::span<const float> factors, Team& team,
                      Packing packing)
    : squared_reach_(kernel.squared_reach(negligible_value<T>)),
      left_out_(most_left_out_of<T>(coefficients)),
      tree_(points.matrix(), columns, shape_of_columns(squared_reach_), team),
      leaves_(tree_.leaves()) {
  const double cycles = real(std::ssize(columns)) * points.plan().pass_cycles;
  team.for_each(tree_.leaves(), cycles, [&](Index leaf) {
    const IndexSpan members = tree_.members(leaf);
    leaves_[leaf] = std::make_unique<Leaf>(kernel, points, take(columns, members),
                                           take(coefficients, members), factors, team, packing);
  });
}

template <class T>
BoundedSums LocalSum<T>::operator()(const Points& source, IndexSpan rows,
                                    std::span<const float> factors, const Cells* cells) const {
  note("local sums");
  const Vec<Indices> near = cells != nullptr
                                ? cells->rows_in_reach(tree_, rows, squared_reach_)
                                : tree_.rows_in_reach(source.matrix(), rows, squared_reach_);
  BoundedSums sums(std::ssize(rows));
  for (Index leaf = 0; leaf < tree_.leaves(); ++leaf) {
    const Indices& positions = near[leaf];
    if (positions.empty()) continue;
    const WeightedSum<T>& sum = leaves_[leaf]->sum;
    BoundedSums part(std::ssize(positions));
    if (factors.empty()) {
      sum.add(source, take(rows, positions), part.values.data());
    } else {
      sum.add(source, take(rows, positions), factors, part.values.data(), part.errors.data());
    }
    sums.add(positions, part);
    note_kernel_values(part.size() * leaves_[leaf]->columns.size());
  }
  for (Index k = 0; k < sums.size(); ++k) sums.widen(k, left_out_);
  return sums;
}

template <class T>
double LocalSum<T>::whole_sum(const Points& source, Place row) const {
  double sum = 0;
  for (const auto& leaf : leaves_) {
    leaf->sum.add(source, {&row, 1}, &sum);
    note_kernel_values(leaf->columns.size());
  }
  return sum;
}

template class LocalSum<float>;
template class LocalSum<double>;

}  // namespace pysvm
