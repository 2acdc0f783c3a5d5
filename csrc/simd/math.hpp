// Functions of vectors. Each carries its instruction set in its type.
#pragma once

#include <iterator>
#include <utility>
#include <xsimd/xsimd.hpp>

namespace pysvm::simd {

/// The relative error of power_of_two and of xsimd's tanh, in roundings.
inline constexpr double function_roundings = 10;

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

/// 2^f for |f| <= 1/2, by Horner's rule.
template <class T, class Set, std::size_t... Later>
XSIMD_INLINE xsimd::batch<T, Set> small_power_of_two(xsimd::batch<T, Set> f,
                                                     std::index_sequence<Later...> /*terms*/) {
  using Vector = xsimd::batch<T, Set>;
  Vector series(PowerOfTwo<T>::coefficients[0]);
  ((series = xsimd::fma(series, f, Vector(PowerOfTwo<T>::coefficients[Later + 1]))), ...);
  return xsimd::fma(series, f, Vector(1));
}

/// 2^x for x <= 0. A general exp spends as long again on cases that cannot arise here.
template <class T, class Set>
XSIMD_INLINE xsimd::batch<T, Set> power_of_two(xsimd::batch<T, Set> x) {
  using Vector = xsimd::batch<T, Set>;
  constexpr auto terms = std::make_index_sequence<std::size(PowerOfTwo<T>::coefficients) - 1>();
  const auto is_large_enough = x > PowerOfTwo<T>::lowest_exponent;
#if XSIMD_WITH_AVX512DQ
  // This set has an instruction for taking the fraction, and one for scaling.
  constexpr int to_nearest = _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC;
  if constexpr (std::is_same_v<T, float>) {
    const Vector fraction = _mm512_reduce_ps(x, to_nearest);
    return _mm512_maskz_scalef_ps(is_large_enough, small_power_of_two(fraction, terms),
                                  x - fraction);
  } else {
    const Vector fraction = _mm512_reduce_pd(x, to_nearest);
    return _mm512_maskz_scalef_pd(is_large_enough, small_power_of_two(fraction, terms),
                                  x - fraction);
  }
#else
  using Bits = xsimd::as_integer_t<T>;
  constexpr int fraction_bits = std::numeric_limits<T>::digits - 1;
  // Adding 1.5 * 2^fraction_bits rounds x to an integer and leaves it in the lowest bits.
  const Vector rounder(static_cast<T>(Bits{3} << (fraction_bits - 1)));
  const Vector shifted = x + rounder;
  const Vector series = small_power_of_two(x - (shifted - rounder), terms);
  const auto bits =
      xsimd::bitwise_cast<Bits>(series) + (xsimd::bitwise_cast<Bits>(shifted) << fraction_bits);
  return xsimd::select(is_large_enough, xsimd::bitwise_cast<T>(bits), Vector(0));
#endif
}

}  // namespace pysvm::simd
