// What the kernels share that divide the dot product by a size of its two points. They are zero
// for an empty row, which is one whose squared norm is zero in float64.
#pragma once

#include <stdexcept>

#include "kernel/functions/base.hpp"

namespace pysvm::functions {

struct Ratio : Base {
  static constexpr KernelTraits traits{};
  static constexpr bool uses_norms = true;
  static constexpr double largest_error_scale = 4;

  static double diagonal(const KernelParameters& /*p*/, double squared_norm) {
    return squared_norm > 0 ? 1 : 0;
  }

  /// A huge one keeps a fit out of float32, whose range the products would leave.
  static double error_scale(const KernelParameters& /*p*/, double squared_norm) {
    return squared_norm == 0 || (1e-20 < squared_norm && squared_norm < 1e20) ? 2 : 1e7;
  }

 protected:
  static double checked(double squared_norm) {
    if (squared_norm < infinity) return squared_norm;
    throw std::overflow_error("A row is too large for this kernel: its squared norm overflows.");
  }

  static bool has_empty_row(const PairSums& pair) {
    const auto& [a, b] = pair.squared_norms;
    return static_cast<double>(std::min(a.value, b.value)) == 0;
  }

  /// For values of at most 1 in size that are rounded so often.
  static double factor_for(double roundings, const Rounding& r) {
    return r.underflows ? infinity : (roundings + r.sum) * r.compounding(roundings);
  }
};

}  // namespace pysvm::functions
