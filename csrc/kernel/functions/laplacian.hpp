// K(u, v) = exp(-gamma sum of |u - v|)
#pragma once

#include "kernel/functions/exponential.hpp"

namespace pysvm::functions {

struct Laplacian : Exponential {
  static constexpr const char* name = "laplacian";
  static constexpr KernelTraits traits{.has_gamma = true,
                                       .inner = InnerProduct::overlap,
                                       .translation = Translation::changes_nothing};

  /// The sum is at least the Euclidean distance.
  static double squared_reach(const KernelParameters& p, double value) {
    return p.gamma > 0 ? std::pow(std::log(value) / p.gamma, 2) : infinity;
  }
};

}  // namespace pysvm::functions
