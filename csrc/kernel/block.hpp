// A square block of an operator, whose rows are computed on first use and cached.
//
// A row has the same bits whether it is computed, cached or copied from the enclosing block, so
// the size of this cache can change the time that a fit takes, but never its result.
#pragma once

#include "kernel/operator.hpp"
#include "kernel/row_cache.hpp"
#include "plan/solver_plan.hpp"

namespace pysvm {

/// Variables that follow those of the points, and whose rows hold only their diagonal.
struct Slack {
  Index count = 0;
  double curvature = 0;
};

template <class T>
class Block {
 public:
  /// Row and column v belong to points[v]. Neighbours may be the same point, and then share a row.
  /// It borrows all four arguments.
  Block(const KernelOperator& matrix, IndexSpan points, const BlockPlan& plan, Team& team);
  /// The block at some positions of `parent`. It borrows them, and shares the cache budget.
  Block(Block& parent, IndexSpan positions);
  /// The same with slack, and a cache of its own, so that several can be used side by side.
  Block(const Block& whole, IndexSpan positions, Slack slack, Index cache_bytes);
  Block(const Block&) = delete;
  Block& operator=(const Block&) = delete;
  ~Block() = default;

  Index size() const { return std::ssize(points_) + slack_.count; }
  const KernelOperator& matrix() const { return *matrix_; }
  IndexSpan points() const { return points_; }
  const BlockPlan& plan() const { return *plan_; }
  Team& team() const { return *team_; }

  /// Padded. It stays valid until two other rows have been asked for.
  const T* row(Index v) {
    const T* cached = cache_.find(key(v));
    return cached != nullptr ? cached : fetch_one(key(v));
  }
  const T* diagonal();
  double exact_diagonal(Index v) const {
    return is_slack(v) ? slack_.curvature : matrix_->diagonal(points_[v]);
  }

  /// Gets all the rows that the cache can hold, together and on all threads, unless they
  /// are just as cheap one by one.
  void prefetch();
  /// The same for some rows, if the cache can hold them all.
  void prefetch(IndexSpan variables);

  /// target -= K[:, columns] * coefficients, through the cache.
  void subtract_cached(IndexSpan columns, ValueSpan coefficients, BoundedSums& target);
  /// The same with no cache, for all rows but the sorted `skipped`.
  void subtract_afresh(IndexSpan columns, ValueSpan coefficients, IndexSpan skipped,
                       BoundedSums& target) const;
  /// The same for just the sorted `rows`.
  void subtract_at(IndexSpan rows, IndexSpan columns, ValueSpan coefficients,
                   BoundedSums& target) const;

 private:
  bool is_slack(Index v) const { return v >= std::ssize(points_); }
  Index key(Index v) const {
    return v > 0 && !is_slack(v) && points_[v] == points_[v - 1] ? v - 1 : v;
  }
  void add_errors(IndexSpan columns, ValueSpan coefficients, BoundedSums& target) const;
  const T* fetch_one(Index v);
  Vec<const T*> fetch(IndexSpan variables);
  const T* parent_row(Index v) const;
  void write_slack(Index v, T* row) const;
  void clear_slack(T* row) const;
  void copy_from(const T* parent_row, T* row) const;
  RowWriter<T>& writer();
  Index lend_budget(Index rows);

  const KernelOperator* matrix_;
  const BlockPlan* plan_;
  Team* team_;
  Indices points_of_part_;
  IndexSpan points_;
  Slack slack_;
  Block* parent_ = nullptr;
  IndexSpan positions_;
  Index cache_bytes_;
  RowCache<T> cache_;
  Buffer<T> diagonal_;
  std::unique_ptr<RowWriter<T>> writer_;
};

}  // namespace pysvm
