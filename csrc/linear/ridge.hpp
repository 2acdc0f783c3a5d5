// Factors a matrix that rounding may have left short of positive definite.
#pragma once

#include <stdexcept>

#include "linalg/cholesky.hpp"

namespace pysvm::linear {

/// fill(ridge) writes the matrix, with its diagonal raised by that share of itself. The ridge grows
/// until it outweighs the rounding errors.
template <class Filler>
void factor_with_ridge(Cholesky& factor, Team& team, Filler fill) {
  constexpr double growth = 100;
  double ridge = 16 * roundoff<double>;
  while (ridge < growth) {
    fill(ridge);
    if (factor.factor(team)) return;
    ridge *= growth;
  }
  throw std::overflow_error("the curvature overflows");
}

}  // namespace pysvm::linear
