// Arithmetic on whole vectors of coefficients.
#pragma once

#include "simd/ops.hpp"

namespace pysvm::linear {

inline double dot(ValueSpan a, ValueSpan b) {
  return simd::target().dot(a.data(), b.data(), std::ssize(a));
}

/// The sum of term(0) ... term(count - 1), in chains that hide the latency of an addition.
template <class Term>
double sum_over(Index count, Term term) {
  constexpr Index chains = 8;
  double sums[chains] = {};
  Index first = 0;
  for (; first + chains <= count; first += chains) {
    for (Index k = 0; k < chains; ++k) sums[k] += term(first + k);
  }
  for (; first < count; ++first) sums[0] += term(first);
  return total(sums);
}

/// y += factor * x
inline void add_multiple(double factor, ValueSpan x, std::span<double> y) {
  simd::target().add_multiple(factor, x.data(), y.data(), std::ssize(x));
}

}  // namespace pysvm::linear
