// Solves a problem whose kernel rows are all at hand: by SMO, and by Newton steps where SMO crawls.
//
// The two share the time by their results. Each SMO round earns credit for Newton steps, at a rate
// that doubles when they lower the objective faster than SMO did, and halves when they do not.
// Time here is a count of operations, never a clock.
#pragma once

#include "kernel/block.hpp"
#include "solver/options.hpp"
#include "solver/variables.hpp"

namespace pysvm {

template <class T>
class DirectMethod {
 public:
  /// Works towards `tolerance` for a while. `effort.steps` does not pass `step_limit`.
  void round(Variables& variables, Block<T>& block, const Extremes& extremes, double tolerance,
             Index step_limit, Effort& effort);

  /// Tries, briefly, to go from near the optimum to the optimum itself.
  static void polish(Variables& variables, Block<T>& block, double tolerance);

 private:
  double try_newton(Variables& variables, Block<T>& block, double smo_gain_per_cycle);

  double credit_cycles_ = 0;
  double credit_rate_ = tuning.algorithm.newton_share;
  std::uint64_t turns_ = 0;
};

}  // namespace pysvm
