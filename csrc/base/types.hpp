// The vocabulary that every layer shares.
#pragma once

#include <cassert>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace pysvm {

/// Sizes, offsets and row numbers. Signed, and as wide as an address.
using Index = std::ptrdiff_t;
/// The number of a row or a variable, where a list holds one for each.
using Place = std::int32_t;
/// A column number. Sparse data stores one for each entry, so it is kept narrow.
using Feature = std::int32_t;

inline constexpr double infinity = std::numeric_limits<double>::infinity();
inline constexpr Index unlimited = std::numeric_limits<Index>::max();
inline constexpr Index kilobyte = 1024;
inline constexpr Index megabyte = 1024 * kilobyte;

template <class T>
inline constexpr Index size_of = sizeof(T);

/// The largest relative error of rounding to T.
template <class T>
inline constexpr double roundoff = std::numeric_limits<T>::epsilon() / 2;

/// The type of kernel values. All else is float64.
enum class Precision : std::uint8_t { float32, float64 };

template <class T>
inline constexpr Precision precision_of =
    std::is_same_v<T, float> ? Precision::float32 : Precision::float64;

constexpr Index bytes_of(Precision precision) { return precision == Precision::float32 ? 4 : 8; }

constexpr Index ceil_div(Index value, Index divisor) { return (value + divisor - 1) / divisor; }
constexpr Index round_up(Index value, Index step) { return ceil_div(value, step) * step; }

/// A count as a float64, for ratios and costs.
constexpr double real(Index count) { return static_cast<double>(count); }

/// The SplitMix64 mixing function (Steele, Lea and Flood 2014): repeatable pseudo-random bits.
constexpr std::uint64_t scramble(std::uint64_t bits) {
  bits += 0x9e3779b97f4a7c15U;
  bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
  return bits ^ (bits >> 31U);
}

}  // namespace pysvm
