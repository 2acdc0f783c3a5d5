#include "plan/solver_plan.hpp"

#include <algorithm>
#include <cmath>

#include "plan/layout.hpp"
#include "simd/ops.hpp"

namespace pysvm {
namespace {

constexpr const Algorithm& algorithm = tuning.algorithm;
constexpr const Costs& costs = tuning.costs;

}  // namespace

Index BlockPlan::working_set_size(Index size, Index values_spent) const {
  const Index usual =
      std::clamp(size / working_set_divisor, algorithm.least_working_set,
                 size <= most_wide ? algorithm.wide_data_working_set : algorithm.usual_working_set);
  const Index largest = std::min(size / 2, algorithm.largest_working_set);
  Index chosen = usual;
  for (Index spent = values_spent / size / size; spent > 0 && chosen < largest; --spent) {
    chosen = std::min(2 * chosen, largest);
  }
  return round_up(chosen, simd::panel_width<float>);
}

bool BlockPlan::takes_rows_first(Index size, Index set_size, double idle_share) const {
  return idle_share * real(size) < block_surcharge * real(set_size);
}

bool BlockPlan::keeps_rows(Index size) const {
  return size <= most_costly &&
         size * size <= tuning.memory.largest_kept_block / bytes_of(precision);
}

bool BlockPlan::copies_rows(Index whole, Index part) const {
  const double fetching = std::min(real(whole) / costs.gather, real(costs.values_in_a_line * part));
  return fetching < real(part) * (costs.lookup + value_cycles);
}

double BlockPlan::smo_step_cycles(Index size) const {
  return costs.smo_step + real(size * bytes_of(precision)) * costs.smo_byte;
}

Index BlockPlan::set_cache_bytes() const {
  constexpr Index size = padded<float>(tuning.locality.largest_set + 1);
  return std::min(cache_bytes, size * size * bytes_of(precision));
}

Index BlockPlan::sets_at_once() const {
  // A set may also hold the block of a shrunk part, or a factor for Newton steps.
  return std::max<Index>(1, cache_bytes / (1 + 3 * set_cache_bytes()));
}

Precision SolverPlan::precision_for(Index variables, const ErrorProfile& errors, double tolerance,
                                    double scale) const {
  const bool in_range = errors.largest_scale < algorithm.longest_tail * errors.typical_scale &&
                        errors.largest_scale < algorithm.widest_scale &&
                        errors.typical_scale > 1 / algorithm.widest_scale &&
                        errors.scaled_bounds > algorithm.least_scaled_bounds;
  const double noise = roundoff<float> * errors.typical_scale * errors.scaled_bounds;
  const bool suffices = in_range && noise < std::min(algorithm.float32_tolerances * tolerance,
                                                     algorithm.float32_share_of_scale * scale);
  return allows_float32 && variables > algorithm.tiny_problem && suffices ? Precision::float32
                                                                          : Precision::float64;
}

double SolverPlan::interior_cycles(Index pieces) const {
  return costs.interior_iterations *
         (real(pieces) * interior_piece_cycles + interior_factor_cycles);
}

double SolverPlan::smo_trial_steps(Index variables, Index pieces) const {
  if (variables < least_interior_variables) return infinity;
  const double rounds =
      costs.round_share + real(variables) * (1 + dot_cycles) * costs.round_variable;
  return algorithm.smo_trial_share * interior_cycles(pieces) / (costs.smo_step + rounds);
}

double SolverPlan::steps_before_factoring(Index variables, Index rank, bool seeks_margin) const {
  // The steps of a hard fit are taken in shrunk parts, whatever its size.
  return (seeks_margin ? algorithm.margin_trial_share : algorithm.factoring_trial_share) *
         on_factor(rank).interior_cycles(variables) / (costs.smo_step + costs.round_share);
}

Index SolverPlan::most_rank(Index variables) const {
  if (variables <= algorithm.tiny_problem || variables > most_factored_variables) return 0;
  const Index rank =
      std::min({most_factor_values / variables, algorithm.narrow_normal_equations, variables});
  return rank < algorithm.least_rank ? 0 : rank;
}

SolverPlan SolverPlan::on_factor(Index width) const {
  SolverPlan plan = *this;
  plan.set_interior_costs(dense_layout(width));
  return plan;
}

void SolverPlan::set_interior_costs(const LayoutPlan& factor) {
  interior_piece_cycles =
      costs.interior_piece + costs.interior_dots * factor.dot_cycles + factor.outer_cycles;
  interior_factor_cycles = std::pow(factor.width, 3) * costs.factor_term;
  pass_cycles = factor.pass_cycles;
  outer_cycles = factor.outer_cycles;
  dot_cycles = factor.dot_cycles;
}

Index neighbourhood_size(double crowding) {
  constexpr const LocalityTuning& locality = tuning.locality;
  return static_cast<Index>(std::min(locality.lone_set * crowding, real(locality.largest_set)));
}

double newton_step_cycles(Index count) {
  return real(count) * (real(count) + costs.newton_variable) + costs.newton_step;
}

double newton_start_cycles(Index count) {
  return real(count * count * count) * costs.factor_term +
         algorithm.least_newton_steps * newton_step_cycles(count);
}

}  // namespace pysvm
