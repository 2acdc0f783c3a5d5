// Weighted sums of rows and of columns.
#pragma once

#include "simd/vector.hpp"

namespace pysvm::simd::PYSVM_TARGET {

template <class T>
inline constexpr Index partial_stride = vector_bytes / size_of<T>;

template <class T>
void accumulate(Tile<T> tile, const T* weights, T* partial) {
  for (Index row = 0; row < tile.rows; ++row) {
    const T* values = tile.values + row * tile.stride;
    Vector<T> sum = load(partial + row * partial_stride<T>);
    for (Index column = 0; column < tile.columns; column += lanes<T>) {
      sum = xsimd::fma(load(values + column), load(weights + column), sum);
    }
    sum.store_aligned(partial + row * partial_stride<T>);
  }
}

template <class T>
void collect(T* partial, Index rows, double* sums) {
  for (Index row = 0; row < rows; ++row) {
    sums[row] += xsimd::reduce_add(load(partial + row * partial_stride<T>));
    Vector<T>(0).store_aligned(partial + row * partial_stride<T>);
  }
}

template <class T>
PYSVM_FLATTEN void subtract_rows(const T* const* rows, const double* weights, Index count,
                                 Index first, Index length, double* __restrict target) {
  constexpr int together = 4;  // rows for each trip through the target
  for (Index k = 0; k < count; k += together) {
    with_constant<together>(count - k, [&](auto size) {
      constexpr int batch = decltype(size)::value;
      const T* sources[batch];
      double factors[batch];
      unrolled<batch>([&](int r) {
        sources[r] = rows[k + r] + first;
        factors[r] = weights[k + r];
      });
      for (Index i = 0; i < length; ++i) {
        double value = target[i];
        unrolled<batch>([&](int r) { value -= factors[r] * sources[r][i]; });
        target[i] = value;
      }
    });
  }
}

inline double dot(const double* a, const double* b, Index length) {
  using Doubles = Vector<double>;
  Doubles sum(0.0);
  Index i = 0;
  for (; i + lanes<double> <= length; i += lanes<double>) {
    sum = xsimd::fma(Doubles::load_unaligned(a + i), Doubles::load_unaligned(b + i), sum);
  }
  double total = xsimd::reduce_add(sum);
  for (; i < length; ++i) total += a[i] * b[i];
  return total;
}

inline void add_multiple(double factor, const double* __restrict x, double* __restrict y,
                         Index length) {
  for (Index i = 0; i < length; ++i) y[i] += factor * x[i];
}

inline void rotate(double cos, double sin, double* __restrict x, double* __restrict y,
                   Index length) {
  for (Index i = 0; i < length; ++i) {
    const double old_x = x[i];
    x[i] = cos * old_x + sin * y[i];
    y[i] = cos * y[i] - sin * old_x;
  }
}

}  // namespace pysvm::simd::PYSVM_TARGET
