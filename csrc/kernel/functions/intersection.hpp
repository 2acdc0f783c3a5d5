// K(u, v) = sum of min(u, v)
#pragma once

#include "kernel/functions/linear.hpp"

namespace pysvm::functions {

struct Intersection : Linear {
  static constexpr const char* name = "intersection";
  static constexpr KernelTraits traits{.inner = InnerProduct::minimum};
};

}  // namespace pysvm::functions
