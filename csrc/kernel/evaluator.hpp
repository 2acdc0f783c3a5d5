// Kernel values, a tile at a time. Training and prediction both get theirs here.
//
// A tile stays in the first-level cache through three passes: dot products, the kernel function,
// and a consumer. A value has the same bits whichever tile it falls in.
#pragma once

#include "kernel/kernel_tile.hpp"

namespace pysvm {

/// The terms of some points, if the kernel uses norms.
template <class T>
struct NormTerms {
  Buffer<T> values;
  double largest_squared_norm = 0;

  void write(const Kernel& kernel, const Points& points, IndexSpan chosen);
};

/// Some points, packed to be the columns of tiles of one kernel's values.
template <class T>
struct KernelColumns {
  Kernel kernel;
  const Points* points;
  std::unique_ptr<Columns<T>> packed;
  NormTerms<T> terms;

  /// Borrows the points and `chosen`.
  KernelColumns(const Kernel& kernel, const Points& points, IndexSpan chosen, Team& team,
                Packing packing = Packing::now);

  Index size() const { return packed->size(); }
};

/// Holds scratch memory, so each thread needs its own.
template <class T>
class Evaluator {
 public:
  Evaluator(const Points& source, const KernelColumns<T>& columns, Index least_height = 1)
      : columns_(&columns),
        tile_height_(std::max(least_height, columns.packed->tile_height(source))) {
    rows_.source = &source;
  }

  Index tile_height() const { return tile_height_; }

  /// Calls consume(tile, row offset, column offset) on tiles that cover `rows` by the columns
  /// [first, last), from left to right and then downwards. `first` is the start of a panel.
  template <class Consumer>
  void for_each_tile(IndexSpan rows, Index first, Index last, Consumer consume) {
    for (Index row = 0; row < std::ssize(rows); row += tile_height_) {
      load(rows.subspan(row, std::min(tile_height_, std::ssize(rows) - row)));
      const IndexSpan later = rows.subspan(row + rows_.chosen.size());
      if (!later.empty()) {
        rows_.source->request(later.first(std::min(tile_height_, std::ssize(later))));
      }
      const Index width = columns_->packed->tile_width(std::ssize(rows_.chosen));
      for (Index column = first; column < last; column += width) {
        consume(compute(column, std::min(width, padded<T>(last) - column)), row, column);
      }
    }
  }

 private:
  void load(IndexSpan rows);
  simd::Tile<T> compute(Index first, Index width);

  const KernelColumns<T>* columns_;
  Index tile_height_;
  typename Columns<T>::Rows rows_;
  NormTerms<T> terms_;
  Buffer<T> values_;
};

}  // namespace pysvm
