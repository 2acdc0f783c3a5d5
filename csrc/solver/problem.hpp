// The one quadratic programme behind all the kernel estimators. Over signed variables beta:
//
//     minimise    1/2 beta' K beta - t' beta + epsilon |beta|_1
//     subject to  lower <= beta <= upper,  and a fixed sum of beta within each group.
//
// With the residual r = t - K beta, raising a variable gains its "up score" for each unit, and
// lowering it loses its "down score". Both are r, minus epsilon on the positive side of zero and
// plus epsilon on the negative side. At a bound, the blocked direction scores -inf or +inf.
// beta is optimal when, within each group, no up score exceeds a down score. The largest excess
// is the KKT gap (Keerthi et al. 2001), and the solver stops once it is below the tolerance.
#pragma once

#include <algorithm>
#include <array>

#include "base/repeats.hpp"

namespace pysvm {

inline constexpr int most_groups = 2;
using PerGroup = std::array<double, most_groups>;

/// A variable's group, and the sides of zero that it may take.
struct Role {
  std::uint8_t group : 1;
  std::uint8_t rises : 1;
  std::uint8_t falls : 1;
};

struct Problem {
  Repeats target;
  Repeats limit;  ///< On the size of each variable.
  Vec<Role> roles;
  int groups = 1;
  PerGroup sums{};
  double epsilon = 0;
  /// Of the limit, on each side of zero. They are positive, and at most 1.
  double rise_share = 1;
  double fall_share = 1;
  /// The size of the scores that matter: the margin, or the spread of the targets.
  double scale = 1;
  /// The scale is instead half the distance between the two groups' biases, as in nu-SVC.
  bool scale_is_margin = false;

  Index size() const { return std::ssize(roles); }
  int group(Index v) const { return roles[v].group; }
  double upper(Index v) const { return roles[v].rises != 0 ? limit[v] * rise_share : 0; }
  double lower(Index v) const { return roles[v].falls != 0 ? -limit[v] * fall_share : 0; }
  double bound_towards(Index v, double side) const { return side > 0 ? upper(v) : lower(v); }
  /// The bounds, groups and epsilon of some variables. The rest depends on the other variables.
  Problem part(IndexSpan variables) const;
};

/// The scale of a problem whose scale is its margin.
constexpr double margin_between(const PerGroup& biases) { return (biases[1] - biases[0]) / 2; }

/// By how much rounding may have changed a sum of variables whose sizes add up to `mass`.
constexpr double rounding_of_sum(double mass) { return 8 * roundoff<double> * mass; }

/// Clips beta to the bounds, then moves as few variables as it can to reach the sums.
void make_feasible(const Problem& problem, const PerGroup& sums, Values& beta);

}  // namespace pysvm
