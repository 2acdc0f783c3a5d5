// What the solver is told, and what it reports.
#pragma once

#include "base/types.hpp"

namespace pysvm {

struct Options {
  double tolerance = 1e-3;
  bool shrinking = true;
  Index most_steps = unlimited;
  /// Whether to recompute the gap in float64. Calibration folds can do without.
  bool certify = true;
};

/// The work done on one problem, counted in SMO steps.
struct Effort {
  Index steps = 0;
  double newton = 0;  ///< As many SMO steps as the Newton steps have cost.
  double limit = 0;   ///< On the two together. It makes sure that a fit ends.

  double total() const { return static_cast<double>(steps) + newton; }
};

/// Why the solver stopped.
enum class Status : std::uint8_t {
  converged,
  step_limit,
  time_limit,
  precision_limit,  ///< The rounding error of float64 is larger than the tolerance.
  unbounded,        ///< Variables grew past what float64 can follow.
  no_margin,        ///< nu-SVC found no direction that separates the classes.
  crawling,         ///< Progress was too slow ever to end.
};

/// Whether the solver was cut off, so that going on in any other way would be wrong too.
constexpr bool is_limit(Status status) {
  return status != Status::converged && status != Status::precision_limit;
}

struct Summary {
  Status status = Status::converged;
  /// The KKT gap, divided by the problem's scale if that is below one.
  double gap = 0;
  double objective = 0;
  Index steps = 0;

  /// Of a problem that there was no time to measure.
  static Summary unmeasured(Index steps = 0) {
    return {Status::time_limit, infinity, std::numeric_limits<double>::quiet_NaN(), steps};
  }
};

}  // namespace pysvm
