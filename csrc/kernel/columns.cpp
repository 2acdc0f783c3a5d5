#include "kernel/columns.hpp"

namespace pysvm {

template <class T>
Columns<T>::Columns(const Kernel& kernel, const Points& points, Indices chosen, Team& team,
                    Packing packing)
    : kernel_(kernel), points_(&points), chosen_(std::move(chosen)) {
  if (kernel.kind == KernelKind::rbf) {
    gaussian_terms_ = Buffer<T>(padded_size(), T{0});
    largest_squared_norm_ = write_gaussian_terms(kernel, points, chosen_, gaussian_terms_.data());
  }
  if (points.is_tabulated()) return;
  if (points.space().layout == Layout::inverted) index_.emplace(points, chosen_);
  if (packing == Packing::now || points.space().layout != Layout::dense) pack_panels(team);
}

template <class T>
Index Columns<T>::bytes_each(const Points& points) {
  if (points.is_tabulated()) return size_of<Index>;
  const Index in_panels = points.space().panel_features() * size_of<T>;
  if (points.space().layout != Layout::inverted) return in_panels;
  return in_panels + (1 + std::ssize(points.sparse().values) / std::max<Index>(1, points.size())) *
                         size_of<typename InvertedIndex<T>::Posting>;
}

template <class T>
void Columns<T>::pack_panels(Team& team) {
  const Index features = points_->space().panel_features();
  if (features == 0) return;
  panels_ = Buffer<T>(padded_size() * features);
  team.for_ranges(size(), simd::panel_width<T>, static_cast<double>(features),
                  [&](Index first, Index last) {
                    PointTile<T> tile;
                    for (; first < last; first += simd::panel_width<T>) {
                      if (points_->space().layout == Layout::dense) {
                        pack_dense(first, {0, features}, tile, &panels_[first * features]);
                      } else {
                        pack_sparse(first, &panels_[first * features]);
                      }
                    }
                  });
}

/// Writes some features of the panel that starts at column `first`. `tile` is scratch memory.
template <class T>
void Columns<T>::pack_dense(Index first, simd::Slice features, PointTile<T>& tile, T* panel) const {
  constexpr Index strip = padded<T>(1);
  const Index count = std::min(simd::panel_width<T>, size() - first);
  const Index stride = padded<T>(count);
  for (Index f = 0; f < features.count; f += slice_length) {
    const simd::Slice slice{features.first + f, std::min(slice_length, features.count - f)};
    for (Index j = 0; j < count; j += strip) {
      points_->load(IndexSpan(chosen_).subspan(first + j, std::min(strip, count - j)), slice, tile);
      simd::ops<T>().transpose({tile.dense.values, tile.dense.rows, slice.count, tile.dense.stride},
                               panel + f * stride + j, stride);
    }
  }
}

template <class T>
void Columns<T>::pack_sparse(Index first, T* panel) const {
  const FeatureSpace& space = points_->space();
  const SparseRows& rows = points_->sparse();
  const Index count = std::min(simd::panel_width<T>, size() - first);
  const Index stride = padded<T>(count);
  std::fill_n(panel, stride * space.panel_features(), T{0});
  for (Index j = 0; j < count; ++j) {
    const Index point = chosen_[first + j];
    for (Index at = rows.offsets[point]; at < rows.offsets[point + 1]; ++at) {
      const Feature f = space.panel_feature(rows.features[at]);
      if (f != FeatureSpace::uncommon) panel[f * stride + j] = static_cast<T>(rows.values[at]);
    }
  }
}

template <class T>
void Columns<T>::dots(const Points& source, IndexSpan rows, Scratch& scratch, Index first,
                      simd::Tile<T> out) const {
  if (source.is_tabulated()) {
    look_up(source.table(), rows, first, out);
  } else if (index_) {
    if (panels_.data() == nullptr) {
      std::fill_n(out.values, out.rows * out.stride, T{0});
    } else {
      simd::ops<T>().sparse_dots(common_entries(scratch, out.rows), panels(0, out.columns), out);
    }
    index_->add_dots(scratch.rows.sparse, out);
  } else if (points_->space().layout == Layout::sparse) {
    simd::ops<T>().sparse_dots(scratch.rows.sparse, panels(first, out.columns), out);
  } else if (takes_slices()) {
    const Index features = points_->space().width;
    for (Index f = 0; f < features; f += slice_length) {
      const simd::Slice slice{f, std::min(slice_length, features - f)};
      source.load(rows, slice, scratch.rows);
      dense_dots(slice, scratch, first, out);
    }
  } else {
    dense_dots({0, points_->space().width}, scratch, first, out);
  }
}

template <class T>
simd::Panels<T> Columns<T>::panels(Index first, Index count) const {
  const Index features = points_->space().panel_features();
  return {panels_.data() + first * features, features, count};
}

template <class T>
void Columns<T>::look_up(const Matrix& table, IndexSpan rows, Index first,
                         simd::Tile<T> out) const {
  const Index count = std::min(out.columns, size() - first);
  for (Index k = 0; k < out.rows; ++k) {
    T* target = out.values + k * out.stride;
    table.visit_row(rows[k], [&](const auto* row, const Feature*, Index) {
      for (Index j = 0; j < count; ++j) target[j] = static_cast<T>(row[chosen_[first + j]]);
    });
    std::fill(target + count, target + out.columns, T{0});
  }
}

/// The entries of the loaded rows that the panels hold, numbered as they are there.
template <class T>
simd::SparseTile<T> Columns<T>::common_entries(Scratch& scratch, Index count) const {
  const simd::SparseTile<T> rows = scratch.rows.sparse;
  const FeatureSpace& space = points_->space();
  Index* offsets = scratch.part.offsets.reserve(count + 1);
  Feature* features = scratch.part.features.reserve(count * space.common_count + 1);
  T* values = scratch.part.values.reserve(count * space.common_count + 1);
  Index size = offsets[0] = 0;
  for (Index k = 0; k < count; offsets[++k] = size) {
    for (Index at = rows.offsets[k]; at < rows.offsets[k + 1]; ++at) {
      features[size] = space.panel_feature(rows.features[at]);
      values[size] = rows.values[at];
      size += features[size] != FeatureSpace::uncommon ? 1 : 0;
    }
  }
  return {offsets, features, values};
}

/// Starts or continues the products, with the slice of the rows that is loaded.
template <class T>
void Columns<T>::dense_dots(simd::Slice slice, Scratch& scratch, Index first,
                            simd::Tile<T> out) const {
  const simd::Ops<T>& ops = simd::ops<T>();
  if (panels_.data() != nullptr) {
    simd::Panels<T> packed = panels(first, out.columns);
    packed.used = slice;
    ops.dense_dots(scratch.rows.dense, packed, out, slice.first > 0);
    return;
  }
  T* panel = scratch.panel.reserve(slice.count * simd::panel_width<T>);
  for (Index j = 0; j < out.columns; j += simd::panel_width<T>) {
    const Index across = std::min(simd::panel_width<T>, out.columns - j);
    pack_dense(first + j, slice, scratch.part, panel);
    ops.dense_dots(scratch.rows.dense, {panel, slice.count, across},
                   {out.values + j, out.rows, across, out.stride}, slice.first > 0);
  }
}

template class Columns<float>;
template class Columns<double>;

}  // namespace pysvm
