// From dot products to kernel values, in place.
#pragma once

#include "simd/vector.hpp"

namespace pysvm::simd::PYSVM_TARGET {

/// Chebyshev fits of (2^f - 1) / f on [-1/2, 1/2], highest power first. The relative error of
/// 2^f is 2e-7 and 6e-16, and 2^0 is exactly 1.
template <class T>
struct PowerOfTwo;

template <>
struct PowerOfTwo<float> {
  static constexpr float coefficients[] = {1.33813025e-3F, 9.66636852e-3F, 5.55038101e-2F,
                                           2.40223490e-1F, 6.93147181e-1F};
  /// Smaller results become zero, which keeps their products clear of slow subnormal numbers.
  static constexpr float lowest_exponent = -64;
};

template <>
struct PowerOfTwo<double> {
  static constexpr double coefficients[] = {7.070977866508138e-09,  1.0205905413765595e-07,
                                            1.3215451633221434e-06, 1.5252672924850737e-05,
                                            1.5403530424776529e-04, 1.3333558200794592e-03,
                                            9.618129107618665e-03,  5.550410866465167e-02,
                                            2.4022650695910075e-01, 6.931471805599462e-01};
  static constexpr double lowest_exponent = -960;
};

/// 2^x for x <= 0. A general exp spends as long again on cases that cannot arise here.
template <class T>
XSIMD_INLINE Vector<T> power_of_two(Vector<T> x) {
  using Bits = xsimd::as_integer_t<T>;
  constexpr int fraction_bits = std::numeric_limits<T>::digits - 1;
  constexpr int terms = std::extent_v<decltype(PowerOfTwo<T>::coefficients)>;
  // Adding 1.5 * 2^fraction_bits rounds x to an integer and leaves it in the lowest bits.
  const Vector<T> rounder(static_cast<T>(Bits{3} << (fraction_bits - 1)));
  const Vector<T> shifted = x + rounder;
  const Vector<T> fraction = x - (shifted - rounder);
  Vector<T> series(PowerOfTwo<T>::coefficients[0]);
  unrolled<terms - 1>([&](int k) {
    series = xsimd::fma(series, fraction, Vector<T>(PowerOfTwo<T>::coefficients[k + 1]));
  });
  series = xsimd::fma(series, fraction, Vector<T>(1));
  const auto bits =
      xsimd::bitwise_cast<Bits>(series) + (xsimd::bitwise_cast<Bits>(shifted) << fraction_bits);
  return xsimd::select(x > PowerOfTwo<T>::lowest_exponent, xsimd::bitwise_cast<T>(bits),
                       Vector<T>(0));
}

/// Replaces each vector of the tile by function(vector, row, column).
template <class T, class Function>
XSIMD_INLINE void transform(Tile<T> tile, Function function) {
  // The functions are long chains of dependent steps; working on several at once fills the pipes.
  constexpr int together = registers / 8;
  for (Index row = 0; row < tile.rows; ++row) {
    T* values = tile.values + row * tile.stride;
    Index column = 0;
    for (; column + together * lanes<T> <= tile.columns; column += together * lanes<T>) {
      Vector<T> results[together];
      unrolled<together>([&](int v) {
        const Index at = column + v * lanes<T>;
        results[v] = function(load(values + at), row, at);
      });
      unrolled<together>([&](int v) { results[v].store_aligned(values + column + v * lanes<T>); });
    }
    for (; column < tile.columns; column += lanes<T>) {
      function(load(values + column), row, column).store_aligned(values + column);
    }
  }
}

template <class T>
PYSVM_FLATTEN void gaussian(Tile<T> tile, T scale, const T* row_terms, const T* column_terms) {
  transform(tile, [=](Vector<T> dot, Index row, Index column) {
    const Vector<T> terms = load(column_terms + column) + row_terms[row];
    return power_of_two(xsimd::min(xsimd::fms(dot, Vector<T>(scale), terms), Vector<T>(0)));
  });
}

template <class T>
PYSVM_FLATTEN T largest_exponent(Tile<T> tile, T scale, const T* row_terms, const T* column_terms) {
  Vector<T> largest(-infinite<T>);
  for (Index row = 0; row < tile.rows; ++row) {
    const T* dots = tile.values + row * tile.stride;
    Vector<T> in_row(-infinite<T>);
    for (Index j = 0; j < tile.columns; j += lanes<T>) {
      in_row =
          xsimd::max(in_row, xsimd::fms(load(dots + j), Vector<T>(scale), load(column_terms + j)));
    }
    largest = xsimd::max(largest, in_row - row_terms[row]);
  }
  return xsimd::reduce_max(largest);
}

template <class T>
PYSVM_FLATTEN void polynomial(Tile<T> tile, T gamma, T coef0, Index degree) {
  transform(tile, [=](Vector<T> dot, Index /*row*/, Index /*column*/) {
    Vector<T> base = xsimd::fma(dot, Vector<T>(gamma), Vector<T>(coef0));
    Vector<T> power = degree % 2 == 1 ? base : Vector<T>(1);
    for (Index rest = degree >> 1; rest > 0; rest >>= 1) {
      base *= base;
      if (rest % 2 == 1) power *= base;
    }
    return power;
  });
}

template <class T>
PYSVM_FLATTEN void sigmoid(Tile<T> tile, T gamma, T coef0) {
  transform(tile, [=](Vector<T> dot, Index /*row*/, Index /*column*/) {
    return xsimd::tanh(xsimd::fma(dot, Vector<T>(gamma), Vector<T>(coef0)));
  });
}

}  // namespace pysvm::simd::PYSVM_TARGET
