// A set of points packed to be the columns of a block of kernel values.
#pragma once

#include <optional>

#include "kernel/inverted_index.hpp"
#include "kernel/kernel.hpp"

namespace pysvm {

/// The RBF kernel is evaluated as 2^(2 s u.v - s u.u - s v.v) with this s.
inline double gaussian_scale(const Kernel& kernel) { return kernel.gamma * 1.4426950408889634; }

/// Writes s x.x for each chosen point, and returns the largest x.x.
template <class T>
double write_gaussian_terms(const Kernel& kernel, const Points& points, IndexSpan chosen,
                            T* terms) {
  const double scale = gaussian_scale(kernel);
  double largest = 0;
  for (const Index point : chosen) {
    const double squared_norm = points.squared_norm(point);
    *terms++ = static_cast<T>(scale * squared_norm);
    largest = std::max(largest, squared_norm);
  }
  return largest;
}

/// Dense columns that meet just one tile of rows are best packed a panel at a time, in cache.
enum class Packing : std::uint8_t { now, at_each_use };

template <class T>
class Columns {
 public:
  /// A thread's own memory for `dots`.
  struct Scratch {
    PointTile<T> rows;
    PointTile<T> part;
    Buffer<T> panel;
  };

  Columns(const Kernel& kernel, const Points& points, Indices chosen, Team& team,
          Packing packing = Packing::now);

  /// The memory that each packed point takes, roughly.
  static Index bytes_each(const Points& points);

  const Kernel& kernel() const { return kernel_; }
  const Points& points() const { return *points_; }
  const Indices& chosen() const { return chosen_; }
  Index size() const { return std::ssize(chosen_); }
  Index padded_size() const { return padded<T>(size()); }
  const T* gaussian_terms() const { return gaussian_terms_.data(); }
  double largest_squared_norm() const { return largest_squared_norm_; }

  /// An inverted index gives whole rows only. Otherwise a tile may start at any panel.
  bool whole_rows_only() const { return index_.has_value(); }

  /// Whether rows are too long for a tile of them to stay in cache, and so are taken in slices.
  bool takes_slices() const {
    const FeatureSpace& space = points_->space();
    return !points_->is_tabulated() && space.layout == Layout::dense &&
           space.width > 2 * slice_length;
  }

  /// Fills `out` with dot products, from column `first` on. The caller has loaded `rows` of
  /// `source` into `scratch.rows`, unless they are taken in slices.
  void dots(const Points& source, IndexSpan rows, Scratch& scratch, Index first,
            simd::Tile<T> out) const;

 private:
  static constexpr Index slice_length = 4 * kilobyte / size_of<T>;

  void pack_panels(Team& team);
  void pack_dense(Index first, simd::Slice features, PointTile<T>& tile, T* panel) const;
  void pack_sparse(Index first, T* panel) const;
  simd::Panels<T> panels(Index first, Index count) const;
  void look_up(const Matrix& table, IndexSpan rows, Index first, simd::Tile<T> out) const;
  simd::SparseTile<T> common_entries(Scratch& scratch, Index count) const;
  void dense_dots(simd::Slice slice, Scratch& scratch, Index first, simd::Tile<T> out) const;

  Kernel kernel_;
  const Points* points_;
  Indices chosen_;
  Buffer<T> gaussian_terms_;
  double largest_squared_norm_ = 0;
  Buffer<T> panels_;
  std::optional<InvertedIndex<T>> index_;
};

}  // namespace pysvm
