// K(u, v) = u.v / (|u| |v|)
#pragma once

#include "kernel/functions/ratio.hpp"

namespace pysvm::functions {

struct Cosine : Ratio {
  static constexpr const char* name = "cosine";
  static constexpr KernelTraits traits{.is_scaled_dot_product = true};

  static double term(const KernelParameters& /*p*/, double squared_norm) {
    return squared_norm > 0 ? 1 / std::sqrt(checked(squared_norm)) : 0;
  }

  template <class Vector, class T>
  static Vector map(Vector dot, const MapConstants<T>& /*c*/, Vector row_term, Vector column_term) {
    return dot * row_term * column_term;
  }

  static Precise precise(const KernelParameters& /*p*/, const PairSums& pair) {
    if (has_empty_row(pair)) return {};
    const auto& [a, b] = pair.squared_norms;
    const Wide size = std::sqrt(a.value) * std::sqrt(b.value);
    return {pair.dot.value / size, pair.dot.error / size + a.error / a.value + 4 * roundoff<Wide>};
  }

  /// Each term has half a norm's error, three roundings of its own, and one in the product.
  static double squared_factor(const KernelParameters& /*p*/, double /*squared_norm*/,
                               const Rounding& r) {
    return factor_for(r.dot + r.norm + 8, r);
  }
};

}  // namespace pysvm::functions
