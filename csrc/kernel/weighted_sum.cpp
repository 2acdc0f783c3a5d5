#include "kernel/weighted_sum.hpp"

namespace pysvm {

template <class T>
Terms<T>::Terms(IndexSpan points, ValueSpan exact, std::span<const float> factors)
    : coefficients(padded<T>(std::ssize(points)), T{0}) {
  for (Index j = 0; j < std::ssize(points); ++j) coefficients[j] = static_cast<T>(exact[j]);
  if (factors.empty()) return;
  sizes = Buffer<T>(padded<T>(std::ssize(points)), T{0});
  for (Index j = 0; j < std::ssize(points); ++j) {
    const double size = column_size<T>(exact[j], factors[points[j]]);
    total_size += size;
    sizes[j] = static_cast<T>(size);
  }
}

template <class T>
WeightedSum<T>::WeightedSum(const KernelColumns<T>& columns, ValueSpan coefficients,
                            std::span<const float> factors)
    : columns_(&columns), terms_(columns.packed->chosen(), coefficients, factors) {}

template <class T>
void WeightedSum<T>::add_tiles(const Points& source, IndexSpan rows, double* sums,
                               double* size_sums, const Observer& observe) const {
  const simd::Ops<T>& ops = simd::ops<T>();
  Evaluator<T> evaluator(source, *columns_);
  const Index length = std::min(evaluator.tile_height(), std::ssize(rows)) * padded<T>(1);
  const Buffer<T> partial(2 * length, T{0});
  T* const partial_sizes = &partial[length];
  evaluator.for_each_tile(
      rows, 0, columns_->size(), [&](simd::Tile<T> tile, Index row, Index left) {
        if (observe) observe(tile, row, left);
        for (Index first = left, last = 0; first < left + tile.columns; first = last) {
          last = std::min(left + tile.columns, first - first % run + run);
          const simd::Tile<T> part{tile.values + first - left, tile.rows, last - first,
                                   tile.stride};
          if (size_sums != nullptr) {
            ops.accumulate_two(part, &terms_.coefficients[first], partial.data(),
                               &terms_.sizes[first], partial_sizes);
          } else {
            ops.accumulate(part, &terms_.coefficients[first], partial.data());
          }
          const bool is_end = last == columns_->packed->padded_size();
          if (last % run == 0 || is_end) ops.collect(partial.data(), tile.rows, sums + row);
          // These terms are positive, and only the first digits of their sum matter.
          if (size_sums != nullptr && (last % (run * run) == 0 || is_end)) {
            ops.collect(partial_sizes, tile.rows, size_sums + row);
          }
        }
      });
}

template <class T>
void WeightedSum<T>::add(const Points& source, IndexSpan rows, double* sums) const {
  add_tiles(source, rows, sums, nullptr, {});
}

template <class T>
void WeightedSum<T>::add(const Points& source, IndexSpan rows, std::span<const float> factors,
                         double* sums, float* errors, const Observer& observe) const {
  const double floor = columns_->kernel.function().error_floor;
  Values sizes(rows.size(), terms_.total_size * floor);
  add_tiles(source, rows, sums, floor < 1 ? sizes.data() : nullptr, observe);
  const Index runs = ceil_div(columns_->size(), run);
  for (Index k = 0; k < std::ssize(rows); ++k) {
    errors[k] = widened(errors[k], bound_of_sum<T>(sums[k], sizes[k], factors[rows[k]], runs));
  }
}

template struct Terms<float>;
template struct Terms<double>;
template class WeightedSum<float>;
template class WeightedSum<double>;

}  // namespace pysvm
