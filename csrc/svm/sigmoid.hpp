// Platt scaling: the sigmoid that turns one pair's decision values into probabilities.
#pragma once

#include "base/lists.hpp"
#include "base/team.hpp"

namespace pysvm {

/// P(first class) = 1 / (1 + exp(slope * f + offset)). The slope is negative.
struct Sigmoid {
  double slope = -1;
  double offset = 0;

  /// For a decision value of 1 or -1 that is never wrong.
  static constexpr Sigmoid certain() { return {.slope = -40}; }
};

/// Rows to fit a sigmoid on. The first class is side 0, and each weight is positive.
struct LabelledDecisions {
  Values decisions;
  Indices sides;
  Values weights;
};

/// The sigmoid of least cross-entropy, among those that are at least as steep as `least_slope`.
Sigmoid fit_sigmoid(LabelledDecisions rows, double least_slope, Team& team);

}  // namespace pysvm
