// Some points, packed to be the columns of tiles of dot products. Each layout has its own kind.
#pragma once

#include "base/team.hpp"
#include "simd/ops.hpp"

namespace pysvm {

class Points;

/// A few points, in the form that their layout's loops read. It reuses its memory.
template <class T>
struct PointTile {
  simd::Tile<T> dense{};
  simd::SparseTile<T> sparse{};

  Buffer<T> values;
  Buffer<Feature> features;
  Buffer<Index> offsets;
};

/// Dense columns that meet just one tile of rows are best packed a panel at a time, in cache.
enum class Packing : std::uint8_t { now, at_each_use };

template <class T>
class Columns {
 public:
  /// The rows in hand, and a thread's own memory for them.
  struct Rows {
    const Points* source = nullptr;  ///< It shares the columns' space.
    IndexSpan chosen;
    PointTile<T> tile;
    PointTile<T> spare;
    Buffer<T> panel;
    simd::FeatureLists lists;  ///< It has no bytes unless they pay.
    Buffer<std::uint8_t> list_bytes;
  };

  explicit Columns(IndexSpan chosen) : chosen_(chosen) {}
  Columns(const Columns&) = delete;
  Columns& operator=(const Columns&) = delete;
  virtual ~Columns() = default;

  /// The points, which are borrowed.
  IndexSpan chosen() const { return chosen_; }
  Index size() const { return std::ssize(chosen_); }
  Index padded_size() const { return padded<T>(size()); }

  /// If so, a tile spans all the columns. Otherwise it may start at any panel.
  virtual bool whole_rows_only() const { return false; }
  virtual Index tile_height(const Points& source) const;
  virtual Index tile_width(Index height) const;

  /// Prepares the rows that have just been chosen.
  virtual void load(Rows& rows) const = 0;
  /// Fills `out` with their dot products, from column `first` on. A product has the same bits
  /// whichever tile it falls in.
  virtual void dots(Rows& rows, Index first, simd::Tile<T> out) const = 0;

 private:
  IndexSpan chosen_;
};

}  // namespace pysvm
