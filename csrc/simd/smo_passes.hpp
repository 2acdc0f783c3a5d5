// The two passes of an SMO step. Ties go to the lowest index, whatever the vector width.
#pragma once

#include "simd/vector.hpp"

namespace pysvm::simd::PYSVM_TARGET {

/// Follows the largest value in each lane, and where it was first seen.
template <class T>
class ArgMax {
 public:
  XSIMD_INLINE void offer(Vector<T> values) {
    where_ = xsimd::select(values > best_, position_, where_);
    best_ = xsimd::max(best_, values);
    position_ += static_cast<T>(lanes<T>);
  }

  T value() const { return xsimd::reduce_max(best_); }

  Index position(T value) const {
    // The fallback, zero, matters only if the values were NaN.
    const T first =
        xsimd::reduce_min(xsimd::select(best_ == value, where_, Vector<T>(infinite<T>)));
    return first < infinite<T> ? static_cast<Index>(first) : 0;
  }

 private:
  static constexpr T ramp[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

  Vector<T> best_ = Vector<T>(-infinite<T>);
  Vector<T> where_ = Vector<T>(0);
  Vector<T> position_ = Vector<T>::load_unaligned(ramp);
};

template <class T>
PYSVM_FLATTEN Violation<T> update_and_scan(Scores<T> scores, const T* row_i, const T* row_j,
                                           T step) {
  ArgMax<T> up;
  Vector<T> down(infinite<T>);
  const auto scan = [&](auto residual_at) {
    for (Index v = 0; v < scores.size; v += lanes<T>) {
      const Vector<T> residual = residual_at(v);
      up.offer(residual + load(scores.up + v));
      down = xsimd::min(down, residual + load(scores.down + v));
    }
  };
  if (row_i == nullptr) {
    scan([&](Index v) { return load(scores.residual + v); });
  } else {
    scan([&](Index v) {
      const Vector<T> residual =
          xsimd::fma(load(row_j + v) - load(row_i + v), Vector<T>(step), load(scores.residual + v));
      residual.store_aligned(scores.residual + v);
      return residual;
    });
  }
  const T best = up.value();
  return {best, up.position(best), xsimd::reduce_min(down)};
}

template <class T>
Index best_partner(Scores<T> scores, T up, const T* row_i, const T* diagonal, T diagonal_i,
                   T floor) {
  ArgMax<T> gain;
  for (Index v = 0; v < scores.size; v += lanes<T>) {
    const Vector<T> down = load(scores.residual + v) + load(scores.down + v);
    const Vector<T> slope = xsimd::max(up - down, Vector<T>(0));
    const Vector<T> curvature =
        xsimd::fma(load(row_i + v), Vector<T>(-2), load(diagonal + v) + diagonal_i);
    gain.offer(slope * slope / xsimd::max(curvature, Vector<T>(floor)));
  }
  return gain.position(gain.value());
}

}  // namespace pysvm::simd::PYSVM_TARGET
