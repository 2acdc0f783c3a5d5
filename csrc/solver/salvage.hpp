// Biases for a solver that was cut off, and so has beta but no residuals.
#pragma once

#include "kernel/operator.hpp"
#include "solver/variables.hpp"

namespace pysvm {

/// They come from a sample of each group: of its free variables, if it has any. `value_cycles` is
/// the cost of a kernel value. No deadline can cut this short.
PerGroup sampled_biases(const Problem& problem, const KernelOperator& matrix, IndexSpan points,
                        double value_cycles, Variables& variables);

}  // namespace pysvm
