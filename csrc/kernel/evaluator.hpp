// Kernel values, a tile at a time. Training and prediction both get theirs here.
//
// A tile stays in the first-level cache through three passes: dot products, the kernel function,
// and a consumer. A value has the same bits whichever tile it falls in.
#pragma once

#include "kernel/columns.hpp"

namespace pysvm {

/// The rough cost of one kernel value, in processor cycles.
template <class T>
double cycles_per_value(const Points& points) {
  constexpr double function_cycles = 0.5;
  const double dot_cycles = points.is_tabulated() ? 1 : points.space().dot_cycles;
  return (dot_cycles + function_cycles) * sizeof(T) / sizeof(float);
}

/// Holds scratch memory, so each thread needs its own.
template <class T>
class Evaluator {
 public:
  Evaluator(const Points& source, const Columns<T>& columns)
      : source_(&source), columns_(&columns) {}

  /// Calls consume(tile, row offset, column offset) on tiles that cover `rows` by the columns
  /// [first, last), from left to right and then downwards. `first` is the start of a panel.
  template <class Consumer>
  void for_each_tile(IndexSpan rows, Index first, Index last, Consumer consume) {
    const Index height = tile_height();
    for (Index row = 0; row < std::ssize(rows); row += height) {
      const IndexSpan part = rows.subspan(row, std::min(height, std::ssize(rows) - row));
      load(part);
      const Index width = tile_width(std::ssize(part));
      for (Index column = first; column < last; column += width) {
        consume(compute(part, column, std::min(width, padded<T>(last) - column)), row, column);
      }
    }
  }

  Index tile_height() const;

 private:
  using Distances = std::vector<std::pair<T*, double>>;  // each with its place in a tile

  Index tile_width(Index height) const;
  void load(IndexSpan rows);
  simd::Tile<T> compute(IndexSpan rows, Index first, Index width);
  Distances far_neighbours(IndexSpan rows, Index first, simd::Tile<T> tile, double sure) const;
  void apply_gaussian(IndexSpan rows, Index first, simd::Tile<T> tile);

  const Points* source_;
  const Columns<T>* columns_;
  typename Columns<T>::Scratch scratch_;
  Buffer<T> row_terms_;
  double largest_squared_norm_ = 0;
  Buffer<T> values_;
};

}  // namespace pysvm
