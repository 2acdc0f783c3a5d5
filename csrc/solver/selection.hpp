// Which variables to work on next.
#pragma once

#include "solver/variables.hpp"

namespace pysvm {

/// Shrinking (Joachims 1999): the variables that could still be part of a violating pair. The
/// others are at a bound, with a score on the safe side of all their possible partners.
Indices unshrunk_variables(const Variables& variables, const Extremes& extremes);
Index count_unshrunk(const Variables& variables, const Extremes& extremes);

/// Chooses one working set after another for the same variables.
class WorkingSets {
 public:
  /// About `size` variables, in order. It always holds the worst violating pair. With `diversify`
  /// it also holds random violators.
  const Indices& next(const Variables& variables, const Extremes& extremes, Index size,
                      bool diversify);

 private:
  Indices current_;
  Indices ages_;  // for how many rounds each member has been kept
  std::uint64_t draws_ = 0;
};

}  // namespace pysvm
