// Looks for a thin factor of a kernel matrix, so that the interior-point method can take over.
//
// A smooth kernel on few features has a low numerical rank, which is just where SMO crawls. A try
// costs little beside the steps that come before it, and the next is for twice the rank.
#pragma once

#include "kernel/operator.hpp"
#include "linalg/pivoted_cholesky.hpp"
#include "plan/solver_plan.hpp"
#include "solver/problem.hpp"

namespace pysvm {

class LowRank {
 public:
  /// Variable v belongs to points[v]. It borrows all its arguments.
  LowRank(const KernelOperator& matrix, IndexSpan points, const SolverPlan& plan);

  /// The SMO steps after which the next try is due, or infinity.
  double due(bool seeks_margin) const;
  /// A factor with a row for each variable, good for a gap of `aim`, or null.
  std::unique_ptr<RowMatrix> try_factor(const Problem& problem, double aim, Team& team);

 private:
  const KernelOperator* matrix_;
  IndexSpan points_;
  const SolverPlan* plan_;
  Index most_rank_;
  Index rank_;  // of the next try, or zero
};

}  // namespace pysvm
