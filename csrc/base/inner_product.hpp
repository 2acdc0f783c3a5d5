// The inner products that kernels are built on. The rest of the core says "dot product", "squared
// norm" and "squared distance" for any of them.
//
// Each is a sum of one term for each feature, and that term is zero if either entry is. So sparse
// rows can pass over their zeros. Each is the plain dot product in some larger space, so one error
// bound serves them all.
#pragma once

#include <algorithm>
#include <cmath>

#include "base/types.hpp"

namespace pysvm {

enum class InnerProduct : std::uint8_t {
  plain,     ///< u v
  overlap,   ///< The length that the intervals from 0 to u and from 0 to v share.
  minimum,   ///< The same, for entries that are not negative.
  harmonic,  ///< 2 u v / (u + v), likewise.
};

inline constexpr int inner_products = 4;

constexpr bool allows_negatives(InnerProduct inner) {
  return inner == InnerProduct::plain || inner == InnerProduct::overlap;
}

/// A feature's part of an inner product.
template <class T>
T product_term(InnerProduct inner, T u, T v) {
  switch (inner) {
    case InnerProduct::plain:
      break;
    case InnerProduct::overlap:
      return std::max(T{0}, std::min(std::abs(u), std::copysign(T{1}, u) * v));
    case InnerProduct::minimum:
      return std::min(u, v);
    case InnerProduct::harmonic:
      return (u + u) * (v / (v + (u + std::numeric_limits<T>::min())));
  }
  return u * v;
}

/// Its part of a squared norm.
template <class T>
T norm_term(InnerProduct inner, T u) {
  return inner == InnerProduct::plain ? u * u : std::abs(u);
}

/// Its part of a squared distance, free of cancellation.
template <class T>
T distance_term(InnerProduct inner, T u, T v) {
  if (inner != InnerProduct::harmonic) return norm_term(inner, u - v);
  return u == v ? 0 : (u - v) * ((u - v) / (u + v));
}

/// How often either kind of term is rounded, beside its operands.
constexpr double term_roundings(InnerProduct inner) {
  return inner == InnerProduct::harmonic ? 4 : 1;
}

}  // namespace pysvm
