// What each feature adds to the sum of a pair of points: base/inner_product.hpp, in vectors.
//
// u is the row's entry, in every lane. What depends on it alone is computed once for a strip.
#pragma once

#include "simd/vector.hpp"

namespace pysvm::simd::PYSVM_TARGET {

struct PairTerm {
  /// Dense rows are taken this many at a time. More would spare loads, which only the cheapest
  /// terms wait for.
  static constexpr int rows = 3;

  template <class V>
  static V finish(V sum) {
    return sum;
  }
};

struct Products : PairTerm {
  static constexpr int rows = block_rows;

  template <class V>
  static V add(V sum, V u, V v) {
    return xsimd::fma(u, v, sum);
  }
};

struct Differences : PairTerm {
  template <class V>
  static V add(V sum, V u, V v) {
    return xsimd::fma(u - v, u - v, sum);
  }
  template <class V>
  static V finish(V sum) {
    return sum * V(-0.5);
  }
};

struct Overlaps : PairTerm {
  template <class V>
  static V add(V sum, V u, V v) {
    return sum + xsimd::max(xsimd::min(xsimd::abs(u), v ^ xsimd::bitofsign(u)), V(0));
  }
};

struct Minima : PairTerm {
  template <class V>
  static V add(V sum, V u, V v) {
    return sum + xsimd::min(u, v);
  }
};

struct HarmonicMeans : PairTerm {
  template <class V>
  static V add(V sum, V u, V v) {
    constexpr auto least = std::numeric_limits<typename V::value_type>::min();
    return xsimd::fma(u + u, v / (v + (u + least)), sum);
  }
};

}  // namespace pysvm::simd::PYSVM_TARGET
