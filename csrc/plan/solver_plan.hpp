// The part of a plan that the solver reads: sizes and costs, with no word of what lies behind them.
//
// The solver meets parts of every size as it goes, so the choices are limits on a part's size.
#pragma once

#include <algorithm>

#include "plan/tuning.hpp"

namespace pysvm {

struct LayoutPlan;

/// For the square blocks of the kernel matrix in one precision.
struct BlockPlan {
  Precision precision = Precision::float64;
  double value_cycles = 0;
  Index packed_bytes = 0;  ///< Of each column.

  // The largest blocks for which each of these holds.
  Index most_direct = 0;       ///< SMO starts on all the variables.
  Index most_single_rows = 0;  ///< Rows are cheap to compute one at a time.
  Index most_costly = 0;       ///< Reading a cached row is quicker than computing it again.
  Index most_cached = 0;       ///< Caching pays from the start.
  Index most_wide = 0;         ///< The points have so many features that they seldom interfere.

  Index working_set_divisor = 1;
  /// What a value of a working set's block costs over one of a whole row. Zero if it is the same.
  double block_surcharge = 0;
  /// Whether rows are cheaper together than one by one.
  bool prefetches = true;
  /// Whether a product costs a kernel value for each of its terms.
  bool products_need_values = true;

  // These two change no result.
  Index cache_bytes = 0;
  Index packing_bytes = 0;  ///< The most that a block may keep packed.

  /// The size doubles each time that the rounds have cost as much as the whole block, which marks
  /// a hard problem.
  Index working_set_size(Index size, Index values_spent) const;
  /// Whether SMO on all the variables should get its rows together.
  bool takes_all_rows(Index size) const {
    return size > most_single_rows || size <= tuning.algorithm.most_rows_at_once;
  }
  /// The variables that move need their whole rows. Unless many stay idle, it can be cheaper to
  /// get all the rows first, and copy the working set's block from them.
  bool takes_rows_first(Index size, Index set_size, double idle_share) const;
  /// Whether a block's rows are worth keeping, once working sets have cost as much as all of them.
  bool keeps_rows(Index size) const;
  /// Whether the rows of a start will be wanted again.
  bool caches_starts(Index size) const {
    return products_need_values && size <= std::max(most_direct, most_cached);
  }
  /// Whether a part should copy its rows from those of the whole.
  bool copies_rows(Index whole, Index part) const;
  double smo_step_cycles(Index size) const;
  /// The cache of a set of neighbours, and how many such may be solved side by side.
  Index set_cache_bytes() const;
  Index sets_at_once() const;
};

/// Estimates of how large a problem's kernel values and their errors are.
struct ErrorProfile {
  double typical_scale = 0;
  double largest_scale = 0;
  double scaled_bounds = 0;  ///< The 2-norm of each variable's bound times its scale.
};

struct SolverPlan {
  BlockPlan float32;
  BlockPlan float64;
  bool allows_float32 = true;
  /// How many variables the nested parts of a problem may copy between them.
  Index most_copies = 0;

  /// A problem of at least this many variables tries a sample first.
  Index least_sampled_variables = unlimited;

  /// The interior-point method needs at least this many variables.
  Index least_interior_variables = unlimited;
  /// Where the kernel has no factor, one may be computed: of this many values, for such problems.
  Index most_factor_values = 0;
  Index most_factored_variables = 0;
  double interior_piece_cycles = 0;
  double interior_factor_cycles = 0;
  double pass_cycles = 0;  ///< Of a row against a vector.
  double outer_cycles = 0;
  double dot_cycles = 0;

  const BlockPlan& blocks(Precision precision) const {
    return precision == Precision::float32 ? float32 : float64;
  }

  /// Float32, if it can bring the problem near enough to `tolerance` to be worth it.
  Precision precision_for(Index variables, const ErrorProfile& errors, double tolerance,
                          double scale) const;
  double interior_cycles(Index pieces) const;
  /// The SMO steps to try before turning to the interior-point method, or infinity.
  double smo_trial_steps(Index variables, Index pieces) const;
  /// The same before a factor of some rank is tried. No rank above the most is.
  double steps_before_factoring(Index variables, Index rank, bool seeks_margin) const;
  Index most_rank(Index variables) const;
  bool factor_displaces_cache() const {
    return most_factor_values * size_of<double> > tuning.memory.working_block_bytes;
  }
  /// This plan, with the costs of the interior-point method on a dense factor.
  SolverPlan on_factor(Index width) const;
  void set_interior_costs(const LayoutPlan& factor);
};

/// The most variables in a set of neighbours, if a free one acts on `crowding` of its kind.
Index neighbourhood_size(double crowding);

/// The rough cost of starting Newton steps on `count` variables, and of each step.
double newton_start_cycles(Index count);
double newton_step_cycles(Index count);

}  // namespace pysvm
