#include "kernel/columns.hpp"

namespace pysvm {

template <class T>
Columns<T>::Columns(const Kernel& kernel, const Points& points, Indices chosen, Team& team)
    : kernel_(kernel), points_(&points), chosen_(std::move(chosen)) {
  if (kernel.kind == KernelKind::rbf) {
    gaussian_terms_ = Buffer<T>(padded_size(), T{0});
    for (Index j = 0; j < size(); ++j) {
      const double squared_norm = points.squared_norm(chosen_[j]);
      gaussian_terms_[j] = static_cast<T>(gaussian_scale(kernel) * squared_norm);
      largest_squared_norm_ = std::max(largest_squared_norm_, squared_norm);
    }
  }
  if (points.is_tabulated()) return;
  if (points.space().layout == Layout::inverted) {
    build_inverted_index();
  } else {
    pack_panels(team);
  }
}

template <class T>
Index Columns<T>::bytes_each(const Points& points) {
  if (points.is_tabulated()) return size_of<Index>;
  if (points.space().layout != Layout::inverted) return points.space().width * size_of<T>;
  return (1 + std::ssize(points.sparse().values) / std::max<Index>(1, points.size())) *
         size_of<Posting>;
}

template <class T>
void Columns<T>::pack_panels(Team& team) {
  const Index width = points_->space().width;
  panels_ = Buffer<T>(padded_size() * width);
  team.for_ranges(size(), simd::panel_width<T>, static_cast<double>(width),
                  [&](Index first, Index last) {
                    PointTile<T> tile;
                    for (; first < last; first += simd::panel_width<T>) pack_panel(first, tile);
                  });
}

template <class T>
void Columns<T>::pack_panel(Index first, PointTile<T>& tile) {
  const Index features = points_->space().width;
  const Index count = std::min(simd::panel_width<T>, size() - first);
  const Index stride = padded<T>(count);
  T* panel = panels_.data() + first * features;
  if (points_->space().layout == Layout::dense) {
    constexpr Index strip = padded<T>(1);
    for (Index f = 0; f < features; f += slice_length) {
      const simd::Slice slice{f, std::min(slice_length, features - f)};
      for (Index j = 0; j < count; j += strip) {
        points_->load(IndexSpan(chosen_).subspan(first + j, std::min(strip, count - j)), slice,
                      tile);
        simd::ops<T>().transpose(
            {tile.dense.values, tile.dense.rows, slice.count, tile.dense.stride},
            panel + f * stride + j, stride);
      }
    }
    return;
  }
  const SparseRows& rows = points_->sparse();
  std::fill_n(panel, stride * features, T{0});
  for (Index j = 0; j < count; ++j) {
    const Index point = chosen_[first + j];
    for (Index at = rows.offsets[point]; at < rows.offsets[point + 1]; ++at) {
      panel[rows.features[at] * stride + j] = static_cast<T>(rows.values[at]);
    }
  }
}

template <class T>
void Columns<T>::build_inverted_index() {
  const SparseRows& rows = points_->sparse();
  // A counting sort. Filling list f moves entry f + 1 from the list's start to its end.
  list_offsets_.assign(points_->space().width + 2, 0);
  for (const Index point : chosen_) {
    for (Index at = rows.offsets[point]; at < rows.offsets[point + 1]; ++at) {
      ++list_offsets_[rows.features[at] + 2];
    }
  }
  std::partial_sum(list_offsets_.begin(), list_offsets_.end(), list_offsets_.begin());
  postings_ = Buffer<Posting>(list_offsets_.back());
  for (Index j = 0; j < size(); ++j) {
    for (Index at = rows.offsets[chosen_[j]]; at < rows.offsets[chosen_[j] + 1]; ++at) {
      postings_[list_offsets_[rows.features[at] + 1]++] = {static_cast<std::int32_t>(j),
                                                           static_cast<T>(rows.values[at])};
    }
  }
}

template <class T>
void Columns<T>::dots(const Points& source, IndexSpan rows, PointTile<T>& tile, Index first,
                      simd::Tile<T> out) const {
  if (source.is_tabulated()) {
    const Index count = std::min(out.columns, size() - first);
    for (Index k = 0; k < out.rows; ++k) {
      T* target = out.values + k * out.stride;
      source.table().visit_row(rows[k], [&](const auto* row, const Feature*, Index) {
        for (Index j = 0; j < count; ++j) target[j] = static_cast<T>(row[chosen_[first + j]]);
      });
      std::fill(target + count, target + out.columns, T{0});
    }
  } else if (whole_rows_only()) {
    for (Index k = 0; k < out.rows; ++k) {
      T* target = out.values + k * out.stride;
      std::fill_n(target, out.columns, T{0});
      for (Index at = tile.sparse.offsets[k]; at < tile.sparse.offsets[k + 1]; ++at) {
        const T value = tile.sparse.values[at];
        const Index* list = &list_offsets_[tile.sparse.features[at]];
        for (const Posting& posting : std::span(postings_.data() + list[0], list[1] - list[0])) {
          target[posting.column] += value * posting.value;
        }
      }
    }
  } else {
    const Index features = points_->space().width;
    simd::Panels<T> panels{panels_.data() + first * features, features, out.columns};
    if (takes_slices()) {
      for (Index f = 0; f < features; f += slice_length) {
        panels.used = {f, std::min(slice_length, features - f)};
        source.load(rows, panels.used, tile);
        simd::ops<T>().dense_dots(tile.dense, panels, out, f > 0);
      }
    } else if (points_->space().layout == Layout::dense) {
      simd::ops<T>().dense_dots(tile.dense, panels, out, false);
    } else {
      simd::ops<T>().sparse_dots(tile.sparse, panels, out);
    }
  }
}

template class Columns<float>;
template class Columns<double>;

}  // namespace pysvm
