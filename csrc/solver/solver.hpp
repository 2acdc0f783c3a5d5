// Solves one problem after another over the same points, to a gap that holds in float64.
//
// Kernel values and the last solution carry over, so folds and neighbouring values of C are cheap.
#pragma once

#include <optional>

#include "solver/certificate.hpp"
#include "solver/descent.hpp"
#include "solver/iterate.hpp"
#include "solver/noise.hpp"

namespace pysvm {

class Caps;

struct Solution {
  Iterate iterate;
  PerGroup biases;
  Summary summary;
};

class Solver {
 public:
  /// Variable v belongs to points[v]. It borrows all four arguments.
  Solver(const KernelOperator& matrix, IndexSpan points, const SolverPlan& plan, Context& context);

  /// The problem is as it was when this returns.
  Solution solve(Problem& problem, const Options& options, Start start);

  /// A start at a multiple of an earlier iterate.
  Start scaled(Iterate iterate, double factor) const;
  /// Recomputes in float64 the product of some variables.
  void recheck(Iterate& iterate, IndexSpan chosen) const;

  /// The size of an ordinary kernel value.
  double typical_value() const { return noise_.typical_value(); }

 private:
  struct Run;

  Solution solve_capped(Problem& problem, const Options& options, double most_noise, Start start);
  Start start_from_sample(const Problem& problem, const Options& options, Precision precision,
                          Effort& effort);
  void renew_descent(Precision precision);
  void set_residuals(Run& run, Iterate known);
  void settle(Run& run, Indices doubtful);
  Status descend(Run& run);
  std::optional<Status> descend_within(Run& run, double effort);
  void restart_from_low_rank(Run& run);
  void restart_from_interior(Run& run);
  void restart(Run& run, std::optional<Values> beta, double reached);
  Status polish(Run& run);
  void tidy(Run& run);
  void certify(Run& run) const;
  Solution report(Run& run, Status status, Caps& caps, double most_noise) const;
  Solution salvage(Run& run);

  const KernelOperator* matrix_;
  IndexSpan points_;
  const SolverPlan* plan_;
  Context* context_;
  Noise noise_;
  Certifier certifier_;
  std::unique_ptr<Descent> descent_;  // one at a time fills the cache
};

}  // namespace pysvm
