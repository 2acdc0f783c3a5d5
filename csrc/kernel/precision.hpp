// How much rounding error kernel values are likely to carry: about e * a(u) * a(v), for unit
// roundoff e. It chooses between float32 and float64. Answers rest on kernel/error_bound.hpp.
#pragma once

#include <algorithm>

#include "kernel/kernel.hpp"

namespace pysvm {

/// Where gamma * (u.u + v.v) is beyond this, the RBF exponent would lose more than five of
/// float64's digits to cancellation, and is computed from differences instead.
inline constexpr double far_from_centre = 1e5;

inline double error_weight(const Kernel& kernel, double squared_norm) {
  const double reach = kernel.gamma * squared_norm;
  switch (kernel.kind) {
    case KernelKind::rbf:
      // The exponent's error grows with both norms, but K vanishes unless they are alike.
      return std::sqrt(4 + 3 * std::min(reach, far_from_centre));
    case KernelKind::poly: {
      const auto degree = static_cast<double>(kernel.degree);
      return std::sqrt((1 + degree) * std::pow(reach + std::abs(kernel.coef0), degree));
    }
    case KernelKind::sigmoid:
      return std::sqrt(2 * (std::abs(kernel.coef0) + reach));
    default:
      return std::sqrt(2 * std::abs(squared_norm));
  }
}

}  // namespace pysvm
