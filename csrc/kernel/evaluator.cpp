#include "kernel/evaluator.hpp"

#include "kernel/precision.hpp"

namespace pysvm {
namespace {

/// Leaves most of the first-level cache to the operands.
constexpr Index tile_bytes = 12 * kilobyte;
constexpr Index widest_tile = 1024;
/// The vector loops give zero for a power of two below this, in either precision.
constexpr double underflow_exponent = -1000;

}  // namespace

template <class T>
Index Evaluator<T>::tile_height() const {
  if (!columns_->whole_rows_only()) return source_->tile_size();
  return std::clamp<Index>(2 * tile_bytes / (1 + columns_->padded_size() * size_of<T>), 1,
                           Points::dense_tile_size);
}

template <class T>
Index Evaluator<T>::tile_width(Index height) const {
  if (columns_->whole_rows_only()) return columns_->padded_size();
  constexpr Index panel = simd::panel_width<T>;
  if (columns_->takes_slices()) return 16 * panel;  // each slice is loaded once for these
  return panel *
         std::clamp<Index>(tile_bytes / (height * panel * size_of<T>), 1, widest_tile / panel);
}

template <class T>
void Evaluator<T>::load(IndexSpan rows) {
  if (!source_->is_tabulated() && !columns_->takes_slices()) source_->load(rows, scratch_.rows);
  if (columns_->kernel().kind != KernelKind::rbf) return;
  largest_squared_norm_ = write_gaussian_terms(columns_->kernel(), *source_, rows,
                                               row_terms_.reserve(std::ssize(rows)));
}

template <class T>
simd::Tile<T> Evaluator<T>::compute(IndexSpan rows, Index first, Index width) {
  const simd::Tile<T> tile{values_.reserve(std::ssize(rows) * width), std::ssize(rows), width,
                           width};
  columns_->dots(*source_, rows, scratch_, first, tile);
  const Kernel& kernel = columns_->kernel();
  const auto gamma = static_cast<T>(kernel.gamma);
  const auto coef0 = static_cast<T>(kernel.coef0);
  if (kernel.kind == KernelKind::rbf) apply_gaussian(rows, first, tile);
  if (kernel.kind == KernelKind::poly) simd::ops<T>().polynomial(tile, gamma, coef0, kernel.degree);
  if (kernel.kind == KernelKind::sigmoid) simd::ops<T>().sigmoid(tile, gamma, coef0);
  return tile;
}

/// u.u + v.v - 2 u.v cancels for close points that lie far from the centre. This finds those among
/// a tile of dot products, and gives their squared distances.
template <class T>
auto Evaluator<T>::far_neighbours(IndexSpan rows, Index first, simd::Tile<T> tile,
                                  double sure) const -> Distances {
  constexpr double vanishing_exponent = 72;  // of two
  const Kernel& kernel = columns_->kernel();
  const Points& others = columns_->points();
  const double scale = 2 * gaussian_scale(kernel);
  const T* column_terms = columns_->gaussian_terms() + first;
  const Index count = std::min(tile.columns, columns_->size() - first);
  Distances found;
  for (Index k = 0; k < tile.rows; ++k) {
    T* dots = tile.values + k * tile.stride;
    const double allowance = vanishing_exponent - sure * row_terms_[k];
    const auto is_apart = [=](Index j) {
      return sure * column_terms[j] - scale * dots[j] > allowance;
    };
    double close = 0;  // counting, rather than branching, vectorises
    for (Index j = 0; j < count; ++j) close = is_apart(j) ? close : 1;
    for (Index j = 0; j < count && close > 0; ++j) {
      const Index other = columns_->chosen()[first + j];
      const double norms = source_->squared_norm(rows[k]) + others.squared_norm(other);
      if (is_apart(j) || kernel.gamma * norms <= far_from_centre) continue;
      found.emplace_back(dots + j, source_->squared_distance(rows[k], others, other));
    }
  }
  return found;
}

template <class T>
void Evaluator<T>::apply_gaussian(IndexSpan rows, Index first, simd::Tile<T> tile) {
  const Kernel& kernel = columns_->kernel();
  const double scale = 2 * gaussian_scale(kernel);
  const double largest = largest_squared_norm_ + columns_->largest_squared_norm();
  const T* column_terms = columns_->gaussian_terms() + first;
  Distances redone;
  if (kernel.gamma * largest > far_from_centre) {
    // Rounding leaves at least this share of the norms. If they overflow, nothing is sure, and NaN
    // makes every comparison fail.
    const double sure = scale * largest < std::numeric_limits<T>::max()
                            ? 1 - 8 * roundoff<T> * (1 + columns_->points().space().terms)
                            : std::numeric_limits<double>::quiet_NaN();
    // With so large a gamma, most tiles hold only zeros.
    if (sure > 0.5 && sure * simd::ops<T>().largest_exponent(tile, static_cast<T>(scale / sure),
                                                             row_terms_.data(), column_terms) <
                          underflow_exponent) {
      std::fill_n(tile.values, tile.rows * tile.stride, T{0});
      return;
    }
    redone = far_neighbours(rows, first, tile, sure);
  }
  simd::ops<T>().gaussian(tile, static_cast<T>(scale), row_terms_.data(), column_terms);
  for (const auto& [value, distance] : redone) {
    *value = static_cast<T>(std::exp(-kernel.gamma * distance));
  }
}

template class Evaluator<float>;
template class Evaluator<double>;

}  // namespace pysvm
