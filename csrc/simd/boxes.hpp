// Bounding boxes. A box is its lowest corner, followed by its highest.
#pragma once

#include "simd/vector.hpp"

namespace pysvm::simd::PYSVM_TARGET {

inline void widen_box(double* box, const double* point, Index length) {
  for (Index f = 0; f < length; f += lanes<double>) {
    xsimd::min(load(box + f), load(point + f)).store_aligned(box + f);
    xsimd::max(load(box + length + f), load(point + f)).store_aligned(box + length + f);
  }
}

inline double box_distance(const double* box, const double* low, const double* high, Index length) {
  Vector<double> sum(0.0);
  for (Index f = 0; f < length; f += lanes<double>) {
    const Vector<double> apart =
        xsimd::max(load(box + f) - load(high + f), load(low + f) - load(box + length + f));
    const Vector<double> gap = xsimd::max(apart, Vector<double>(0.0));
    sum = xsimd::fma(gap, gap, sum);
  }
  return xsimd::reduce_add(sum);
}

}  // namespace pysvm::simd::PYSVM_TARGET
