// A square block of the kernel matrix, whose rows are computed on first use and cached.
//
// A row has the same bits whether it is computed, cached or copied from the enclosing block, so
// the size of this cache can change the time that a fit takes, but never its result.
#pragma once

#include <optional>

#include "kernel/kernel_matrix.hpp"
#include "kernel/row_cache.hpp"

namespace pysvm {

/// A working set's block is this small, and counts as part of the solver's fixed overhead.
inline constexpr Index working_block_bytes = 4 * megabyte;

template <class T>
class Gram {
 public:
  /// Row and column v belong to points[v], which is borrowed. Neighbours may be the same point, and
  /// then share a row.
  Gram(const KernelMatrix& matrix, IndexSpan points, Index cache_bytes);
  /// The block at some positions of `parent`. It borrows them, and shares the cache budget.
  Gram(Gram& parent, IndexSpan positions);
  Gram(const Gram&) = delete;
  Gram& operator=(const Gram&) = delete;
  ~Gram() = default;

  const KernelMatrix& matrix() const { return *matrix_; }
  IndexSpan points() const { return points_; }
  Index size() const { return std::ssize(points_); }

  /// Padded. It stays valid until two other rows have been asked for.
  const T* row(Index v) {
    const T* cached = cache_.find(key(v));
    return cached != nullptr ? cached : fetch_one(key(v));
  }
  const T* diagonal();

  /// Gets all the rows that the cache can hold, together and on all threads, unless they
  /// are just as cheap one by one.
  void prefetch();
  /// The same for some rows, if the cache can hold them all.
  void prefetch(IndexSpan variables);

  /// Whether it is a block of the user's own matrix, whose long rows are costly to pick from.
  bool is_given() const { return matrix_->kernel().kind == KernelKind::precomputed; }
  /// Whether the whole block is small and cheap enough to be computed a row at a time.
  bool suits_single_rows() const;
  /// Whether reading a cached row is quicker than computing it again.
  bool has_costly_rows() const;
  /// Whether caching pays from the start, before it is known how often the rows come back.
  bool suits_caching() const;

  /// target -= K[:, columns] * weights, through the cache.
  void subtract_cached(IndexSpan columns, std::span<const double> weights, BoundedSums& target);

 private:
  Index key(Index v) const { return v > 0 && points_[v] == points_[v - 1] ? v - 1 : v; }
  void add_errors(IndexSpan columns, std::span<const double> weights, BoundedSums& target) const;
  const T* fetch_one(Index v);
  std::vector<const T*> fetch(IndexSpan variables);
  const T* parent_row(Index v) const;
  void copy_from(const T* parent_row, T* row) const;
  const Columns<T>& columns();
  Index lend_budget(Index rows);

  const KernelMatrix* matrix_;
  Indices points_of_part_;
  IndexSpan points_;
  Gram* parent_ = nullptr;
  IndexSpan positions_;
  Index cache_bytes_;
  RowCache<T> cache_;
  Buffer<T> diagonal_;
  std::optional<Columns<T>> columns_;
  std::optional<Evaluator<T>> evaluator_;
};

}  // namespace pysvm
