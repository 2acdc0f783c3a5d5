#include "plan/prediction_plan.hpp"

#include "base/buffer.hpp"
#include "plan/tuning.hpp"

namespace pysvm {

PredictionPlan plan_prediction(const DataProfile& support, const KernelTraits& kernel,
                               Index classes, Index pairs) {
  constexpr const PredictionTuning& limits = tuning.prediction;
  constexpr const Costs& costs = tuning.costs;
  const double most_panel_values =
      std::max(limits.modest_panel_values, limits.panel_values_for_each_nonzero * support.nonzeros);
  PredictionPlan plan{.points = kernel.is_given
                                    ? table_layout()
                                    : plan_layout(support, kernel.inner, most_panel_values)};
  const LayoutPlan& points = plan.points;

  const Index normal_bytes =
      (pairs == 1 ? 1 : padded<double>(pairs)) * padded<double>(points.width) * size_of<double>;
  const Index packed_bytes = support.rows * points.packed_bytes(Precision::float64);
  plan.through_normals = (kernel.is_dot_product || kernel.is_scaled_dot_product) &&
                         normal_bytes <= std::max(limits.modest_normal_bytes, packed_bytes);

  const bool has_values = !kernel.is_dot_product && !plan.through_normals;
  // With few support vectors for each pair, the votes cost more than the kernel values.
  const bool screen_pays = real(support.rows) * points.value_cycles(Precision::float32) >=
                           costs.screened_row + costs.screened_vote * real(pairs);
  if (screen_pays && points.allows_float32() && has_values && !kernel.is_given) {
    plan.least_screened_rows = limits.least_screened_rows;
  }

  if (has_values) plan.least_tournament_classes = limits.least_tournament_classes;
  plan.slice_rows =
      std::clamp<Index>(limits.slice_bytes / (pairs * size_of<double>), 1, points.tile_rows);
  const double sums = plan.through_normals
                          ? real(pairs) * 2 * points.dot_cycles
                          : real(support.rows) * (points.value_cycles(Precision::float64) +
                                                  real(classes) * costs.coefficient);
  plan.row_cycles =
      2 * points.pass_cycles + costs.vote * real(pairs) + sums;  // a row is read for its norm too
  return plan;
}

bool repays_transposing(Index rows, Index coefficients) {
  return rows >= tuning.linear.transposed_rows || coefficients <= tuning.linear.few_coefficients;
}

Trace::Choices describe(const PredictionPlan& plan) {
  return {{"prediction layout", name_of(plan.points.layout)},
          {"prediction", plan.through_normals ? "normals" : "kernel sums"}};
}

}  // namespace pysvm
