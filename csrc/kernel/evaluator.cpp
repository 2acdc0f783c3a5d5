#include "kernel/evaluator.hpp"

namespace pysvm {

template <class T>
void NormTerms<T>::write(const Kernel& kernel, const Points& points, IndexSpan chosen) {
  if (!kernel.function().uses_norms) return;
  const Index count = std::ssize(chosen);
  constexpr Index batch = 128;
  T* terms = values.reserve(padded<T>(count));
  double largest = 0;
  for (Index first = 0; first < count; first += batch) {
    double room[batch];
    const std::span<double> own(room, std::min(batch, count - first));
    for (Index k = 0; k < std::ssize(own); ++k) {
      own[k] = points.squared_norm(chosen[first + k]);
      largest = std::max(largest, own[k]);
    }
    kernel.function().make_terms(kernel.parameters(), own);
    for (Index k = 0; k < std::ssize(own); ++k) terms[first + k] = static_cast<T>(own[k]);
  }
  std::fill(terms + count, terms + padded<T>(count), T{0});
  largest_squared_norm = largest;
}

template <class T>
KernelColumns<T>::KernelColumns(const Kernel& kernel, const Points& points, IndexSpan chosen,
                                Team& team, Packing packing)
    : kernel(kernel), points(&points), packed(points.pack<T>(chosen, packing, team)) {
  terms.write(kernel, points, chosen);
}

template <class T>
void Evaluator<T>::load(IndexSpan rows) {
  rows_.chosen = rows;
  columns_->packed->load(rows_);
  terms_.write(columns_->kernel, *rows_.source, rows);
}

template <class T>
simd::Tile<T> Evaluator<T>::compute(Index first, Index width) {
  const Index height = std::ssize(rows_.chosen);
  const simd::Tile<T> values{values_.reserve(height * width), height, width, width};
  columns_->packed->dots(rows_, first, values);

  const KernelFunction& function = columns_->kernel.function();
  const KernelTile<T> tile{
      .parameters = columns_->kernel.parameters(),
      .values = values,
      .row_points = *rows_.source,
      .rows = rows_.chosen,
      .column_points = *columns_->points,
      .columns =
          columns_->packed->chosen().subspan(first, std::min(width, columns_->size() - first)),
      .row_terms = terms_.values.data(),
      .column_terms = function.uses_norms ? &columns_->terms.values[first] : nullptr,
      .largest_norms = terms_.largest_squared_norm + columns_->terms.largest_squared_norm};
  if constexpr (std::is_same_v<T, float>) {
    function.apply_float32(tile);
  } else {
    function.apply_float64(tile);
  }
  return values;
}

template struct NormTerms<float>;
template struct NormTerms<double>;
template struct KernelColumns<float>;
template struct KernelColumns<double>;
template class Evaluator<float>;
template class Evaluator<double>;

}  // namespace pysvm
