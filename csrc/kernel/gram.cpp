#include "kernel/gram.hpp"

namespace pysvm {
namespace {

/// Memory delivers a value in half a cycle, but must first be claimed and written. So values that
/// cost less than this are better computed again.
constexpr double costly_dot_cycles = 3;

}  // namespace

template <class T>
Gram<T>::Gram(const KernelMatrix& matrix, IndexSpan points, Index cache_bytes)
    : matrix_(&matrix),
      points_(points),
      cache_bytes_(cache_bytes),
      cache_(size(), padded<T>(size()), cache_bytes_) {}

template <class T>
Gram<T>::Gram(Gram& parent, IndexSpan positions)
    : matrix_(parent.matrix_),
      points_of_part_(take(parent.points_, positions)),
      points_(points_of_part_),
      parent_(&parent),
      positions_(positions),
      cache_bytes_(parent.lend_budget(size())),
      cache_(size(), padded<T>(size()), cache_bytes_) {}

template <class T>
Index Gram<T>::lend_budget(Index rows) {
  // A block that is a large part of this one will pack its own columns, so these can go.
  if (rows * 4 > size() && rows * Columns<T>::bytes_each(matrix_->points()) > 8 * megabyte) {
    evaluator_.reset();
    columns_.reset();
  }
  // A larger block than a working set's matters more than this one, so it gets the room it needs.
  const Index needed = rows * padded<T>(rows) * size_of<T>;
  if (needed <= std::min(working_block_bytes, cache_bytes_)) return needed;
  if (needed > cache_bytes_ - cache_.bytes_used()) cache_.clear();
  return cache_bytes_ - cache_.bytes_used();
}

template <class T>
bool Gram<T>::suits_single_rows() const {
  // One row reads all the columns, so they must be at hand in the second-level cache.
  return size() * Columns<T>::bytes_each(matrix_->points()) <= 768 * kilobyte;
}

template <class T>
bool Gram<T>::has_costly_rows() const {
  const Points& points = matrix_->points();
  if (points.space().layout == Layout::sparse &&
      size() * Columns<T>::bytes_each(points) > 16 * megabyte) {
    return false;  // packing all the columns would densify them
  }
  return points.space().dot_cycles >= costly_dot_cycles;
}

template <class T>
bool Gram<T>::suits_caching() const {
  // With longer rows a cache of the usual size holds less than one working set.
  constexpr Index longest_row_bytes = 200 * kilobyte;
  const Points& points = matrix_->points();
  if (points.is_tabulated()) return true;
  if (matrix_->has_explicit_weights() || size() * size_of<T> > longest_row_bytes) return false;
  return points.space().layout == Layout::inverted || has_costly_rows();
}

template <class T>
const T* Gram<T>::diagonal() {
  if (diagonal_.data() == nullptr) {
    diagonal_ = Buffer<T>(padded<T>(size()), T{0});
    for (Index v = 0; v < size(); ++v) diagonal_[v] = static_cast<T>(matrix_->diagonal(points_[v]));
  }
  return diagonal_.data();
}

template <class T>
const Columns<T>& Gram<T>::columns() {
  if (columns_) return *columns_;
  return columns_.emplace(matrix_->kernel(), matrix_->points(),
                          Indices(points_.begin(), points_.end()), matrix_->team());
}

template <class T>
const T* Gram<T>::parent_row(Index v) const {
  return parent_ != nullptr ? parent_->cache_.find(parent_->key(positions_[v])) : nullptr;
}

template <class T>
void Gram<T>::copy_from(const T* parent_row, T* row) const {
  for (Index v = 0; v < size(); ++v) row[v] = parent_row[positions_[v]];
  std::fill(row + size(), row + padded<T>(size()), T{0});
}

template <class T>
const T* Gram<T>::fetch_one(Index v) {
  T* row = cache_.insert(v);
  if (const T* source = parent_row(v)) {
    copy_from(source, row);
  } else {
    Evaluator<T>& evaluator =
        evaluator_ ? *evaluator_ : evaluator_.emplace(matrix_->points(), columns());
    matrix_->write_row(points_[v], evaluator, size(), row);
  }
  return row;
}

template <class T>
std::vector<const T*> Gram<T>::fetch(IndexSpan variables) {
  // Touch the cached rows first, so that making room for the others cannot evict them.
  const auto is_missing = [&](Index v) { return cache_.find(key(v)) == nullptr; };
  cache_.expect(std::count_if(variables.begin(), variables.end(), is_missing));

  // Picking a few values out of a long row fetches most of that row from memory.
  const bool copying_pays =
      parent_ != nullptr &&
      static_cast<double>(std::min(parent_->size() / 2, 8 * size())) <
          static_cast<double>(size()) * (1 + cycles_per_value<T>(matrix_->points()));
  std::vector<const T*> rows;
  std::vector<std::pair<const T*, T*>> copies;
  Indices new_points;
  std::vector<T*> new_rows;
  for (const Index v : variables) {
    T* row = cache_.find(key(v));
    if (row == nullptr) {
      row = cache_.insert(key(v));
      if (const T* source = copying_pays ? parent_row(v) : nullptr) {
        copies.emplace_back(source, row);
      } else {
        new_points.push_back(points_[v]);
        new_rows.push_back(row);
      }
    }
    rows.push_back(row);
  }
  matrix_->team().for_ranges(std::ssize(copies), 1, 2.0 * static_cast<double>(size()),
                             [&](Index first, Index last) {
                               for (Index k = first; k < last; ++k) {
                                 copy_from(copies[k].first, copies[k].second);
                               }
                             });
  if (!new_rows.empty()) matrix_->write_rows(new_points, columns(), new_rows.data());
  return rows;
}

template <class T>
void Gram<T>::prefetch() {
  const Points& points = matrix_->points();
  if (points.space().layout == Layout::inverted &&
      cycles_per_value<float>(points) < costly_dot_cycles) {
    return;
  }
  fetch(index_range(0, cache_.capacity()));
}

template <class T>
void Gram<T>::prefetch(IndexSpan variables) {
  if (std::ssize(variables) <= cache_.capacity()) fetch(variables);
}

template <class T>
void Gram<T>::add_errors(IndexSpan columns, std::span<const double> weights,
                         BoundedSums& target) const {
  const std::vector<double>& factor = matrix_->factors<T>();
  double size_sum = 0;
  for (Index j = 0; j < std::ssize(columns); ++j)
    size_sum += column_size<T>(weights[j], factor[points_[columns[j]]]);
  // The terms leave the target one by one, in float64.
  const double sequence = roundoff<double> * static_cast<double>(columns.size());
  const double per_factor = (roundoff<T> + sequence / sum_roundings) * size_sum;
  for (Index v = 0; v < size(); ++v) {
    target.errors[v] += per_factor * factor[points_[v]] + sequence * std::abs(target.values[v]);
  }
}

template <class T>
void Gram<T>::subtract_cached(IndexSpan columns, std::span<const double> weights,
                              BoundedSums& sums) {
  add_errors(columns, weights, sums);
  double* target = sums.values.data();
  // The rows of a given matrix are best read where they are, if this block has much of each.
  if (is_given() && 2 * size() > matrix_->points().size()) {
    matrix_->subtract_given(points_, take(points_, columns), weights, target);
    return;
  }
  for (Index start = 0; start < std::ssize(columns); start += cache_.capacity()) {
    const Index count = std::min(cache_.capacity(), std::ssize(columns) - start);
    subtract_rows<T>(fetch(columns.subspan(start, count)), &weights[start],
                     std::span(target, size()), matrix_->team());
  }
}

template class Gram<float>;
template class Gram<double>;

}  // namespace pysvm
