// Which variables to work on next.
#pragma once

#include "solver/variables.hpp"

namespace pysvm {

/// Shrinking (Joachims 1999) keeps the variables that reach these limits: those that could still be
/// part of a violating pair. The others are at a bound, with a score on the safe side of all their
/// possible partners.
inline Extremes shrinking_limits(const Extremes& extremes) {
  return {.up = extremes.down, .down = extremes.up};
}

/// Chooses one working set after another for the same variables.
class WorkingSets {
 public:
  /// About `size` variables, in order. It always holds the worst violating pair. With `diversify`
  /// it also holds random violators.
  const Indices& next(const Variables& variables, const Extremes& extremes, Index size,
                      bool diversify);

 private:
  /// For each variable: 0 if it is not in the set, or 1 + the rounds for which it has been kept.
  using Age = std::uint8_t;

  void add(Index v, Age age = 1);
  void keep_free_variables(const Variables& variables, Index most);
  void add_random_violators(const Variables& variables, const Extremes& extremes, Index count);
  void add_worst_violators(const Variables& variables, Index count);

  Indices members_;
  Vec<Age> ages_;
  std::uint64_t draws_ = 0;
};

}  // namespace pysvm
