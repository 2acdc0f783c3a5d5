#include "plan/solver_plan.hpp"

#include <algorithm>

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

double SolverPlan::smo_trial_steps(Index variables, Index pieces) const {
  if (variables < least_interior_variables) return infinity;
  const double interior =
      costs.interior_iterations * (real(pieces) * interior_piece_cycles + interior_factor_cycles);
  const double rounds =
      costs.round_share + real(variables) * (1 + dot_cycles) * costs.round_variable;
  return algorithm.smo_trial_share * interior / (costs.smo_step + rounds);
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
