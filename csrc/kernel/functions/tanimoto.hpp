// K(u, v) = u.v / (u.u + v.v - u.v). The divisor is at least half of u.u + v.v, so nothing cancels.
#pragma once

#include "kernel/functions/ratio.hpp"

namespace pysvm::functions {

struct Tanimoto : Ratio {
  static constexpr const char* name = "tanimoto";

  static double term(const KernelParameters& /*p*/, double squared_norm) {
    return checked(squared_norm);
  }

  template <class Vector, class T>
  static Vector map(Vector dot, const MapConstants<T>& /*c*/, Vector row_term, Vector column_term) {
    constexpr T least = std::numeric_limits<T>::min();
    return dot / xsimd::max(row_term + column_term - dot, Vector(least));
  }

  static Precise precise(const KernelParameters& /*p*/, const PairSums& pair) {
    if (has_empty_row(pair)) return {};
    const auto& [a, b] = pair.squared_norms;
    const Wide divisor = a.value + b.value - pair.dot.value;
    return {pair.dot.value / divisor,
            (2 * pair.dot.error + a.error + b.error) / divisor + 4 * roundoff<Wide>};
  }

  /// The errors of the dot product, of the norms and of their sum count twice at most.
  static double squared_factor(const KernelParameters& /*p*/, double /*squared_norm*/,
                               const Rounding& r) {
    return factor_for(2 * (r.dot + r.norm + 2), r);
  }
};

}  // namespace pysvm::functions
