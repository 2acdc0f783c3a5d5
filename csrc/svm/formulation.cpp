#include "svm/formulation.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace pysvm {
namespace {

using Values = std::span<const double>;

Problem with_variables(Index count, int groups) {
  return {.target = std::vector<double>(count),
          .lower = std::vector<double>(count),
          .upper = std::vector<double>(count),
          .group = std::vector<std::uint8_t>(count),
          .groups = groups};
}

/// C * weight, which is zero for a zero weight even if C is infinite.
double bound(double C, double weight) { return weight > 0 ? C * weight : 0; }

double total(Values weights) { return std::accumulate(weights.begin(), weights.end(), 0.0); }

/// beta = y alpha with 0 <= alpha <= C w, and t = y.
Problem c_svc(const Setting& setting, Values signs, Values weights) {
  Problem problem = with_variables(std::ssize(signs), 1);
  for (Index v = 0; v < problem.size(); ++v) {
    problem.target[v] = signs[v];
    problem.lower[v] = std::min(0.0, signs[v] * bound(setting.C, weights[v]));
    problem.upper[v] = std::max(0.0, signs[v] * bound(setting.C, weights[v]));
  }
  return problem;
}

/// beta = y alpha with 0 <= alpha <= w, t = 0, and each class's alpha summing to nu * sum(w) / 2.
Problem nu_svc(const Setting& setting, Values signs, Values weights) {
  Problem problem = c_svc({.C = 1}, signs, weights);
  PerGroup room{};
  for (Index v = 0; v < problem.size(); ++v) {
    problem.target[v] = 0;
    problem.group[v] = signs[v] > 0 ? 0 : 1;
    room[problem.group[v]] += weights[v];
  }
  // The caller has checked nu, but a calibration fold can be a little less balanced than the whole.
  const double share = std::min({setting.nu * (room[0] + room[1]) / 2, room[0], room[1]});
  problem.groups = 2;
  problem.sums = {share, -share};
  problem.scale_is_margin = true;
  return problem;
}

/// 0 <= beta <= w, t = 0, and beta sums to nu * sum(w).
Problem one_class(const Setting& setting, Values weights) {
  Problem problem = with_variables(std::ssize(weights), 1);
  std::copy(weights.begin(), weights.end(), problem.upper.begin());
  problem.sums[0] = setting.nu * total(weights);
  problem.scale = problem.sums[0];
  return problem;
}

/// |beta| <= C w, t = y, and the tube as the 1-norm term.
Problem epsilon_svr(const Setting& setting, Values targets, Values weights) {
  Problem problem = with_variables(std::ssize(targets), 1);
  for (Index v = 0; v < problem.size(); ++v) {
    problem.target[v] = targets[v];
    problem.upper[v] = bound(setting.C, weights[v]);
    problem.lower[v] = -problem.upper[v];
  }
  problem.epsilon = setting.epsilon;
  return problem;
}

/// A row's coefficient is a rising plus a falling variable. Each kind sums to C nu sum(w) / 2 in
/// size.
Problem nu_svr(const Setting& setting, Values targets, Values weights) {
  Problem problem = with_variables(2 * std::ssize(targets), 2);
  for (Index row = 0; row < std::ssize(targets); ++row) {
    problem.target[2 * row] = problem.target[2 * row + 1] = targets[row];
    problem.upper[2 * row] = bound(setting.C, weights[row]);
    problem.lower[2 * row + 1] = -problem.upper[2 * row];
    problem.group[2 * row + 1] = 1;
  }
  const double share = setting.C * setting.nu * total(weights) / 2;
  problem.sums = {share, -share};
  return problem;
}

/// Regression is measured from the median target, so that a large offset costs no precision.
template <class Pose>
PosedProblem regression(Pose pose_problem, const Setting& setting, Values targets, Values weights) {
  std::vector<double> used = take(
      targets, indices_where(std::ssize(targets), [&](Index row) { return weights[row] > 0; }));
  const auto middle = used.begin() + std::ssize(used) / 2;
  std::nth_element(used.begin(), middle, used.end());
  const auto [lowest, highest] = std::minmax_element(used.begin(), used.end());

  PosedProblem posed{pose_problem(setting, targets, weights), *middle};
  for (double& target : posed.problem.target) target -= posed.target_offset;
  posed.problem.scale = *highest > *lowest ? *highest - *lowest : 1;
  return posed;
}

PosedProblem pose_any(Formulation formulation, const Setting& setting, Values targets,
                      Values weights) {
  switch (formulation) {
    case Formulation::c_svc:
      return {c_svc(setting, targets, weights)};
    case Formulation::nu_svc:
      return {nu_svc(setting, targets, weights)};
    case Formulation::one_class:
      return {one_class(setting, weights)};
    case Formulation::epsilon_svr:
      return regression(epsilon_svr, setting, targets, weights);
    default:
      return regression(nu_svr, setting, targets, weights);
  }
}

}  // namespace

PosedProblem pose(Formulation formulation, const Setting& setting, Values targets, Values weights) {
  if (!(total(weights) > 0)) throw std::invalid_argument("no row has a positive weight");
  PosedProblem posed = pose_any(formulation, setting, targets, weights);
  if (!std::isfinite(posed.problem.sums[0]) || !std::isfinite(posed.problem.scale)) {
    throw std::overflow_error("C, the weights or the targets are too large");
  }
  return posed;
}

}  // namespace pysvm
