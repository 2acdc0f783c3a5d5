#include "kernel/weighted_sum.hpp"

namespace pysvm {

template <class T>
WeightedSum<T>::WeightedSum(const KernelColumns<T>& columns, ValueSpan coefficients,
                            std::span<const float> factors)
    : columns_(&columns), coefficients_(columns.packed->padded_size(), T{0}) {
  for (Index j = 0; j < columns.size(); ++j) coefficients_[j] = static_cast<T>(coefficients[j]);
  if (factors.empty()) return;
  const bool is_relative = columns.kernel.function().error_floor < 1;
  if (is_relative) sizes_ = Buffer<T>(columns.packed->padded_size(), T{0});
  for (Index j = 0; j < columns.size(); ++j) {
    const double size = column_size<T>(coefficients[j], factors[columns.packed->chosen()[j]]);
    total_size_ += size;
    if (is_relative) sizes_[j] = static_cast<T>(size);
  }
}

template <class T>
void WeightedSum<T>::add_tiles(const Points& source, IndexSpan rows, double* sums,
                               double* size_sums) const {
  const simd::Ops<T>& ops = simd::ops<T>();
  Evaluator<T> evaluator(source, *columns_);
  const Index length = std::min(evaluator.tile_height(), std::ssize(rows)) * padded<T>(1);
  const Buffer<T> partial(2 * length, T{0});
  T* const partial_sizes = &partial[length];
  evaluator.for_each_tile(
      rows, 0, columns_->size(), [&](simd::Tile<T> tile, Index row, Index left) {
        for (Index first = left, last = 0; first < left + tile.columns; first = last) {
          last = std::min(left + tile.columns, first - first % run + run);
          const simd::Tile<T> part{tile.values + first - left, tile.rows, last - first,
                                   tile.stride};
          if (size_sums != nullptr) {
            ops.accumulate_two(part, &coefficients_[first], partial.data(), &sizes_[first],
                               partial_sizes);
          } else {
            ops.accumulate(part, &coefficients_[first], partial.data());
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
  add_tiles(source, rows, sums, nullptr);
}

template <class T>
void WeightedSum<T>::add(const Points& source, IndexSpan rows, std::span<const float> factors,
                         double* sums, float* errors) const {
  const bool is_relative = sizes_.data() != nullptr;
  Values sizes(rows.size(), total_size_ * columns_->kernel.function().error_floor);
  add_tiles(source, rows, sums, is_relative ? sizes.data() : nullptr);
  // Each run's sum is rounded once more, as it joins the others in float64.
  const double joining = roundoff<double> * static_cast<double>(ceil_div(columns_->size(), run));
  for (Index k = 0; k < std::ssize(rows); ++k) {
    errors[k] =
        widened(errors[k], (roundoff<T> + joining / sum_roundings) * factors[rows[k]] * sizes[k] +
                               joining * std::abs(sums[k]));
  }
}

template class WeightedSum<float>;
template class WeightedSum<double>;

}  // namespace pysvm
