// A starting point for a kernel with a factor, from a primal-dual interior-point method.
//
// K = Z Z' has the rank of the data, so a Newton step costs O(n d^2) (Ferris and Munson 2002), and
// a few dozen steps suffice whatever C and the scales of the columns are. With B = [Z, groups] and
// the barrier's curvature D, the step in y = (w, biases) solves
//
//     (diag(I, 0) + B' D^-1 B) dy = B' (x + D^-1 g) - (w, sums),   and then   dx = D^-1 (g - B dy).
//
// Steps follow Mehrotra's (1992) predictor and corrector. SMO finishes from the result.
#pragma once

#include <optional>

#include "base/context.hpp"
#include "linalg/row_matrix.hpp"
#include "plan/solver_plan.hpp"
#include "solver/problem.hpp"

namespace pysvm {

/// A piece has a smooth cost: it is a variable, or one side of one if epsilon puts a kink at zero.
inline Index piece_count(const Problem& problem) {
  return problem.size() * (problem.epsilon > 0 ? 2 : 1);
}

/// A feasible beta near the optimum, with the variables that tend to a bound put on it.
/// Variable v belongs to row points[v] of Z. Returns nothing if the deadline passes first.
std::optional<Values> interior_point_start(const RowMatrix& z, IndexSpan points,
                                           const Problem& problem, const SolverPlan& plan,
                                           Context& context);

}  // namespace pysvm
