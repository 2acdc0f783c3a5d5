// The vocabulary that every layer shares.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <numeric>
#include <span>
#include <vector>

namespace pysvm {

/// Sizes, offsets and row numbers. Signed, and as wide as an address.
using Index = std::ptrdiff_t;
using Indices = std::vector<Index>;
using IndexSpan = std::span<const Index>;

/// A column number. Sparse data stores one for each entry, so it is kept narrow.
using Feature = std::int32_t;

inline constexpr double infinity = std::numeric_limits<double>::infinity();
inline constexpr Index kilobyte = 1024;
inline constexpr Index megabyte = 1024 * kilobyte;

template <class T>
inline constexpr Index size_of = sizeof(T);

/// The largest relative error of rounding to T.
template <class T>
inline constexpr double roundoff = std::numeric_limits<T>::epsilon() / 2;

constexpr Index ceil_div(Index value, Index divisor) { return (value + divisor - 1) / divisor; }
constexpr Index round_up(Index value, Index step) { return ceil_div(value, step) * step; }

/// first, first + 1, ..., last - 1.
inline Indices index_range(Index first, Index last) {
  Indices range(last - first);
  std::iota(range.begin(), range.end(), first);
  return range;
}

/// values[positions], as NumPy would write it.
template <class Values>
auto take(const Values& values, IndexSpan positions) {
  std::vector<typename Values::value_type> taken(positions.size());
  for (Index k = 0; k < std::ssize(positions); ++k) taken[k] = values[positions[k]];
  return taken;
}

/// The numbers below `count` that satisfy `keep`, in order. Free of unpredictable branches.
template <class Predicate>
Indices indices_where(Index count, Predicate keep) {
  Indices found(count);
  Index size = 0;
  for (Index i = 0; i < count; ++i) {
    found[size] = i;
    size += keep(i) ? 1 : 0;
  }
  found.resize(size);
  if (count * size_of<Index> > megabyte) found.shrink_to_fit();  // it may be kept for long
  return found;
}

/// The SplitMix64 mixing function (Steele, Lea and Flood 2014): repeatable pseudo-random bits.
constexpr std::uint64_t scramble(std::uint64_t bits) {
  bits += 0x9e3779b97f4a7c15U;
  bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
  return bits ^ (bits >> 31U);
}

}  // namespace pysvm
