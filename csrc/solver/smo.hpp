// Sequential minimal optimisation with second-order pair selection.
//
// Each step raises the variable i with the best up score, and lowers by as much the partner j that
// promises the largest decrease of the objective,
//
//     (up_i - down_j)^2 / (K_ii + K_jj - 2 K_ij)
//
// (Fan, Chen and Lin 2005). With two groups, the step is taken in the one with the larger gap.
#pragma once

#include "kernel/block.hpp"
#include "solver/variables.hpp"

namespace pysvm {

/// Takes steps until the gap is below `tolerance`, at most `most_steps`, and returns their number.
/// It changes beta only: it steers by a copy of the residuals, of type T, and then drops that.
template <class T>
Index run_smo(Variables& variables, Block<T>& block, const Extremes& extremes, double tolerance,
              Index most_steps);

}  // namespace pysvm
