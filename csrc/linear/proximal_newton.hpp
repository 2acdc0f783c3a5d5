// The proximal Newton method (Lee, Sun and Saunders 2014), for the L1 penalty and a squared loss.
//
// Each step minimises the penalty plus the loss's quadratic model, over the columns in use and the
// worst of the others. A fit ends on a whole step, so that its zeros are exact.
#pragma once

#include "linear/referee.hpp"

namespace pysvm::linear {

/// Goes on from the iterate until the referee ends the fit.
void take_proximal_steps(Iterate& iterate, Referee& referee);

}  // namespace pysvm::linear
