// Newton's method on the primal, for the L2 penalty.
//
// A squared loss is piecewise quadratic, so the method ends in a few steps (Keerthi and DeCoste
// 2005). A loss with a kink is smoothed, in stages. Only the rows near the kink have any curvature.
#pragma once

#include "linear/referee.hpp"

namespace pysvm::linear {

/// Goes on from the iterate until the referee ends the fit.
void take_newton_steps(Iterate& iterate, Referee& referee);

}  // namespace pysvm::linear
