// Chooses how the problems of a linear fit are solved.
#pragma once

#include "plan/facts.hpp"

namespace pysvm {

struct LinearFacts {
  Index rows = 0;
  Index width = 0;  ///< With the constant column.
  bool is_sparse = false;
  double entries_in_a_row = 0;
  double pairs_in_a_row = 0;  ///< Of entries, on average.
};

struct LossFacts {
  Index outputs = 1;  ///< The scores that a row has in one problem.
  bool has_kink = false;
};

struct LinearPlan {
  double pass_cycles = 0;   ///< A row against one vector.
  double outer_cycles = 0;  ///< A row's outer product.
  bool densifies = false;   ///< Whether outer products go through dense tiles.

  Index largest_factor = 0;  ///< The order that there is memory for.
  /// What factoring the Hessian costs, or infinity if there is no room for one.
  double factor_cycles = infinity;
  /// What coordinate descent may spend before Newton's method takes over.
  double trial_cycles = 0;
  bool is_small = false;
  double cycles = 0;  ///< A low estimate for one problem.
  Index at_once = 1;  ///< How many problems there is memory for. It changes no result.
};

LinearPlan plan_linear(const LinearFacts& data, LossFacts loss, const Resources& resources);

/// Into how many parts to cut work of this cost, if each part needs a sum of that length.
Index parts_for(double cycles, Index length);

}  // namespace pysvm
