#include <doctest/doctest.h>

#include "plan/fit_plan.hpp"
#include "plan/prediction_plan.hpp"

namespace pysvm {
namespace {

constexpr KernelTraits gaussian{.has_gamma = true, .translation = Translation::changes_nothing};
constexpr KernelTraits dot_product{.is_dot_product = true,
                                   .translation = Translation::changes_its_bias};

/// Each column is as common as any other.
DataProfile profile(Index rows, Index columns, double density) {
  const auto recurrence = static_cast<Index>(64 * density);
  return {rows,    columns, real(rows * columns) * density,
          columns, 64,      Vec<Index>(recurrence > 1 ? columns : 0, recurrence)};
}

Workload one_problem(Index rows) {
  return {.classes = 2, .largest_rows = rows, .typical_rows = rows};
}

TEST_CASE("the layout follows the density") {
  CHECK(plan_layout(profile(1000, 100, 0.9)).layout == Layout::dense);
  CHECK(plan_layout(profile(1000, 100, 0.1)).layout == Layout::sparse);
  CHECK(plan_layout(profile(1000, 100, 0.1), InnerProduct::plain, 1e4).layout == Layout::inverted);
  CHECK(plan_layout(profile(1000, 50'000, 0.001)).layout == Layout::inverted);
}

TEST_CASE("a dot table is for few, long rows, if there is room and time") {
  const DataProfile wide = profile(3000, 20'000, 1);
  CHECK(plan_fit(wide, gaussian, one_problem(3000), {}).form == Form::tabulated);
  CHECK(plan_fit(wide, gaussian, one_problem(3000), {.cache_bytes = megabyte}).form == Form::tiled);
  CHECK(plan_fit(wide, gaussian, one_problem(3000), {}, false).form == Form::tiled);
  CHECK(plan_fit(profile(3000, 10, 1), gaussian, one_problem(3000), {}).form == Form::tiled);
}

TEST_CASE("only a narrow linear problem may turn to the interior-point method") {
  const auto trial = [](const KernelTraits& kernel, const DataProfile& data) {
    return plan_fit(data, kernel, one_problem(data.rows), {})
        .solver.smo_trial_steps(data.rows, data.rows);
  };
  CHECK(trial(dot_product, profile(10'000, 50, 1)) < infinity);
  CHECK(trial(dot_product, profile(10'000, 50'000, 0.001)) == infinity);
  CHECK(trial(gaussian, profile(10'000, 50, 1)) == infinity);
}

TEST_CASE("the linear kernel is centred only if the coefficients sum to zero") {
  Workload work = one_problem(100);
  CHECK(plan_fit(profile(100, 5, 1), dot_product, work, {}).centred);
  work.zero_sum = false;
  CHECK_FALSE(plan_fit(profile(100, 5, 1), dot_product, work, {}).centred);
  CHECK(plan_fit(profile(100, 5, 1), gaussian, work, {}).centred);
}

TEST_CASE("problems that run at once stay within the memory bound, and keep their paths") {
  const DataProfile data = profile(100'000, 784, 1);
  const Workload work{.classes = 10, .pairs = 45, .largest_rows = 20'000, .typical_rows = 20'000};
  const BlockPlan alone = plan_fit(data, gaussian, work, {}).solver.float32;
  for (const Index entry_bytes : {1, 8}) {
    for (const Index cache : {10 * megabyte, 2000 * megabyte}) {
      const Resources resources{64, cache, 2 * entry_bytes * data.rows * data.columns};
      const Plan plan = plan_fit(data, gaussian, work, resources);
      for (const BlockPlan& blocks : {plan.solver.float32, plan.solver.float64}) {
        const Index packed =
            std::min(blocks.packing_bytes, work.largest_rows * blocks.packed_bytes);
        CHECK(plan.at_once * (blocks.cache_bytes + packed) <
              cache + resources.data_allowance + 50 * megabyte);
      }
      CHECK(plan.solver.float32.most_cached == alone.most_cached);
      CHECK(plan.solver.float32.most_direct == alone.most_direct);
    }
  }
}

TEST_CASE("float32 needs a problem that is neither tiny nor noisy") {
  const SolverPlan plan;
  const ErrorProfile tame{.typical_scale = 2, .largest_scale = 5, .scaled_bounds = 100};
  CHECK(plan.precision_for(1000, tame, 1e-3, 1) == Precision::float32);
  CHECK(plan.precision_for(100, tame, 1e-3, 1) == Precision::float64);
  CHECK(plan.precision_for(1000, tame, 1e-9, 1) == Precision::float64);
  CHECK(plan.precision_for(1000, {2, 500, 100}, 1e-3, 1) == Precision::float64);
}

TEST_CASE("working sets grow on a hard problem, up to a limit") {
  const BlockPlan plan =
      plan_fit(profile(4000, 10, 1), gaussian, one_problem(4000), {}).solver.float32;
  CHECK(plan.working_set_size(4000, 0) == 512);
  CHECK(plan.working_set_size(4000, 16'000'000) == 1024);
  CHECK(plan.working_set_size(4000, 16'000'000'000) == 1536);
}

TEST_CASE("a linear model predicts through its normals, unless they are too many") {
  CHECK(plan_prediction(profile(1000, 100, 1), dot_product, 3, 3).through_normals);
  CHECK_FALSE(plan_prediction(profile(1000, 4000, 1), dot_product, 400, 79'800).through_normals);
  CHECK(plan_prediction(profile(1000, 100, 1), gaussian, 2, 1).least_screened_rows < unlimited);
  CHECK(plan_prediction(profile(5, 100, 1), gaussian, 2, 1).least_screened_rows == unlimited);
}

}  // namespace
}  // namespace pysvm
