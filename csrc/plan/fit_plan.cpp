#include "plan/fit_plan.hpp"

#include <cmath>
#include <stdexcept>

#include "base/buffer.hpp"

namespace pysvm {
namespace {

constexpr const Algorithm& algorithm = tuning.algorithm;
constexpr const Costs& costs = tuning.costs;
constexpr const Memory& memory = tuning.memory;

/// Whether computing all the dot products in float64 beats leaving them to the problems, which
/// compute their support vectors' rows in float32, and check the free ones in float64.
bool table_pays(const LayoutPlan& points, const DataProfile& data, const Workload& work) {
  const Index size = data.rows;
  const double directions =
      std::min(points.terms, tuning.data.support_for_each_dimension * data.dimension);
  const double uses =
      real(work.kernels * work.pairs) * (work.is_search ? tuning.data.search_reuse : 1);
  const double rows = real(work.typical_rows);
  const double support = std::clamp(directions / rows, tuning.data.least_support_share, 1.0);
  const double values = uses * rows * rows * support;
  const double unshared = values * (1 + 2 * support) * points.dot_cycles;
  const double shared =
      real(size * size) * (points.dot_cycles + costs.table_upkeep) + values * costs.table_upkeep;
  return shared < unshared;
}

/// `source` is the layout that the values come from.
BlockPlan plan_blocks(Form form, const LayoutPlan& source, Precision precision) {
  const bool is_text = source.layout == Layout::inverted;
  BlockPlan plan{.precision = precision,
                 .value_cycles = source.value_cycles(precision),
                 .packed_bytes = source.packed_bytes(precision)};
  plan.most_single_rows = tuning.hardware.single_row_bytes / plan.packed_bytes;
  const Index most_direct =
      form == Form::given ? algorithm.most_direct_if_given : algorithm.most_direct;
  plan.most_direct = std::max(algorithm.small_block, std::min(most_direct, plan.most_single_rows));
  if (source.dot_cycles >= costs.worth_caching) {
    plan.most_costly =
        source.layout == Layout::sparse ? memory.largest_densified / plan.packed_bytes : unlimited;
  }
  switch (form) {
    case Form::tiled:
      plan.most_cached = std::min(memory.longest_cached_row / bytes_of(precision),
                                  is_text ? unlimited : plan.most_costly);
      break;
    case Form::linear:
      plan.products_need_values = false;
      break;
    case Form::tabulated:
    case Form::given:
      plan.most_cached = unlimited;
      break;
  }
  plan.most_wide = is_text ? unlimited : plan.most_cached;
  plan.working_set_divisor =
      form == Form::given ? algorithm.given_working_set_divisor : algorithm.working_set_divisor;
  plan.block_surcharge = is_text ? costs.text_block : 0;
  plan.prefetches = !is_text || source.value_cycles(Precision::float32) >= costs.worth_caching;
  return plan;
}

/// The normal equations are two matrices of width * width. What exceeds a fixed allowance must be
/// smaller than the data, and few pairs of classes may need them.
void plan_interior_point(const LayoutPlan& points, Index rows, SolverPlan& plan) {
  constexpr Index narrow = algorithm.narrow_normal_equations;
  if (points.width <= narrow) {
    plan.least_interior_variables = 0;
  } else if (points.layout == Layout::dense &&
             points.width * points.width - narrow * narrow <=
                 rows * points.width / algorithm.rows_for_each_wide_equation) {
    plan.least_interior_variables =
        static_cast<Index>(algorithm.wide_equations_row_share * real(rows)) + 1;
  }
  plan.set_interior_costs(points);
}

/// Beside its cache, a running problem holds its variables, one block and its packed columns. They
/// live in `spare`, and then in up to half of `budget`. The caches get the rest.
void share_memory(Index spare, Index budget, const Workload& work, Index most_at_once, Plan& plan) {
  const Index variables = work.largest_rows * work.variables_per_row;
  const Index block =
      std::min(memory.working_block_bytes / size_of<double>, variables * variables) *
      size_of<double>;
  const Index state = 1 + variables * memory.variable_bytes + block;
  const Index room = spare + budget / 2;
  const Index packed = variables * plan.solver.float32.packed_bytes;
  plan.at_once = std::clamp<Index>(room / (state + packed), 1, most_at_once);
  for (BlockPlan* blocks : {&plan.solver.float32, &plan.solver.float64}) {
    // The parts inside a block pack their own columns too.
    const double nesting = 1 / (1 - memory.large_part_share);
    blocks->packing_bytes =
        std::max(memory.working_block_bytes,
                 static_cast<Index>(real(room / plan.at_once - state) / nesting));
    const Index held =
        state + static_cast<Index>(nesting * real(std::min(variables * blocks->packed_bytes,
                                                           blocks->packing_bytes)));
    const Index excess = std::max<Index>(0, plan.at_once * held - spare);
    blocks->cache_bytes =
        std::max(budget - excess, std::min(budget / 2, memory.least_cache_bytes)) / plan.at_once;
  }
}

const char* name_of(Form form) {
  switch (form) {
    case Form::tiled:
      return "tiled";
    case Form::linear:
      return "linear";
    case Form::tabulated:
      return "tabulated";
    case Form::given:
      return "given";
  }
  throw std::logic_error("unknown form");
}

}  // namespace

bool needs_dimension(const DataProfile& data, const KernelTraits& kernel) {
  return kernel.is_dot_product && is_dense(data) && data.rows >= tuning.data.least_probed_rows &&
         real(data.columns) > tuning.data.least_support_share * real(data.rows);
}

Plan plan_fit(const DataProfile& data, const KernelTraits& kernel, const Workload& work,
              const Resources& resources, bool may_tabulate) {
  Plan plan;
  plan.points = kernel.is_given ? table_layout() : plan_layout(data, kernel.inner);
  plan.centred = kernel.allows_centring(work.zero_sum);
  plan.form = kernel.is_dot_product ? Form::linear : Form::tiled;

  plan.allows_locality =
      work.variables_per_row == 1 || work.largest_rows <= memory.most_doubled_local_rows;

  Index budget = resources.cache_bytes + memory.kernel_allowance;
  const Index table_row_bytes = padded<double>(data.rows) * size_of<double>;
  if (kernel.is_given) {
    plan.form = Form::given;
  } else if (may_tabulate && plan.points.layout != Layout::differences &&
             data.rows <= budget / table_row_bytes && table_pays(plan.points, data, work)) {
    plan.form = Form::tabulated;
    budget -= data.rows * table_row_bytes;
  }

  const LayoutPlan source = plan.form == Form::tabulated ? table_layout() : plan.points;
  plan.solver.float32 = plan_blocks(plan.form, source, Precision::float32);
  plan.solver.float64 = plan_blocks(plan.form, source, Precision::float64);
  // Values from a table are no cheaper in float32, and checking them would cost more.
  plan.solver.allows_float32 = source.layout != Layout::table && source.allows_float32();
  plan.solver.most_copies =
      memory.free_copies + static_cast<Index>(memory.copied_share * real(work.largest_rows));
  if (plan.form == Form::tiled) {
    plan.solver.least_sampled_variables =
        std::max(tuning.sampling.least_variables, plan.solver.float32.most_cached + 1);
  }
  if (kernel.is_dot_product) plan_interior_point(plan.points, data.rows, plan.solver);

  const Index pieces = work.kernels * work.pairs;
  if (!kernel.is_dot_product) {
    // A factor takes the cache's place. With many problems, that place depends on the threads.
    const bool is_alone = pieces * work.folds == 1;
    plan.solver.most_factor_values =
        std::max(memory.working_block_bytes, is_alone ? budget / 2 : 0) / size_of<double>;
    plan.solver.most_factored_variables =
        std::max(memory.working_block_bytes, is_alone ? budget / 4 : 0) /
        plan.solver.float64.packed_bytes;
  }
  const bool lacks_tasks =
      resources.threads > 1 && pieces < algorithm.tasks_for_each_thread * resources.threads;
  plan.fold_tasks = lacks_tasks ? work.folds : 1;
  const Index held = plan.points.copy_bytes + data.rows * memory.point_bytes;
  const Index spare =
      std::max<Index>(0, resources.data_allowance - held) + memory.working_allowance;
  share_memory(spare, budget, work, std::min(pieces * plan.fold_tasks, resources.threads), plan);

  const double rows = real(work.typical_rows);
  const double values = rows * rows * costs.problem_matrix_share;
  plan.cycles =
      real(pieces * work.settings * work.folds) *
      (costs.problem_start + rows * costs.problem_row + values * plan.solver.float32.value_cycles);
  plan.coefficients_in_place =
      work.classes >= memory.many_classes && data.rows <= memory.small_class * work.classes;
  return plan;
}

Trace::Choices describe(const Plan& plan) {
  return {{"layout", name_of(plan.points.layout)},
          {"form", name_of(plan.form)},
          {"centred", plan.centred ? "yes" : "no"},
          {"problems at once", std::to_string(plan.at_once)},
          {"cache bytes", std::to_string(plan.solver.float32.cache_bytes)},
          {"packing bytes", std::to_string(plan.solver.float32.packing_bytes)}};
}

}  // namespace pysvm
