#include "kernel/local_operator.hpp"

#include "kernel/local_sum.hpp"
#include "plan/locality_plan.hpp"

namespace pysvm {
namespace {

constexpr const LocalityTuning& locality = tuning.locality;

}  // namespace

template <class T>
BoundedSums LocalOperator::multiply_nearby(IndexSpan rows, const Combination& columns,
                                           Team& team) const {
  const LayoutPlan& plan = points().plan();
  const std::span<const float> factors = error_factors(precision_of<T>);
  const Index size = std::ssize(columns.points);
  const Index bytes = size * (plan.packed_bytes(precision_of<T>) + locality.column_bytes);
  const Index chunk = ceil_div(size, ceil_div(bytes, locality.chunk_bytes));
  const Cells& cells = cells_->get([&] { return Cells(points().matrix(), team); });
  const Indices order = cells.sorted(rows);
  BoundedSums sums(std::ssize(rows));
  for (Index start = 0; start < size; start += chunk) {
    const Index count = std::min(chunk, size - start);
    const LocalSum<T> sum(kernel(), points(), IndexSpan(columns.points).subspan(start, count),
                          ValueSpan(columns.coefficients).subspan(start, count), factors, team);
    const auto add = [&](Index first, Index last) {
      const IndexSpan own = IndexSpan(order).subspan(first, last - first);
      sums.add(own, sum(points(), take(rows, own), factors, &cells));
    };
    team.for_ranges(sums.size(), local_task_rows(sums.size()), real(count), add);
  }
  return sums;
}

BoundedSums LocalOperator::multiply(Precision precision, IndexSpan rows, const Combination& columns,
                                    Team& team) const {
  if (std::ssize(rows) < locality.least_product_rows || columns.points.empty()) {
    return TiledOperator::multiply(precision, rows, columns, team);
  }
  return precision == Precision::float32 ? multiply_nearby<float>(rows, columns, team)
                                         : multiply_nearby<double>(rows, columns, team);
}

/// Each leaf of a tree joins the first round that has no leaf near it.
Vec<Vec<Indices>> LocalOperator::rounds(IndexSpan chosen, Index set_size, std::uint64_t seed,
                                        Team& team) const {
  const BoxTree tree(points().matrix(), chosen, {.largest = set_size, .seed = seed}, team);
  const double apart = kernel().squared_reach(locality.weak_value);
  Vec<Vec<Indices>> sets;
  Indices round_of(tree.leaves());
  for (Index leaf = 0; leaf < tree.leaves(); ++leaf) {
    team.check_in();
    Vec<bool> is_taken(sets.size() + 1);
    tree.for_each_in_reach(tree.box(leaf), apart, [&](Index other) {
      if (other < leaf) is_taken[round_of[other]] = true;
    });
    const Index round = std::find(is_taken.begin(), is_taken.end(), false) - is_taken.begin();
    if (round == std::ssize(sets)) sets.emplace_back();
    sets[round].emplace_back(tree.members(leaf).begin(), tree.members(leaf).end());
    round_of[leaf] = static_cast<Place>(round);
  }
  return sets;
}

}  // namespace pysvm
