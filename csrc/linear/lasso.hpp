// Minimises |x|_1 + a convex quadratic, by coordinate descent and Newton steps on the support.
#pragma once

#include "base/team.hpp"
#include "linalg/cholesky.hpp"

namespace pysvm::linear {

/// The quadratic, which follows the moves of x.
class Quadratic {
 public:
  Quadratic() = default;
  Quadratic(const Quadratic&) = delete;
  Quadratic& operator=(const Quadratic&) = delete;
  virtual ~Quadratic() = default;

  virtual double slope(Index j) const = 0;
  virtual double curvature(Index j) const = 0;
  virtual void move(Index j, double change) = 0;
  /// Writes the upper triangle of the Hessian of some variables.
  virtual void fill(IndexSpan variables, Cholesky& matrix) const = 0;
  /// What one variable's slope and move cost, and one entry of the Hessian.
  virtual double step_cycles() const = 0;
  virtual double entry_cycles() const = 0;
};

/// Moves x until its violation of the optimality conditions is a small share of what it was.
void solve_lasso(Quadratic& quadratic, Values& x, Index largest_factor, Team& team);

}  // namespace pysvm::linear
