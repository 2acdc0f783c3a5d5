// Operations on two float64 vectors.
#pragma once

#include "simd/vector.hpp"

namespace pysvm::simd::PYSVM_TARGET {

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
