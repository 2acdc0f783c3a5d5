// A starting point for the linear kernel, from a primal-dual interior-point method.
//
// K = Z Z' has the rank of the data, so a Newton step costs O(n d^2) (Ferris and Munson 2002), and
// a few dozen steps suffice whatever C and the scales of the columns are. With B = [Z, groups] and
// the barrier's curvature D, the step in y = (w, levels) solves
//
//     (diag(I, 0) + B' D^-1 B) dy = B' (x + D^-1 g) - (w, sums),   and then   dx = D^-1 (g - B dy).
//
// Steps follow Mehrotra's (1992) predictor and corrector. SMO finishes from the result.
#pragma once

#include <optional>

#include "kernel/kernel_matrix.hpp"
#include "solver/problem.hpp"

namespace pysvm {

/// The rough cost in processor cycles. Infinite if the method does not apply.
double interior_point_cycles(const KernelMatrix& matrix, const Problem& problem);

/// A feasible beta near the optimum, with the variables that tend to a bound put on it.
/// Variable v belongs to points[v]. Returns nothing if the deadline passes first.
std::optional<std::vector<double>> interior_point_start(const KernelMatrix& matrix,
                                                        IndexSpan points, const Problem& problem,
                                                        Team::Clock::time_point deadline);

}  // namespace pysvm
