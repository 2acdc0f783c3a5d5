#include "plan/linear_plan.hpp"

#include <cmath>

#include "plan/tuning.hpp"

namespace pysvm {
namespace {

constexpr const Costs& costs = tuning.costs;
constexpr const LinearTuning& linear = tuning.linear;

void plan_rows(const LinearFacts& data, LinearPlan& plan) {
  const double width = real(data.width);
  plan.pass_cycles = data.is_sparse
                         ? costs.sparse_pass_start + costs.sparse_pass_term * data.entries_in_a_row
                         : costs.dense_pass_start + costs.dense_pass_term * width;
  const double dense = width * (costs.dense_outer_entry + width * costs.dense_outer_pair);
  const double sparse = costs.sparse_outer_entry * data.entries_in_a_row +
                        linear.sparse_outer_pair * data.pairs_in_a_row;
  plan.densifies = !data.is_sparse || dense < sparse;
  plan.outer_cycles = plan.densifies ? dense : sparse;
}

}  // namespace

LinearPlan plan_linear(const LinearFacts& data, LossFacts loss, const Resources& resources) {
  const Index outputs = loss.outputs;
  LinearPlan plan;
  plan_rows(data, plan);
  const Index order = data.width * outputs;
  const double scores = real(data.rows * outputs);
  const double pass = scores * plan.pass_cycles;
  const double sweep = 2 * pass + real(data.rows) * linear.coordinate_step;

  double newton = linear.conjugate_passes * pass;
  Index bytes = data.rows * outputs * linear.score_bytes + order * linear.vectors * size_of<double>;
  const Index data_bytes = std::max<Index>(0, resources.data_allowance / 2);
  const double fitting =
      std::sqrt(real(linear.hessian_allowance + data_bytes) / (2 * size_of<double>));
  plan.largest_factor = std::min(linear.largest_hessian, static_cast<Index>(fitting));
  if (order <= plan.largest_factor) {
    plan.factor_cycles = std::pow(order, 3) * costs.factor_term;
    newton = std::min(newton, linear.newton_steps * (loss.has_kink ? linear.kink_steps : 1) *
                                      (plan.factor_cycles + 2 * pass) +
                                  linear.newton_hessians * scores * plan.outer_cycles);
    bytes += 2 * order * order * size_of<double> + linear.parts_bytes;
  }
  const double trial = linear.trial_share * newton;
  plan.is_small = sweep < linear.small_problem_cycles && plan.factor_cycles < infinity;
  plan.trial_cycles = plan.is_small || trial < linear.least_trial_sweeps * sweep ? 0 : trial;
  plan.cycles = linear.least_trial_sweeps * sweep;
  const Index room = linear.allowance + data_bytes;
  plan.at_once = std::clamp<Index>(room / bytes, 1, resources.threads);
  return plan;
}

Index parts_for(double cycles, Index length) {
  const double least =
      std::max(linear.least_part_cycles, linear.part_cycles_for_each_value * real(length));
  const Index fitting = linear.parts_bytes / (length * size_of<double>);
  const auto useful = static_cast<Index>(std::min(cycles / least, real(linear.most_parts)));
  const Index parts = std::min(useful, fitting);
  return std::max<Index>(1, parts - parts % 2);  // an odd one would keep the other threads waiting
}

}  // namespace pysvm
