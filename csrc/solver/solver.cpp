#include "solver/solver.hpp"

#include <utility>

#include "kernel/error_bound.hpp"
#include "solver/caps.hpp"
#include "solver/certificate.hpp"
#include "solver/interior_point.hpp"
#include "solver/low_rank.hpp"
#include "solver/referee.hpp"
#include "solver/salvage.hpp"
#include "solver/sample.hpp"

namespace pysvm {
namespace {

constexpr const Algorithm& algorithm = tuning.algorithm;

/// Variables are capped where their rounding error reaches this share of the problem's scale.
constexpr double utmost_noise = 1e-2;
/// Coefficients at that cap are mostly rounding error. This far lower one gives a usable model.
constexpr double harmless_noise = 1e-8;

double objective(const Problem& problem, const Variables& variables) {
  double sum = 0;
  for (Index v = 0; v < problem.size(); ++v) {
    const double beta = variables.beta()[v];
    sum += problem.epsilon * std::abs(beta) -
           beta * (problem.target[v] + variables.residuals.values[v]) / 2;
  }
  return sum;
}

/// Turns residuals into products, and products into residuals.
BoundedSums from_targets(const Problem& problem, BoundedSums sums) {
  for (Index v = 0; v < problem.size(); ++v) sums.update(v, problem.target[v] - sums.values[v]);
  return sums;
}

}  // namespace

/// The state of one solve.
struct Solver::Run {
  const Problem& problem;
  const Options& options;
  Variables variables;
  Effort& effort;
  Referee& referee;
  LowRank low_rank;
  bool tried_interior = false;
};

Solver::Solver(const KernelOperator& matrix, IndexSpan points, const SolverPlan& plan,
               Context& context)
    : matrix_(&matrix),
      points_(points),
      plan_(&plan),
      context_(&context),
      noise_(matrix, points),
      certifier_{matrix, points, context.team} {}

Solution Solver::solve(Problem& problem, const Options& options, Start start) {
  Solution first = solve_capped(problem, options, utmost_noise * problem.scale, std::move(start));
  if (first.summary.status != Status::unbounded) return first;

  first.iterate = {};
  Options rest = options;
  rest.most_steps -= first.summary.steps;
  Solution second = solve_capped(problem, rest, harmless_noise * problem.scale, {});
  second.summary.steps += first.summary.steps;
  return second;
}

/// The stages of a solve.
Solution Solver::solve_capped(Problem& problem, const Options& options, double most_noise,
                              Start start) {
  Caps caps(problem, noise_, most_noise);
  Effort effort;
  Referee referee(problem, options, *plan_, noise_, effort);
  if (start.guess.empty()) start = start_from_sample(problem, options, referee.precision(), effort);
  start.guess.resize(problem.size());
  make_feasible(problem, problem.sums, start.guess);
  Run run{problem, options, Variables(problem, std::move(start.guess)),
          effort,  referee, {*matrix_, points_, *plan_}};
  try {
    set_residuals(run, std::move(start.known));
    settle(run, std::move(start.doubtful));
    while (true) {
      Status status = descend(run);
      if (status == Status::converged) status = polish(run);
      tidy(run);
      if (options.certify) certify(run);
      if (const std::optional<Status> ending = referee.judge(run.variables, status)) {
        return report(run, *ending, caps, most_noise);
      }
      if (referee.precision() != descent_->precision()) set_residuals(run, {});
    }
  } catch (const OutOfTime&) {
    return salvage(run);
  }
}

/// It is empty unless a sample pays. A guess is a poor model, so a fit that may be cut off has
/// none.
Start Solver::start_from_sample(const Problem& problem, const Options& options, Precision precision,
                                Effort& effort) {
  if (problem.size() < plan_->least_sampled_variables || matrix_->neighbours() != nullptr ||
      options.most_steps != unlimited || context_->has_deadline()) {
    return {};
  }
  Sample sample(problem, points_);
  if (!sample.is_usable()) return {};
  descent_.reset();
  const Options rough{
      .tolerance = tuning.sampling.tolerance,
      .most_steps = tuning.sampling.steps_for_each_variable * sample.problem().size(),
      .certify = false};
  const Solution solved =
      Solver(*matrix_, sample.points(), *plan_, *context_).solve(sample.problem(), rough, {});
  effort.steps += solved.summary.steps;
  return sample.extend(solved.iterate.beta, solved.biases, *matrix_, precision,
                       plan_->most_copies / 2, context_->team);
}

void Solver::settle(Run& run, Indices doubtful) {
  if (doubtful.empty()) return;
  const double gap = tuning.sampling.doubtful_gap * std::min(1.0, run.problem.scale);
  descent_->minimise_part(run.variables, doubtful, std::max(run.referee.aim(), gap), run.options,
                          run.effort);
}

void Solver::renew_descent(Precision precision) {
  descent_.reset();
  descent_ = make_descent(precision, *matrix_, points_, *plan_, *context_);
}

/// Goes from a known product to the current beta.
void Solver::set_residuals(Run& run, Iterate known) {
  const Precision precision = run.referee.precision();
  if (!descent_ || descent_->precision() != precision) renew_descent(precision);
  if (known.product.size() == 0 || known.precision < precision) known = {};
  run.variables.residuals = {};
  run.variables.residuals = known.beta.empty()
                                ? BoundedSums(run.problem.target.first(run.problem.size()))
                                : from_targets(run.problem, std::move(known.product));
  const Move move(std::exchange(known.beta, {}), run.variables.beta());
  descent_->apply(move, run.variables.residuals);
}

/// SMO gets a trial, where the interior-point method could take over.
Status Solver::descend(Run& run) {
  const bool has_factor = matrix_->factor() != nullptr;
  while (!run.tried_interior) {
    const double effort = has_factor
                              ? plan_->smo_trial_steps(run.problem.size(), piece_count(run.problem))
                              : run.low_rank.due(run.referee.seeks_margin());
    std::optional<Status> status = descend_within(run, effort);
    if (!status &&
        run.variables.extremes().gap() < algorithm.close_tolerances * run.referee.aim()) {
      status = descend_within(run, 2 * effort);
    }
    if (status) return *status;
    if (has_factor) {
      restart_from_interior(run);
    } else {
      restart_from_low_rank(run);
    }
  }
  return descent_->minimise(run.variables, run.referee.aim(), run.options, run.effort);
}

/// Returns nothing if only this limit on the effort has stopped it.
std::optional<Status> Solver::descend_within(Run& run, double effort) {
  const double limit = std::exchange(run.effort.limit, std::min(run.effort.limit, effort));
  const Status status =
      descent_->minimise(run.variables, run.referee.aim(), run.options, run.effort);
  run.effort.limit = limit;
  if (status == Status::crawling && run.effort.total() < limit) return {};
  return status;
}

void Solver::restart_from_low_rank(Run& run) {
  if (plan_->factor_displaces_cache()) renew_descent(descent_->precision());
  auto factor = run.low_rank.try_factor(run.problem, run.referee.aim(), context_->team);
  if (!factor) return;
  const double reached = objective(run.problem, run.variables);
  std::optional<Values> beta =
      interior_point_start(*factor, index_range(0, run.problem.size()), run.problem,
                           plan_->on_factor(factor->width()), *context_);
  factor.reset();
  run.referee.expect_exact_start();
  restart(run, std::move(beta), reached);
}

void Solver::restart_from_interior(Run& run) {
  const double reached = objective(run.problem, run.variables);
  run.variables.residuals = {};  // the method needs their memory, and they are cheap to find again
  restart(run, interior_point_start(*matrix_->factor(), points_, run.problem, *plan_, *context_),
          reached);
}

/// Goes on from the interior-point method's result, unless SMO has `reached` a lower objective.
void Solver::restart(Run& run, std::optional<Values> beta, double reached) {
  run.tried_interior = true;
  if (beta) {
    Values earlier = run.variables.release();
    run.variables.assign(std::move(*beta));
    set_residuals(run, {});
    if (objective(run.problem, run.variables) < reached) return;
    run.variables.assign(std::move(earlier));
  }
  set_residuals(run, {});
}

Status Solver::polish(Run& run) {
  if (run.problem.size() > algorithm.tiny_problem) return Status::converged;
  descent_->polish(run.variables, algorithm.polished_gap * run.problem.scale);
  return run.variables.extremes().gap() < run.referee.aim() ? Status::converged : descend(run);
}

/// Undoes what rounding has done to the sums.
void Solver::tidy(Run& run) {
  descent_->apply(run.variables.drop_dust(), run.variables.residuals);
  descent_->apply(run.variables.restore_sums(run.referee.negligible() / noise_.typical_value()),
                  run.variables.residuals);
}

void Solver::certify(Run& run) const {
  const Referee& referee = run.referee;
  certifier_.certify(Recheck::float64, run.problem, referee.negligible(), run.variables);
  if (referee.is_in_doubt(run.variables)) {
    certifier_.certify(Recheck::precise, run.problem, referee.negligible(), run.variables);
  }
}

Solution Solver::report(Run& run, Status status, Caps& caps, double most_noise) const {
  const Problem& problem = run.problem;
  Variables& variables = run.variables;
  const PerGroup biases = variables.biases();
  const double tolerance = run.options.tolerance * std::min(1.0, problem.scale);
  const double scale = problem.scale_is_margin ? margin_between(variables.biases()) : problem.scale;
  const bool is_stuck = status == Status::precision_limit || status == Status::crawling;
  const double noise = is_stuck ? noise_.of_float64_gap(variables) : 0;

  double gap = variables.extremes().gap();
  if (caps.lift()) {  // the gap that counts is that of the problem as it was posed
    variables.assign(variables.release());
    if (run.options.certify) certifier_.certify(Recheck::float64, problem, 0, variables);
    const double capped_gap = std::exchange(gap, variables.extremes().gap());
    if (gap > capped_gap && gap >= tolerance && !is_limit(status)) status = Status::unbounded;
  }
  if (is_stuck && status != Status::unbounded) {
    gap = std::max({gap, tolerance, noise});  // no smaller one can be known
    if (can_be_capped(problem) && noise > most_noise) status = Status::unbounded;
  }
  const Summary summary{.status = status,
                        .gap = scale > 0 ? gap / std::min(1.0, scale) : infinity,
                        .objective = objective(problem, variables),
                        .steps = run.effort.steps};
  return {{variables.release(), from_targets(problem, std::move(variables.residuals)),
           descent_->precision()},
          biases,
          summary};
}

Solution Solver::salvage(Run& run) {
  descent_.reset();  // its cache may have unfinished rows
  const PerGroup biases =
      sampled_biases(run.problem, *matrix_, points_, plan_->float64.value_cycles, run.variables);
  return {{.beta = run.variables.release(), .product = {}},
          biases,
          Summary::unmeasured(run.effort.steps)};
}

Start Solver::scaled(Iterate iterate, double factor) const {
  if (factor != 1) {
    // Scaling rounds each variable, which is a tiny move that the product does not follow.
    const std::span<const float> factors = matrix_->error_factors(Precision::float64);
    for (double& value : iterate.beta) value *= factor;
    const double size =
        columns_size<double>(iterate.beta, factors, [&](Index v) { return points_[v]; });
    BoundedSums& product = iterate.product;
    for (Index v = 0; v < product.size(); ++v) {
      const double error = std::exchange(product.errors[v], 0.0F) * factor;
      product.update(v, product.values[v] * factor,
                     error + roundoff<double> * size * factors[points_[v]]);
    }
  }
  Values guess = iterate.beta;
  return {std::move(guess), std::move(iterate)};
}

void Solver::recheck(Iterate& iterate, IndexSpan chosen) const {
  certifier_.recompute(Recheck::float64, chosen, {}, iterate.beta, iterate.product);
  for (const Index v : chosen) iterate.product.values[v] *= -1;
}

}  // namespace pysvm
