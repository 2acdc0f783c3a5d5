// A set of points packed to be the columns of a block of kernel values.
#pragma once

#include "kernel/kernel.hpp"
#include "kernel/points.hpp"

namespace pysvm {

/// The RBF kernel is evaluated as 2^(2 s u.v - s u.u - s v.v) with this s.
inline double gaussian_scale(const Kernel& kernel) { return kernel.gamma * 1.4426950408889634; }

template <class T>
class Columns {
 public:
  Columns(const Kernel& kernel, const Points& points, Indices chosen, Team& team);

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
  bool whole_rows_only() const { return !list_offsets_.empty(); }

  /// Whether rows are too long for a tile of them to stay in cache, and so are taken in slices.
  bool takes_slices() const {
    const FeatureSpace& space = points_->space();
    return !points_->is_tabulated() && space.layout == Layout::dense &&
           space.width > 2 * slice_length;
  }

  /// Fills `out` with dot products, from column `first` on. `tile` holds `rows` of `source`, unless
  /// they are taken in slices: then it is scratch memory.
  void dots(const Points& source, IndexSpan rows, PointTile<T>& tile, Index first,
            simd::Tile<T> out) const;

 private:
  static constexpr Index slice_length = 4 * kilobyte / size_of<T>;

  struct Posting {
    std::int32_t column;
    T value;
  };

  void pack_panels(Team& team);
  void pack_panel(Index first, PointTile<T>& tile);
  void build_inverted_index();

  Kernel kernel_;
  const Points* points_;
  Indices chosen_;
  Buffer<T> gaussian_terms_;
  double largest_squared_norm_ = 0;
  Buffer<T> panels_;
  Indices list_offsets_;  // feature f's postings are [list_offsets_[f], list_offsets_[f + 1])
  Buffer<Posting> postings_;
};

}  // namespace pysvm
