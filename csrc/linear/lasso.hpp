// Minimises |x|_1 + a convex quadratic, by coordinate descent and Newton steps on the support.
#pragma once

#include "base/team.hpp"
#include "linalg/cholesky.hpp"
#include "linear/loops.hpp"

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
  /// The two derivatives along a step.
  virtual Slope along(ValueSpan step) const = 0;
  /// Writes the upper triangle of the Hessian of some variables.
  virtual void fill(IndexSpan variables, Cholesky& matrix) const = 0;
  /// What one variable's slope and move cost, and one entry of the Hessian.
  virtual double step_cycles() const = 0;
  virtual double entry_cycles() const = 0;
};

struct LassoLimits {
  Index largest_factor;
  double cheap_cycles;      ///< Work that is small beside making a new quadratic.
  double enough_violation;  ///< Less would be of no use.
};

/// Moves x until its violation of the optimality conditions is a small share of what it was.
void solve_lasso(Quadratic& quadratic, Values& x, const LassoLimits& limits, Team& team);

/// Adds |x + length * step|_1, and its slope from the left.
void add_norm(ValueSpan x, ValueSpan step, double length, Slope& sum);

}  // namespace pysvm::linear
