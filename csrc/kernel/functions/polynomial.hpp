// K(u, v) = (gamma u.v + coef0)^degree
#pragma once

#include "kernel/functions/base.hpp"

namespace pysvm::functions {

struct Polynomial : Base {
  static constexpr const char* name = "poly";
  static constexpr KernelTraits traits{.has_gamma = true};

  template <class Vector, class T>
  static Vector map(Vector dot, const MapConstants<T>& c) {
    Vector base = xsimd::fma(dot, Vector(c.scale), Vector(c.offset));
    Vector power = c.degree % 2 == 1 ? base : Vector(1);
    for (Index rest = c.degree >> 1; rest > 0; rest >>= 1) {
      base *= base;
      if (rest % 2 == 1) power *= base;
    }
    return power;
  }

  static Precise precise(const KernelParameters& p, const PairSums& pair) {
    const auto [base, error] = pair.affine(p.gamma, p.coef0);
    const Wide degree = p.degree;
    const Wide value = std::pow(base, degree);
    const Wide slope = p.degree > 0 ? degree * std::pow(std::abs(base) + error, degree - 1) : 0;
    return {value, slope * error + library_error * std::abs(value)};
  }

  static bool is_convex(const KernelParameters& p) { return p.coef0 >= 0; }

  static double diagonal(const KernelParameters& p, double squared_norm) {
    return std::pow(p.gamma * squared_norm + p.coef0, real(p.degree));
  }

  static double error_scale(const KernelParameters& p, double squared_norm) {
    return std::sqrt(real(1 + p.degree) * largest_value(p, squared_norm));
  }

  /// Each factor of the power has the dot product's error, three roundings of the base, and one of
  /// its own.
  static double squared_factor(const KernelParameters& p, double squared_norm, const Rounding& r) {
    const double power = real(p.degree) * (r.dot + 4);
    return (power + r.sum) * largest_value(p, squared_norm) * r.compounding(power);
  }

 private:
  /// |K(u, v)| is at most the geometric mean of this at u and at v.
  static double largest_value(const KernelParameters& p, double squared_norm) {
    return std::pow(p.gamma * squared_norm + std::abs(p.coef0), real(p.degree));
  }
};

}  // namespace pysvm::functions
