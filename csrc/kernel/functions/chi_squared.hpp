// K(u, v) = exp(-gamma sum of (u - v)^2 / (u + v))
#pragma once

#include "kernel/functions/exponential.hpp"

namespace pysvm::functions {

struct ChiSquared : Exponential {
  static constexpr const char* name = "chi2";
  static constexpr KernelTraits traits{.has_gamma = true, .inner = InnerProduct::harmonic};
};

}  // namespace pysvm::functions
