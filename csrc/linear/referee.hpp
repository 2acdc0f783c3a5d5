// Keeps the best coefficients of a linear problem so far, and decides when the solvers stop.
#pragma once

#include <optional>

#include "base/context.hpp"
#include "linear/certificate.hpp"
#include "solver/options.hpp"

namespace pysvm::linear {

struct Goal {
  Penalty penalty = Penalty::l2;
  double tolerance = 1e-4;
  Index most_iterations = 1000;
  /// The solvers go on to this relative gap, and this absolute one, as long as they make progress.
  double relative_aim = tolerance;
  double absolute_aim = infinity;
};

/// Coefficients, and what is known of them.
struct Solution {
  Values v{};
  Summary summary{Status::time_limit, infinity, std::numeric_limits<double>::quiet_NaN()};
};

class Referee {
 public:
  /// Borrows the last two. `best` is kept up to date, so it is usable if the work is cut off.
  Referee(const Goal& goal, Solution& best, Context& context)
      : goal_(goal), best_(&best), context_(&context) {}

  const Goal& goal() const { return goal_; }
  /// The gap that is wanted at this objective.
  double aim(double objective) const {
    return std::min(goal_.relative_aim * objective, goal_.absolute_aim);
  }
  Index iterations() const { return best_->summary.steps; }

  /// Counts iterations, which improved the solver's own objective by `gain`.
  void count(Index iterations, double gain);
  /// Certifies the iterate, and tells whether to stop. If `is_final` is false, only a limit or a
  /// stall ends the fit. The end takes the iterate's coefficients.
  bool ends(Iterate& iterate, bool is_final = true);
  /// That of the last iterate.
  const Certificate& certificate() const { return last_; }

 private:
  std::optional<Status> judge(bool is_final) const;

  Goal goal_;
  Solution* best_;
  Context* context_;
  Certificate last_;
  double least_gap_ = infinity;
  Index idle_ = 0;        // iterations in a row that gained nothing
  Index unimproved_ = 0;  // iterations since the gap last fell
};

}  // namespace pysvm::linear
