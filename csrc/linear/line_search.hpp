// The minimum of a convex, piecewise quadratic function of a step's length.
#pragma once

#include <functional>

#include "linear/loops.hpp"

namespace pysvm::linear {

/// `first_slope` is the negative slope at zero. The search starts at a length of 1, where the
/// function is `at_one`.
double search_line(const std::function<Slope(double)>& function, double first_slope, Slope at_one);

}  // namespace pysvm::linear
