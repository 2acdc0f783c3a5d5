// The solver's main loop: minimise by solving ever smaller parts of the problem.
//
// A part is a problem of the same form, with the other variables held fixed. It is either what
// shrinking leaves, or a working set of violators. Either way it is solved by this same loop, and
// then the residuals of the rest are brought up to date with the variables that moved. Parts that
// are small enough are solved directly (direct.hpp). With a narrow kernel, sweeps take the
// place of working sets (sweeps.hpp).
//
// The path depends on shapes, parameters and operation counts only: never on the number of threads
// or the contents of the cache, and on the clock only if there is a deadline.
#pragma once

#include <optional>

#include "base/context.hpp"
#include "solver/direct.hpp"
#include "solver/momentum.hpp"
#include "solver/options.hpp"
#include "solver/selection.hpp"
#include "solver/sweeps.hpp"

namespace pysvm {

template <class T>
class Decomposition {
 public:
  Decomposition(const Options& options, Effort& effort, Context& context);

  /// Brings the gap below `tolerance`, as far as kernel values of type T show it. If OutOfTime ends
  /// it, beta is feasible and keeps its progress, but the residuals are lost.
  Status minimise(Variables& variables, Block<T>& block, double tolerance, Index most_copies);
  /// The same for some of the variables, in order, while the others are held.
  void minimise_part(Variables& variables, Block<T>& block, IndexSpan part, double tolerance,
                     Index most_copies);

 private:
  /// How far to solve a subproblem, and by what means.
  struct Goal {
    double tolerance;
    bool direct;
    Index most_rounds;
    Index copies_left;
  };

  /// The whole problem or a part of it, while it is being solved.
  struct Subproblem {
    Variables& variables;
    Block<T>& block;
    Goal goal;
    bool cached = block.size() <= block.plan().most_cached;  ///< Whether working sets keep rows.
    Index round = 0;
    WorkingSets working_sets{};
    Momentum momentum{};
    double idle_share = 1;   ///< Of the last working set.
    Index values_spent = 0;  ///< On working sets, supposing that a cache never misses.

    bool may_copy(Index count) const {
      return count <= std::max(tuning.memory.small_copy, goal.copies_left / 2);
    }
    /// Updates the residuals for a move. Those of `skipped` may be left as they are.
    void subtract(const Move& move, IndexSpan skipped);
  };

  Status solve(Subproblem sub);
  void restore_sums(Variables& variables, const Block<T>& block, bool is_whole);
  std::optional<Status> reason_to_stop(const Subproblem& sub, const Extremes& extremes) const;
  Indices worthwhile_shrinking(const Subproblem& sub, const Extremes& extremes) const;
  void solve_shrunk(Subproblem& sub, IndexSpan active, double gap);
  void solve_working_set(Subproblem& sub, const Extremes& extremes);
  static void keep_rows(Subproblem& sub);
  Index solve_part(Subproblem& sub, IndexSpan part, Goal goal);

  const Options* options_;
  Effort* effort_;
  Context* context_;
  DirectMethod<T> direct_method_;
  Sweeps<T> sweeps_;
};

}  // namespace pysvm
