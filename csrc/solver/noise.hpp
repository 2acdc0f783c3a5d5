// Estimates of a problem's rounding error. They choose its precision, and can make a fit warn.
// They never let one pass: that rests on the bounds that the residuals carry.
#pragma once

#include "kernel/operator.hpp"
#include "plan/solver_plan.hpp"
#include "solver/variables.hpp"

namespace pysvm {

class Noise {
 public:
  /// Variable v belongs to points[v]. Throws std::overflow_error if kernel values cannot be finite.
  Noise(const KernelOperator& matrix, IndexSpan points);

  ErrorProfile profile(const Problem& problem) const;
  /// The size of an ordinary kernel value.
  double typical_value() const { return typical_ * typical_; }

  /// By how much two float64 computations of the gap are likely to differ.
  double of_float64_gap(const Variables& variables) const;

  /// The size at which variable v adds a rounding error of `noise` to the scores.
  double size_for(Index v, double noise) const;

 private:
  double scale(Index v) const { return scales_->of_points[points_[v]]; }

  const ErrorScales* scales_;
  IndexSpan points_;
  double noisy_share_ = 1;  // of the terms of a sum
  double typical_ = 0;
  double largest_ = 0;
};

}  // namespace pysvm
