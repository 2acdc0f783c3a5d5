// The sigmoid kernel: K(u, v) = tanh(gamma u.v + coef0)
#pragma once

#include "kernel/functions/base.hpp"

namespace pysvm::functions {

struct Tanh : Base {
  static constexpr const char* name = "sigmoid";
  static constexpr KernelTraits traits{.has_gamma = true};
  static constexpr double largest_error_scale = 640;

  template <class Vector, class T>
  static Vector map(Vector dot, const MapConstants<T>& c) {
    return xsimd::tanh(xsimd::fma(dot, Vector(c.scale), Vector(c.offset)));
  }

  /// The slope at x is below 4 e^(-2 |x|).
  static Precise precise(const KernelParameters& p, const PairSums& pair) {
    const auto [argument, error] = pair.affine(p.gamma, p.coef0);
    const Wide value = std::tanh(argument);
    const Wide slope = std::min<Wide>(1, 4 * std::exp(2 * (error - std::abs(argument))));
    return {value, slope * error + library_error * std::abs(value)};
  }

  static bool is_convex(const KernelParameters& /*p*/) { return false; }

  static double diagonal(const KernelParameters& p, double squared_norm) {
    return std::tanh(p.gamma * squared_norm + p.coef0);
  }
  static double error_scale(const KernelParameters& p, double squared_norm) {
    return std::sqrt(2 * largest_argument(p, squared_norm));
  }

  /// tanh makes neither its argument nor that one's error any larger.
  static double squared_factor(const KernelParameters& p, double squared_norm, const Rounding& r) {
    return (r.dot + 3 + simd::function_roundings + r.sum) * largest_argument(p, squared_norm) *
           r.compounding(r.dot);
  }

 private:
  static double largest_argument(const KernelParameters& p, double squared_norm) {
    return p.gamma * squared_norm + std::abs(p.coef0);
  }
};

}  // namespace pysvm::functions
