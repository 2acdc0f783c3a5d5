// An active-set Newton method on the free variables, for where SMO crawls.
//
// With the other variables fixed, the objective is a smooth quadratic, and its minimum solves
//
//     K d + bias(group) = scores,   with d summing to zero in each group.
//
// The method goes along d until a variable meets a bound, drops that variable from the factor,
// and repeats until a step is whole. K gets a ridge the size of its rounding error, so where it is
// singular, d runs along the flat directions, which are the ones that SMO is slow to follow.
#pragma once

#include "kernel/block.hpp"
#include "solver/variables.hpp"

namespace pysvm {

/// Changes beta but not the residuals, and returns the rough cost in cycles. It stops early
/// once that passes `most_cycles`.
template <class T>
double run_newton(Variables& variables, Block<T>& block, IndexSpan free, double most_cycles);

}  // namespace pysvm
