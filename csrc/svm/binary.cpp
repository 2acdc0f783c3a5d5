#include "svm/binary.hpp"

#include <stdexcept>

namespace pysvm {
namespace {

Indices repeated(IndexSpan rows, Index times) {
  Indices points;
  points.reserve(rows.size() * times);
  for (const Index row : rows) points.insert(points.end(), times, row);
  return points;
}

/// By how much to scale a solution when C has grown by `growth`. Variables at a bound tend to stay
/// there, and so to grow with C. Free ones tend to keep their size. Growing a free one wrongly does
/// less harm.
double scale_for_new_bounds(const Problem& problem, std::span<const double> beta, double growth) {
  if (growth == 1 || !(growth > 0 && growth < infinity)) return 1;
  Index bounded = 0;
  Index support = 0;
  for (Index v = 0; v < problem.size(); ++v) {
    const double bound = problem.largest_size(v);
    if (beta[v] == 0) continue;
    ++support;
    bounded += std::abs(beta[v]) * std::max(growth, 1.0) >= bound * (1 - 1e-9) ? 1 : 0;
  }
  return 3 * bounded > support ? growth : 1;
}

/// Undoes the division by the margin, as far as the bounds allow.
double scale_for_margin(const Problem& problem, std::span<const double> beta) {
  double mass = 0;
  double fullest = 0;
  for (Index v = 0; v < problem.size(); ++v) {
    const double bound = problem.largest_size(v);
    mass += std::abs(beta[v]);
    if (bound > 0) fullest = std::max(fullest, std::abs(beta[v]) / bound);
  }
  return fullest > 0 ? std::min(2 * problem.sums[0] / mass, 1 / fullest) : 1;
}

bool has_cancelling_pair(std::span<const double> beta) {
  for (Index v = 0; v < std::ssize(beta); v += 2) {
    if (beta[v] != 0 && beta[v + 1] != 0) return true;
  }
  return false;
}

/// In nu-SVR, a row's two variables cancel only if the tube has no width. The model shows just
/// their sum, which has lost digits. So this merges them, and finishes without the limit on their
/// sizes, which does not bind.
Solution without_tube(Solver& solver, Problem problem, Options options, const Solution& first) {
  problem.groups = 1;
  problem.sums = {};
  std::fill(problem.group.begin(), problem.group.end(), 0);
  std::vector<double> merged = first.iterate.beta;
  for (Index v = 0; v < problem.size(); v += 2) {
    merged[v] = merged[v + 1] = merged[v] + merged[v + 1];  // clipping leaves it with one of them
  }
  options.most_steps -= first.summary.steps;
  Solution solution = solver.solve(problem, options, std::move(merged), Iterate(problem.size()));
  solution.summary.steps += first.summary.steps;
  return solution;
}

}  // namespace

double BinaryFit::coefficient(Index position) const {
  const auto first = iterate.beta.begin() + position * variables_per_row;
  return std::accumulate(first, first + variables_per_row, 0.0) / divisor;
}

double BinaryFit::decision(Index position) const {
  return iterate.product.values[position * variables_per_row] / divisor + intercept;
}

BinaryTrainer::BinaryTrainer(const KernelMatrix& matrix, Formulation formulation, IndexSpan rows,
                             std::vector<double> targets, Index cache_bytes)
    : formulation_(formulation),
      targets_(std::move(targets)),
      variables_(std::ssize(rows) * variables_per_row(formulation)),
      solver_(matrix, repeated(rows, variables_per_row(formulation)), cache_bytes) {
  if (formulation == Formulation::nu_svc && matrix.kernel().is_constant()) {
    throw std::overflow_error("the kernel is constant, so the classes have no margin");
  }
}

void BinaryTrainer::settle_signs(BinaryFit& fit, IndexSpan positions) const {
  Indices unsure;
  for (const Index position : positions) {
    const double error = fit.iterate.product.errors[position] / std::abs(fit.divisor);
    if (!(std::abs(fit.decision(position)) > error)) unsure.push_back(position);
  }
  solver_.recompute(fit.iterate, unsure);
}

BinaryFit BinaryTrainer::fit(const Setting& setting, std::span<const double> weights,
                             const Options& options) {
  return solve(pose(formulation_, setting, targets_, weights), options,
               std::vector<double>(variables_), Iterate(variables_));
}

BinaryFit BinaryTrainer::refit(const BinaryFit& earlier, double growth, const Setting& setting,
                               std::span<const double> weights, const Options& options) {
  const PosedProblem posed = pose(formulation_, setting, targets_, weights);
  Iterate known = earlier.iterate;
  known.scale(scale_for_new_bounds(posed.problem, known.beta, growth));
  std::vector<double> guess = known.beta;
  return solve(posed, options, std::move(guess), std::move(known));
}

BinaryFit BinaryTrainer::resume(std::span<const double> coefficients, double growth,
                                const Setting& setting, std::span<const double> weights,
                                const Options& options) {
  const PosedProblem posed = pose(formulation_, setting, targets_, weights);
  // Where a row has two variables, clipping leaves the coefficient with the one that can hold it.
  std::vector<double> guess(variables_);
  for (Index v = 0; v < variables_; ++v) {
    const double coefficient = coefficients[v / variables_per_row(formulation_)];
    guess[v] = std::isfinite(coefficient) ? coefficient : 0;
  }
  const double factor = posed.problem.scale_is_margin
                            ? scale_for_margin(posed.problem, guess)
                            : scale_for_new_bounds(posed.problem, guess, growth);
  for (double& value : guess) value *= factor;
  return solve(posed, options, std::move(guess), Iterate(variables_));
}

BinaryFit BinaryTrainer::solve(const PosedProblem& posed, const Options& options,
                               std::vector<double> guess, Iterate known) {
  Options strict = options;
  // One-class scores are sums of kernel values, so they are as small as those are.
  if (formulation_ == Formulation::one_class) {
    strict.tolerance *= std::min(1.0, solver_.typical_value());
  }
  Solution solution = solver_.solve(posed.problem, strict, std::move(guess), std::move(known));
  const bool lost_tube = formulation_ == Formulation::nu_svr &&
                         !is_limit(solution.summary.status) &&
                         has_cancelling_pair(solution.iterate.beta);
  if (lost_tube) solution = without_tube(solver_, posed.problem, strict, solution);

  const auto [first, second] = solution.levels;
  const double level = posed.problem.groups == 2 && !lost_tube ? first / 2 + second / 2 : first;
  double divisor = 1;
  if (posed.problem.scale_is_margin) {
    // Under an indefinite kernel the classes can end on each other's sides. The margin and
    // beta' K beta are then negative, and the division turns the model round.
    divisor = (second - first) / 2;
    if (solution.summary.objective >= 0) divisor = std::abs(divisor);
    if (divisor == 0) divisor = 1;
  }
  const double intercept = level / divisor + posed.target_offset;
  if (!std::isfinite(intercept) || !std::isfinite(solution.summary.objective)) {
    throw std::overflow_error("the objective overflows");
  }
  return {std::move(solution.iterate), variables_per_row(formulation_), divisor, intercept,
          solution.summary};
}

}  // namespace pysvm
