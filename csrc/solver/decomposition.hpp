// The solver's main loop: minimise by solving ever smaller parts of the problem.
//
// A part is a problem of the same form, with the other variables held fixed. It is either what
// shrinking leaves, or a working set of violators. Either way it is solved by this same loop, and
// then the residuals of the rest are brought up to date with the variables that moved. Parts that
// are small enough are solved directly (direct.hpp).
//
// The path depends on shapes, parameters and operation counts only: never on the number of threads
// or the contents of the cache, and on the clock only if there is a deadline.
#pragma once

#include <optional>

#include "solver/direct.hpp"
#include "solver/momentum.hpp"
#include "solver/options.hpp"
#include "solver/selection.hpp"

namespace pysvm {

template <class T>
class Decomposition {
 public:
  Decomposition(const Options& options, Effort& effort) : options_(&options), effort_(&effort) {}

  /// Brings the gap below `tolerance`, as far as kernel values of type T show it.
  Status minimise(Variables& variables, Gram<T>& gram, double tolerance);

  /// residual -= K[:, move.variables] * move.steps
  static void apply(const Move& move, Gram<T>& gram, BoundedSums& residuals);

 private:
  /// The whole problem or a part of it, while it is being solved.
  struct Level {
    Variables& variables;
    Gram<T>& gram;
    double tolerance;
    bool direct;
    Index most_rounds;
    bool cached = gram.suits_caching();  ///< Whether working sets keep their rows.
    Index round = 0;
    WorkingSets working_sets{};
    Momentum momentum{};
    double idle_share = 1;   ///< Of the last working set.
    Index values_spent = 0;  ///< On working sets, supposing that a cache never misses.

    bool uses_cache() const { return direct || cached; }
  };

  Status solve(Level level);
  std::optional<Status> reason_to_stop(Level& level, const Extremes& extremes) const;
  Indices worthwhile_shrinking(const Level& level, const Extremes& extremes) const;
  void solve_shrunk(Level& level, IndexSpan active, double gap);
  void solve_working_set(Level& level, const Extremes& extremes);
  static void keep_rows(Level& level);
  Index solve_part(Level& level, IndexSpan part, double tolerance, bool direct, Index most_rounds);

  const Options* options_;
  Effort* effort_;
  DirectMethod<T> direct_method_;
};

}  // namespace pysvm
