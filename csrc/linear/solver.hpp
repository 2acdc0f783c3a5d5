// Solves one linear problem: the least of penalty(v) + loss(Z v).
#pragma once

#include "linear/referee.hpp"

namespace pysvm::linear {

/// Starts from the solution's coefficients, if it has any. It keeps the solution up to date, so
/// that is usable if OutOfTime ends the work.
void solve(const Design& design, const Loss& loss, const Goal& goal, Solution& solution,
           Context& context);

}  // namespace pysvm::linear
