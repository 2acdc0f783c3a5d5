// A worst-case bound on the duality gap of an iterate. docs/algorithm.md has the derivation.
//
// The gap is the loss's share plus the penalty's. With u = Z' duals, that is |v - u|^2 / 2 for the
// L2 penalty. For L1 the duals are first scaled so that no entry of u exceeds 1 in size, and it is
// |v|_1 - v . u. No term is negative, so the sum loses no digits.
#pragma once

#include "linear/iterate.hpp"

namespace pysvm::linear {

enum class Penalty : std::uint8_t { l2, l1 };

struct Certificate {
  double objective = std::numeric_limits<double>::quiet_NaN();
  double gap = infinity;
  LossSums loss{};

  /// At least (objective - optimum) / objective, whatever the rounding of the objective.
  double relative_gap() const;
};

/// Sets the iterate's `pull`. It takes the care that a gap of `tolerance` needs.
Certificate certify(Iterate& iterate, Penalty penalty, double tolerance);

}  // namespace pysvm::linear
