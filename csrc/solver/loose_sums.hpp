// Lets sets of neighbours move without each keeping its own sums, by the method of multipliers.
//
// Far-apart sets must trade coefficients, which no step within one can do. So the constraint gives
// way to a penalty, b e + rho e^2 / 2, where e is the excess of a group's sum. A set sees that as
// one more variable for each group: its slack, whose score is the bias b + rho e. SMO moves it like
// any other. After each sweep, b takes in rho e, which draws e to zero.
#pragma once

#include "plan/tuning.hpp"
#include "solver/variables.hpp"

namespace pysvm {

class LooseSums {
 public:
  /// The sums must hold now.
  explicit LooseSums(const Variables& variables) : multipliers_(variables.biases()) {}

  /// `response` is about how much a sum changes with its bias.
  void start_sweep(double response) { penalty_ = tuning.locality.stiffness / response; }

  PerGroup biases() const {
    return {multipliers_[0] + penalty_ * excess_[0], multipliers_[1] + penalty_ * excess_[1]};
  }

  /// For a set with this share of the variables that move at once. Since the square of the sum of
  /// their e is at most the sum of e^2 / share, the sets cannot overshoot between them.
  double curvature(double share) const { return penalty_ / share; }

  /// Notes that a variable has moved.
  void add(int group, double step) { excess_[group] += step; }
  void end_sweep() { multipliers_ = biases(); }

  /// Takes the excess off the variables, as far as they have room. Leaves the residuals alone.
  Move restore(Variables& variables);
  bool hold() const { return excess_ == PerGroup{}; }

 private:
  double penalty_ = 0;
  PerGroup multipliers_;
  PerGroup excess_{};
};

}  // namespace pysvm
