#include "kernel/kernel_matrix.hpp"

#include "kernel/weighted_sum.hpp"

namespace pysvm {
namespace {

/// How many columns to pack at a time: they should stay in the second-level cache while the rows
/// stream past, and be enough to repay the conversion of those rows.
template <class T>
Index chunk_size(const Points& points) {
  const Index fitting = 512 * kilobyte / Columns<T>::bytes_each(points);
  if (points.space().layout == Layout::inverted) return std::max<Index>(4096, fitting);
  return round_up(std::clamp<Index>(fitting, 128, 2048), simd::panel_width<T>);
}

template <class T>
void copy_tile(simd::Tile<T> tile, T* const* rows, Index column) {
  for (Index k = 0; k < tile.rows; ++k) {
    std::copy_n(tile.values + k * tile.stride, tile.columns, rows[k] + column);
  }
}

}  // namespace

template <class T>
BoundedSums KernelMatrix::product(IndexSpan rows, IndexSpan columns,
                                  std::span<const double> weights) const {
  Indices points;
  std::vector<double> merged;
  for (Index j = 0; j < std::ssize(columns);) {
    const Index point = columns[j];
    double weight = 0;
    for (; j < std::ssize(columns) && columns[j] == point; ++j) weight += weights[j];
    if (weight == 0) continue;
    points.push_back(point);
    merged.push_back(weight);
  }
  const auto multiply = [&](IndexSpan distinct_rows) {
    return has_explicit_weights() ? product_through_weights(distinct_rows, points, merged)
                                  : product_through_tiles<T>(distinct_rows, points, merged);
  };
  if (std::adjacent_find(rows.begin(), rows.end()) == rows.end()) return multiply(rows);

  Indices distinct;
  Indices places;
  for (const Index row : rows) {
    if (distinct.empty() || distinct.back() != row) distinct.push_back(row);
    places.push_back(std::ssize(distinct) - 1);
  }
  const BoundedSums sums = multiply(distinct);
  return {take(sums.values, places), take(sums.errors, places)};
}

BoundedSums KernelMatrix::product_through_weights(IndexSpan rows, IndexSpan columns,
                                                  std::span<const double> weights) const {
  const Buffer<double> w = points_->zero_vectors(1);
  points_->add_to(w.data(), columns, weights);
  const std::vector<double>& factor = factors<double>();
  double size = 0;
  for (Index j = 0; j < std::ssize(columns); ++j)
    size += column_size<double>(weights[j], factor[columns[j]]);
  BoundedSums sums{std::vector<double>(rows.size()), std::vector<double>(rows.size())};
  team_->for_ranges(std::ssize(rows), 4, points_->pass_cycles(), [&](Index first, Index last) {
    points_->project(rows.subspan(first, last - first), w.data(), &sums.values[first]);
    for (Index k = first; k < last; ++k) sums.errors[k] = roundoff<double> * factor[rows[k]] * size;
  });
  return sums;
}

template <class T>
BoundedSums KernelMatrix::product_through_tiles(IndexSpan rows, IndexSpan columns,
                                                std::span<const double> weights) const {
  BoundedSums sums{std::vector<double>(rows.size()), std::vector<double>(rows.size())};
  const std::vector<double>& factor = factors<T>();
  const Index chunk = chunk_size<T>(*points_);
  for (Index start = 0; start < std::ssize(columns) && !rows.empty(); start += chunk) {
    team_->check_in();
    const Index count = std::min(chunk, std::ssize(columns) - start);
    const IndexSpan part = columns.subspan(start, count);
    const Columns<T> packed(kernel_, *points_, Indices(part.begin(), part.end()), *team_);
    const WeightedSum<T> sum(packed, weights.subspan(start, count), factor);

    const double cycles = static_cast<double>(count + 16) * cycles_per_value<T>(*points_);
    team_->for_ranges(std::ssize(rows), points_->tile_size(), cycles, [&](Index first, Index last) {
      sum.add(*points_, rows.subspan(first, last - first), factor, &sums.values[first],
              &sums.errors[first]);
    });
  }
  values_computed_ += std::ssize(rows) * std::ssize(columns);
  return sums;
}

void KernelMatrix::subtract_given(IndexSpan rows, IndexSpan columns,
                                  std::span<const double> weights, double* target) const {
  const Matrix& table = points_->table();
  std::vector<double> change(table.columns);
  table.visit_row(0, [&]<class T>(const T* values, const Feature*, Index length) {
    std::vector<const T*> sources;
    for (const Index column : columns) sources.push_back(values + column * length);
    subtract_rows<T>(sources, weights.data(), change, *team_);
  });
  for (Index k = 0; k < std::ssize(rows); ++k) target[k] += change[rows[k]];
}

template <class T>
void KernelMatrix::write_rows(IndexSpan rows, const Columns<T>& columns, T* const* out) const {
  const bool whole = columns.whole_rows_only();
  const Index height = whole ? 8 : points_->tile_size();
  const Index width =
      whole ? columns.size() : std::max(chunk_size<T>(*points_), 8 * simd::panel_width<T>);
  const Index down = ceil_div(std::ssize(rows), height);
  const Index values = std::ssize(rows) * columns.size();
  // Neighbouring tasks read the same columns.
  team_->for_each(down * ceil_div(columns.size(), width),
                  static_cast<double>(values) * cycles_per_value<T>(*points_), [&](Index task) {
                    const Index top = task % down * height;
                    const Index left = task / down * width;
                    Evaluator<T>(*points_, columns)
                        .for_each_tile(rows.subspan(top, std::min(height, std::ssize(rows) - top)),
                                       left, std::min(left + width, columns.size()),
                                       [&](simd::Tile<T> tile, Index row, Index column) {
                                         copy_tile(tile, out + top + row, column);
                                       });
                  });
  values_computed_ += values;
}

template <class T>
void KernelMatrix::write_row(Index row, Evaluator<T>& evaluator, Index columns, T* out) const {
  evaluator.for_each_tile({&row, 1}, 0, columns, [&](simd::Tile<T> tile, Index, Index column) {
    std::copy_n(tile.values, tile.columns, out + column);
  });
  values_computed_ += columns;
}

template BoundedSums KernelMatrix::product<float>(IndexSpan, IndexSpan,
                                                  std::span<const double>) const;
template BoundedSums KernelMatrix::product<double>(IndexSpan, IndexSpan,
                                                   std::span<const double>) const;
template void KernelMatrix::write_rows(IndexSpan, const Columns<float>&, float* const*) const;
template void KernelMatrix::write_rows(IndexSpan, const Columns<double>&, double* const*) const;
template void KernelMatrix::write_row(Index, Evaluator<float>&, Index, float*) const;
template void KernelMatrix::write_row(Index, Evaluator<double>&, Index, double*) const;

}  // namespace pysvm
