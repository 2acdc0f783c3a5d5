// The data are the kernel values, and so stand where dot products would.
#pragma once

#include "kernel/functions/linear.hpp"

namespace pysvm::functions {

struct Given : Linear {
  static constexpr const char* name = "precomputed";
  static constexpr KernelTraits traits{.is_given = true};

  static bool is_convex(const KernelParameters& /*p*/) { return false; }

  /// The matrix need not be symmetric, nor its values smaller than its diagonal. So only
  /// GivenOperator's own product, which reads each row itself, has a bound.
  static double squared_factor(const KernelParameters& /*p*/, double /*squared_norm*/,
                               const Rounding& /*r*/) {
    return infinity;
  }
};

}  // namespace pysvm::functions
