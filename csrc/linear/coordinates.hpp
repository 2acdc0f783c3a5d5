// Coordinate descent on the dual, with shrinking (Hsieh et al. 2008). It needs the L2 penalty.
//
// A step moves one row's duals to their best, and keeps v = Z' duals. That is the quickest way if
// the rows seldom get in each other's way, as in text. Otherwise it gives Newton's method a start.
#pragma once

#include "linear/referee.hpp"

namespace pysvm::linear {

/// Starts from zero, and spends at most the plan's trial. Returns whether the fit has ended.
bool descend_coordinates(Iterate& iterate, Referee& referee, Context::Clock::time_point deadline);

}  // namespace pysvm::linear
