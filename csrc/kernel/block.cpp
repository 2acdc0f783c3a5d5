#include "kernel/block.hpp"

#include "kernel/error_bound.hpp"

namespace pysvm {
namespace {

Indices complement(IndexSpan sorted_part, Index size) {
  Indices rest(size - std::ssize(sorted_part));
  Index next = 0;
  for (Index k = 0; k <= std::ssize(sorted_part); ++k) {
    const Index end = k < std::ssize(sorted_part) ? sorted_part[k] : size;
    std::iota(rest.begin() + (next - k), rest.begin() + (end - k), static_cast<Place>(next));
    next = end + 1;
  }
  return rest;
}

IndexSpan below(IndexSpan sorted, Index limit) {
  return {sorted.begin(), std::lower_bound(sorted.begin(), sorted.end(), limit)};
}

}  // namespace

template <class T>
Block<T>::Block(const KernelOperator& matrix, IndexSpan points, const BlockPlan& plan, Team& team)
    : matrix_(&matrix),
      plan_(&plan),
      team_(&team),
      points_(points),
      cache_bytes_(plan.cache_bytes),
      cache_(size(), padded<T>(size()), cache_bytes_) {
  assert(plan.precision == precision_of<T>);
}

template <class T>
Block<T>::Block(Block& parent, IndexSpan positions)
    : matrix_(parent.matrix_),
      plan_(parent.plan_),
      team_(parent.team_),
      points_of_part_(take(parent.points_, below(positions, std::ssize(parent.points_)))),
      points_(points_of_part_),
      slack_{std::ssize(positions) - std::ssize(points_), parent.slack_.curvature},
      parent_(&parent),
      positions_(positions),
      cache_bytes_(parent.lend_budget(size())),
      cache_(size(), padded<T>(size()), cache_bytes_) {
  assert(std::is_sorted(positions.begin(), positions.end()));
}

template <class T>
Block<T>::Block(const Block& whole, IndexSpan positions, Slack slack, Index cache_bytes)
    : matrix_(whole.matrix_),
      plan_(whole.plan_),
      team_(whole.team_),
      points_of_part_(take(whole.points_, positions)),
      points_(points_of_part_),
      slack_(slack),
      cache_bytes_(cache_bytes),
      cache_(size(), padded<T>(size()), cache_bytes_) {}

template <class T>
Index Block<T>::lend_budget(Index rows) {
  constexpr const Memory& memory = tuning.memory;
  if (real(rows) > memory.large_part_share * real(size()) &&
      rows * plan_->packed_bytes > memory.large_packing) {
    writer_.reset();
  }
  // A larger block than a working set's matters more than this one, so it gets the room it needs.
  const Index needed = rows * padded<T>(rows) * size_of<T>;
  if (needed <= std::min(memory.working_block_bytes, cache_bytes_)) return needed;
  if (needed > cache_bytes_ - cache_.bytes_used()) cache_.clear();
  return cache_bytes_ - cache_.bytes_used();
}

template <class T>
const T* Block<T>::diagonal() {
  if (diagonal_.data() == nullptr) {
    diagonal_ = Buffer<T>(padded<T>(size()), T{0});
    for (Index v = 0; v < size(); ++v) diagonal_[v] = static_cast<T>(exact_diagonal(v));
  }
  return diagonal_.data();
}

template <class T>
RowWriter<T>& Block<T>::writer() {
  if (!writer_) {
    writer_ = matrix_->rows_over<T>(points_, size() * plan_->packed_bytes <= plan_->packing_bytes,
                                    *team_);
  }
  return *writer_;
}

template <class T>
const T* Block<T>::parent_row(Index v) const {
  return parent_ != nullptr ? parent_->cache_.find(parent_->key(positions_[v])) : nullptr;
}

template <class T>
void Block<T>::copy_from(const T* parent_row, T* row) const {
  for (Index v = 0; v < size(); ++v) row[v] = parent_row[positions_[v]];
  std::fill(row + size(), row + padded<T>(size()), T{0});
}

template <class T>
void Block<T>::write_slack(Index v, T* row) const {
  std::fill_n(row, padded<T>(size()), T{0});
  row[v] = static_cast<T>(slack_.curvature);
}

/// Completes a point's row, of which the writer knows only the points' part.
template <class T>
void Block<T>::clear_slack(T* row) const {
  if (slack_.count > 0) std::fill(row + points_.size(), row + padded<T>(size()), T{0});
}

template <class T>
const T* Block<T>::fetch_one(Index v) {
  T* row = cache_.insert(v);
  if (const T* source = parent_row(v)) {
    copy_from(source, row);
  } else if (is_slack(v)) {
    write_slack(v, row);
  } else {
    writer().write(points_.subspan(v, 1), &row, *team_);
    clear_slack(row);
  }
  return row;
}

template <class T>
Vec<const T*> Block<T>::fetch(IndexSpan variables) {
  // Touch the cached rows first, so that making room for the others cannot evict them.
  const auto is_missing = [&](Index v) { return cache_.find(key(v)) == nullptr; };
  const Index missing = std::count_if(variables.begin(), variables.end(), is_missing);
  cache_.expect(missing);

  const bool copying_pays = parent_ != nullptr && plan_->copies_rows(parent_->size(), size());
  Vec<const T*> rows;
  Vec<std::pair<const T*, T*>> copies;
  Indices new_points;
  Vec<T*> new_rows;
  rows.reserve(variables.size());
  new_points.reserve(missing);
  new_rows.reserve(missing);
  for (const Index v : variables) {
    T* row = cache_.find(key(v));
    if (row == nullptr) {
      row = cache_.insert(key(v));
      if (const T* source = copying_pays ? parent_row(v) : nullptr) {
        copies.emplace_back(source, row);
      } else if (is_slack(v)) {
        write_slack(v, row);
      } else {
        new_points.push_back(points_[v]);
        new_rows.push_back(row);
      }
    }
    rows.push_back(row);
  }
  team_->for_ranges(std::ssize(copies), 1, tuning.costs.gather * real(size()),
                    [&](Index first, Index last) {
                      for (Index k = first; k < last; ++k) {
                        copy_from(copies[k].first, copies[k].second);
                      }
                    });
  if (!new_rows.empty()) writer().write(new_points, new_rows.data(), *team_);
  for (T* row : new_rows) clear_slack(row);
  return rows;
}

template <class T>
void Block<T>::prefetch() {
  if (plan_->prefetches && !cache_.is_whole()) fetch(index_range(0, cache_.capacity()));
}

template <class T>
void Block<T>::prefetch(IndexSpan variables) {
  if (std::ssize(variables) <= cache_.capacity()) fetch(variables);
}

template <class T>
void Block<T>::add_errors(IndexSpan columns, ValueSpan coefficients, BoundedSums& target) const {
  const std::span<const float> factors = matrix_->error_factors(precision_of<T>);
  const double sizes =
      columns_size<T>(coefficients, factors, [&](Index j) { return points_[columns[j]]; });
  // The terms leave the target one by one, in float64.
  const double sequence = roundoff<double> * real(std::ssize(columns));
  const double per_factor = (roundoff<T> + sequence / sum_roundings) * sizes;
  for (Index v = 0; v < size(); ++v) {
    target.widen(v, per_factor * factors[points_[v]] + sequence * std::abs(target.values[v]));
  }
}

template <class T>
void Block<T>::subtract_cached(IndexSpan columns, ValueSpan coefficients, BoundedSums& target) {
  if (columns.empty()) return;
  if (slack_.count == 0) {  // with slack, residuals only steer
    add_errors(columns, coefficients, target);
    if (matrix_->subtract_in_place(points_, take(points_, columns), coefficients,
                                   target.values.data(), *team_)) {
      return;
    }
  }
  for (Index start = 0; start < std::ssize(columns); start += cache_.capacity()) {
    const Index count = std::min(cache_.capacity(), std::ssize(columns) - start);
    team_->check_in();
    subtract_rows<T>(fetch(columns.subspan(start, count)), &coefficients[start], target.values,
                     *team_);
  }
}

template <class T>
void Block<T>::subtract_afresh(IndexSpan columns, ValueSpan coefficients, IndexSpan skipped,
                               BoundedSums& target) const {
  if (!columns.empty()) subtract_at(complement(skipped, size()), columns, coefficients, target);
}

template <class T>
void Block<T>::subtract_at(IndexSpan rows, IndexSpan columns, ValueSpan coefficients,
                           BoundedSums& target) const {
  if (columns.empty()) return;
  Combination combination(std::ssize(columns));
  for (Index j = 0; j < std::ssize(columns); ++j) {
    combination.add(points_[columns[j]], coefficients[j]);
  }
  subtract_product(*matrix_, precision_of<T>, combination, points_, rows, target, *team_);
}

template class Block<float>;
template class Block<double>;

}  // namespace pysvm
