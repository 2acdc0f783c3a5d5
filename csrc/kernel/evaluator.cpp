#include "kernel/evaluator.hpp"

#include "kernel/precision.hpp"

namespace pysvm {
namespace {

/// Leaves most of the first-level cache to the operands.
constexpr Index tile_bytes = 12 * kilobyte;

}  // namespace

template <class T>
Index Evaluator<T>::tile_height() const {
  if (!columns_->whole_rows_only()) return source_->tile_size();
  return std::clamp<Index>(2 * tile_bytes / (1 + columns_->padded_size() * size_of<T>), 1, 48);
}

template <class T>
Index Evaluator<T>::tile_width(Index height) const {
  if (columns_->whole_rows_only()) return columns_->padded_size();
  constexpr Index panel = simd::panel_width<T>;
  return panel * std::max<Index>(1, tile_bytes / (height * panel * size_of<T>));
}

template <class T>
void Evaluator<T>::load(IndexSpan rows) {
  if (!source_->is_tabulated()) source_->load(rows, rows_);
  if (columns_->kernel().kind != KernelKind::rbf) return;
  T* terms = row_terms_.reserve(std::ssize(rows));
  largest_squared_norm_ = 0;
  for (const Index row : rows) {
    *terms++ = static_cast<T>(gaussian_scale(columns_->kernel()) * source_->squared_norm(row));
    largest_squared_norm_ = std::max(largest_squared_norm_, source_->squared_norm(row));
  }
}

template <class T>
simd::Tile<T> Evaluator<T>::compute(IndexSpan rows, Index first, Index width) {
  const simd::Tile<T> tile{values_.reserve(std::ssize(rows) * width), std::ssize(rows), width,
                           width};
  columns_->dots(*source_, rows, rows_, first, tile);
  const Kernel& kernel = columns_->kernel();
  const auto gamma = static_cast<T>(kernel.gamma);
  const auto coef0 = static_cast<T>(kernel.coef0);
  if (kernel.kind == KernelKind::rbf) apply_gaussian(rows, first, tile);
  if (kernel.kind == KernelKind::poly) simd::ops<T>().polynomial(tile, gamma, coef0, kernel.degree);
  if (kernel.kind == KernelKind::sigmoid) simd::ops<T>().sigmoid(tile, gamma, coef0);
  return tile;
}

template <class T>
void Evaluator<T>::apply_gaussian(IndexSpan rows, Index first, simd::Tile<T> tile) {
  const double gamma = columns_->kernel().gamma;
  const Points& others = columns_->points();
  // u.u + v.v - 2 u.v cancels for close points that lie far from the centre. Those are redone.
  std::vector<std::pair<T*, double>> redone;
  if (gamma * (largest_squared_norm_ + columns_->largest_squared_norm()) > far_from_centre) {
    constexpr double vanishing_exponent = 50;
    const double uncertainty = 8 * roundoff<double> * (1 + others.space().terms);
    for (Index k = 0; k < tile.rows; ++k) {
      for (Index j = 0; j < std::min(tile.columns, columns_->size() - first); ++j) {
        T* value = tile.values + k * tile.stride + j;
        const Index other = columns_->chosen()[first + j];
        const double norms = source_->squared_norm(rows[k]) + others.squared_norm(other);
        const bool apart = gamma * (norms * (1 - uncertainty) - 2 * *value) > vanishing_exponent;
        if ((apart && norms < infinity) || gamma * norms <= far_from_centre) continue;
        redone.emplace_back(value, source_->squared_distance(rows[k], others, other));
      }
    }
  }
  simd::ops<T>().gaussian(tile, static_cast<T>(2 * gaussian_scale(columns_->kernel())),
                          row_terms_.data(), columns_->gaussian_terms() + first);
  for (const auto& [value, distance] : redone) *value = static_cast<T>(std::exp(-gamma * distance));
}

template <class T>
void Evaluator<T>::add_weighted_sums(IndexSpan rows, const T* weights, double* sums) {
  const Buffer<T> partial(std::min(tile_height(), std::ssize(rows)) * padded<T>(1), T{0});
  for_each_tile(rows, 0, columns_->size(), [&](simd::Tile<T> tile, Index row, Index column) {
    simd::ops<T>().accumulate(tile, weights + column, partial.data());
    if (column + tile.columns == columns_->padded_size()) {
      simd::ops<T>().collect(partial.data(), tile.rows, sums + row);
    }
  });
}

template class Evaluator<float>;
template class Evaluator<double>;

}  // namespace pysvm
