// The kernel functions.
#pragma once

#include <cmath>

#include "base/types.hpp"

namespace pysvm {

enum class KernelKind : std::uint8_t {
  linear,       ///< u.v
  poly,         ///< (gamma u.v + coef0)^degree
  rbf,          ///< exp(-gamma |u - v|^2)
  sigmoid,      ///< tanh(gamma u.v + coef0)
  precomputed,  ///< The data are the kernel values.
};

struct Kernel {
  KernelKind kind = KernelKind::rbf;
  double gamma = 1;
  double coef0 = 0;
  Index degree = 3;

  /// K(x, x), given x.x.
  double diagonal(double squared_norm) const {
    switch (kind) {
      case KernelKind::poly:
        return std::pow(gamma * squared_norm + coef0, static_cast<double>(degree));
      case KernelKind::rbf:
        return 1;
      case KernelKind::sigmoid:
        return std::tanh(gamma * squared_norm + coef0);
      default:
        return squared_norm;
    }
  }

  bool is_constant() const {
    return gamma == 0 && kind != KernelKind::linear && kind != KernelKind::precomputed;
  }

  /// Whether moving all points by one vector leaves a model unchanged but for its intercept.
  /// For the linear kernel that needs coefficients that sum to zero.
  bool ignores_translation(bool zero_sum) const {
    return kind == KernelKind::rbf || (kind == KernelKind::linear && zero_sum);
  }
};

}  // namespace pysvm
