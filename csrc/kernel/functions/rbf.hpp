// K(u, v) = exp(-gamma |u - v|^2)
#pragma once

#include "kernel/functions/exponential.hpp"

namespace pysvm::functions {

struct Rbf : Exponential {
  static constexpr const char* name = "rbf";
  static constexpr KernelTraits traits{.has_gamma = true,
                                       .translation = Translation::changes_nothing};

  static double squared_reach(const KernelParameters& p, double value) {
    return p.gamma > 0 ? -std::log(value) / p.gamma : infinity;
  }

  static double squared_radius(const KernelParameters& p) {
    return p.gamma > 0 ? far_from_centre / 2 / p.gamma : infinity;
  }
};

}  // namespace pysvm::functions
