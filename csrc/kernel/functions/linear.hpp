// K(u, v) = u.v
#pragma once

#include "kernel/functions/base.hpp"

namespace pysvm::functions {

struct Linear : Base {
  static constexpr const char* name = "linear";
  static constexpr KernelTraits traits{.is_dot_product = true,
                                       .translation = Translation::changes_its_bias};

  template <class Vector, class T>
  static Vector map(Vector dot, const MapConstants<T>& /*c*/) {
    return dot;
  }

  template <class T, class Map>
  static void apply(const KernelTile<T>& /*tile*/, Map /*map*/) {}

  static Precise precise(const KernelParameters& /*p*/, const PairSums& pair) { return pair.dot; }

  static double diagonal(const KernelParameters& /*p*/, double squared_norm) {
    return squared_norm;
  }
  static double error_scale(const KernelParameters& /*p*/, double squared_norm) {
    return std::sqrt(2 * std::abs(squared_norm));
  }

  /// The terms of u.v add up to at most |u| |v| in size.
  static double squared_factor(const KernelParameters& /*p*/, double squared_norm,
                               const Rounding& r) {
    return (r.dot + r.sum) * squared_norm * r.compounding(r.dot);
  }
};

}  // namespace pysvm::functions
