#include "solver/momentum.hpp"

#include <optional>
#include <utility>

#include "plan/tuning.hpp"

namespace pysvm {
namespace {

constexpr const Algorithm& algorithm = tuning.algorithm;

/// The multiple of a move that would be best to add to it. Zero if many of its variables stopped.
double best_multiple(const Move& move, const Values& old_residual, const Variables& variables) {
  const PerGroup biases = variables.biases();
  double slope = 0;
  double curvature = 0;
  Index stopped = 0;
  for (Index k = 0; k < std::ssize(move.steps); ++k) {
    const Index v = move.variables[k];
    curvature += move.steps[k] * (old_residual[v] - variables.residuals.values[v]);
    if (variables.is_free(v)) {
      slope += move.steps[k] * (variables.up(v) - biases[variables.group(v)]);
    } else {
      ++stopped;
    }
  }
  return curvature > 0 &&
                 real(stopped) < algorithm.most_stopped_share * real(std::ssize(move.steps))
             ? slope / curvature
             : 0;
}

/// A feasible point that differs from `ahead` in few variables, if one is easily found.
std::optional<Values> feasible_near(const Values& ahead, const Variables& variables) {
  Values beta = variables.beta();
  PerGroup missing{};
  double shares = algorithm.least_restorers;
  for (Index v = 0; v < variables.size(); ++v) {
    if (variables.is_free(v)) {
      beta[v] = std::clamp(ahead[v], variables.floor(v), variables.ceiling(v));
    }
    missing[variables.group(v)] += variables.beta()[v] - beta[v];
    shares += beta[v] != ahead[v] ? algorithm.restorers_for_each_clipped : 0;
  }
  // Several variables restore each sum, so that none is thrown further than the clipped ones were.
  const PerGroup portion{std::abs(missing[0]) / shares, std::abs(missing[1]) / shares};
  for (const Index v : variables.free_variables()) {
    const int g = variables.group(v);
    const double step = std::clamp(missing[g], -portion[g], portion[g]);
    const bool has_room =
        variables.floor(v) < beta[v] + step && beta[v] + step < variables.ceiling(v);
    if (!has_room || beta[v] != ahead[v]) continue;
    missing[g] -= step;
    beta[v] += step;
  }
  return missing == PerGroup{} ? std::optional(std::move(beta)) : std::nullopt;
}

}  // namespace

bool Momentum::ends_sweep(const Variables& variables, Index moved, Index set_size) {
  moved_ += moved;
  if (moved_ < std::max(sweep_length_, 2 * set_size)) return false;
  moved_ = 0;
  sweep_length_ = std::ssize(variables.free_variables());
  if (sweep_length_ > set_size) return ++sweeps_ >= algorithm.plain_sweeps;
  *this = {};
  return false;
}

/// Returns to where the last sweep ended, and then waits twice as long as the last time.
void Momentum::take_back(Variables& variables) {
  for (Index v = 0; v < variables.size(); ++v) variables.set(v, beta_[v]);
  variables.residuals.values = residual_;  // their errors were no larger then
  beta_.clear();
  streak_ = 0;
  pause_ *= 2;
  sweeps_ = algorithm.plain_sweeps - pause_;
}

Move Momentum::extrapolate(Variables& variables) {
  if (streak_ > 0 && variables.gain_since(beta_, residual_) < 0) {
    take_back(variables);
    return {};
  }
  Values old_beta = std::exchange(beta_, variables.beta());
  const Values old_residual = std::exchange(residual_, variables.residuals.values);
  if (old_beta.empty()) return {};
  const double best = best_multiple(Move(old_beta, beta_), old_residual, variables);
  streak_ = best > (streak_ > 0 ? 0 : algorithm.crawling_multiple) ? streak_ + 1 : 0;
  if (streak_ == 0) return {};

  const double share = streak_ / (streak_ + 1);
  Values ahead = std::move(old_beta);
  for (Index v = 0; v < variables.size(); ++v) ahead[v] = beta_[v] + share * (beta_[v] - ahead[v]);
  const std::optional<Values> beta = feasible_near(ahead, variables);
  if (!beta) return {};
  note("momentum");
  for (Index v = 0; v < variables.size(); ++v) {
    variables.set(v, (*beta)[v]);
    variables.residuals.values[v] += share * (residual_[v] - old_residual[v]);
    variables.residuals.widen(v, infinity);  // going on compounds the errors of past sweeps
  }
  return {ahead, *beta};
}

}  // namespace pysvm
