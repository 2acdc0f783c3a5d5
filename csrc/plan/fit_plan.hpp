// Every choice of path for a fit or a search, made before it starts.
#pragma once

#include "plan/layout.hpp"
#include "plan/solver_plan.hpp"

namespace pysvm {

/// Where the kernel operator gets its values.
enum class Form : std::uint8_t {
  tiled,      ///< From the points, a tile at a time.
  linear,     ///< The same, but products go through the normal vector.
  tabulated,  ///< From a table of all the dot products.
  given,      ///< From the caller's matrix.
};

struct Plan {
  LayoutPlan points;
  bool centred = false;
  Form form = Form::tiled;
  /// Whether the tiled form may go by neighbourhoods, for each kernel that proves narrow.
  bool allows_locality = true;

  /// The folds of a search are cut into this many tasks. That changes no result.
  Index fold_tasks = 1;
  /// How many binary problems may run side by side, and a low estimate of the work of all.
  Index at_once = 1;
  double cycles = 0;
  /// Whether coefficients go straight into a matrix with a column for every row.
  bool coefficients_in_place = false;

  SolverPlan solver;
};

/// Whether the plan could depend on the data's effective dimension.
bool needs_dimension(const DataProfile& data, const KernelTraits& kernel);

/// A pure function. `may_tabulate` is false once a dot table has proved too slow for the deadline.
Plan plan_fit(const DataProfile& data, const KernelTraits& kernel, const Workload& work,
              const Resources& resources, bool may_tabulate = true);

/// The plan in words, for a trace.
Trace::Choices describe(const Plan& plan);

}  // namespace pysvm
