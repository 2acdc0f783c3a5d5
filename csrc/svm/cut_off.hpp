// When a fit that has passed its deadline is cut off.
#pragma once

#include "base/context.hpp"
#include "plan/tuning.hpp"

namespace pysvm {

/// For work that starts now.
inline Context::Clock::time_point cut_off(const Context& context, bool has_grace = true) {
  if (!context.has_deadline()) return context.deadline;
  return std::max(has_grace ? context.deadline + tuning.stopping.grace : context.deadline,
                  Context::Clock::now() + tuning.stopping.first_round);
}

}  // namespace pysvm
