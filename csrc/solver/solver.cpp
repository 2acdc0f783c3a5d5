#include "solver/solver.hpp"

#include "solver/decomposition.hpp"
#include "solver/interior_point.hpp"

namespace pysvm {
namespace {

/// Problems this small cost next to nothing, so they get float64 and their exact optimum. Then
/// textbook examples come out as in the textbook, whatever path the solver took.
constexpr Index tiny_problem = 128;

/// Efforts, in SMO steps. The first is far beyond what any solvable problem has been seen to need.
/// The second is for resolving a nu-SVC margin, which may well be zero.
double most_effort(Index variables) { return 4e6 + 2e4 * static_cast<double>(variables); }
double margin_effort(Index variables) { return 2e5 + 1e3 * static_cast<double>(variables); }

double margin(const Variables& variables) {
  const PerGroup levels = variables.levels();
  return (levels[1] - levels[0]) / 2;
}

double objective(const Problem& problem, const Variables& variables) {
  double sum = 0;
  for (Index v = 0; v < problem.size(); ++v) {
    const double beta = variables.beta()[v];
    sum += problem.epsilon * std::abs(beta) -
           beta * (problem.target[v] + variables.residuals.values[v]) / 2;
  }
  return sum;
}

/// Narrower bounds could leave any other sum out of reach.
bool can_be_capped(const Problem& problem) { return problem.sums[0] == 0; }

/// The problem with narrower bounds, if any variable could carry more rounding error than `noise`.
std::optional<Problem> capped(const Problem& problem, const ErrorModel& errors, double noise) {
  std::optional<Problem> narrowed;
  for (Index v = 0; v < problem.size() && can_be_capped(problem); ++v) {
    const double limit = errors.size_for_noise(v, noise);
    if (problem.upper[v] <= limit && problem.lower[v] >= -limit) continue;
    Problem& copy = narrowed ? *narrowed : narrowed.emplace(problem);
    copy.upper[v] = std::min(copy.upper[v], limit);
    copy.lower[v] = std::max(copy.lower[v], -limit);
  }
  return narrowed;
}

}  // namespace

void Iterate::scale(double factor) {
  for (double& value : beta) value *= factor;
  for (double& value : product.values) value *= factor;
  for (double& error : product.errors) error *= factor;
  was_scaled = factor != 1;
}

/// The state of one call to `solve`.
struct Solver::Run {
  const Problem& problem;
  const Options& options;
  Variables variables;
  double roundoff = 0;
  Effort effort{};
  bool restarted = false;
};

Solver::Solver(const KernelMatrix& matrix, Indices points, Index cache_bytes)
    : matrix_(&matrix),
      points_(std::move(points)),
      cache_bytes_(cache_bytes),
      errors_(matrix, points_) {}

template <class T>
Gram<T>& Solver::gram() {
  if (auto* held = std::get_if<Gram<T>>(&gram_)) return *held;
  return gram_.emplace<Gram<T>>(*matrix_, points_, cache_bytes_);
}

bool Solver::wants_float32(const Problem& problem, double tolerance) const {
  // Values that come from a table are no cheaper in float32, and checking them would cost more.
  return problem.size() > tiny_problem && !matrix_->points().is_tabulated() &&
         errors_.float32_suffices(problem, tolerance);
}

/// Sets the residuals, by going from a known product to the current beta.
template <class T>
void Solver::start(Run& run, Iterate known) {
  if (known.roundoff > roundoff<T>) known = Iterate(run.problem.size());
  BoundedSums& residuals = run.variables.residuals = std::move(known.product);
  for (Index v = 0; v < run.problem.size(); ++v) {
    residuals.values[v] = run.problem.target[v] - residuals.values[v];
    residuals.errors[v] += roundoff<double> * std::abs(residuals.values[v]);
  }
  if (known.was_scaled) {  // which rounded each variable and each product
    const std::vector<double>& factor = matrix_->factors<double>();
    double size = 0;
    for (Index v = 0; v < run.problem.size(); ++v)
      size += column_size<double>(known.beta[v], factor[points_[v]]);
    for (Index v = 0; v < run.problem.size(); ++v)
      residuals.errors[v] += roundoff<double> * size * factor[points_[v]];
  }
  Decomposition<T>::apply(Move(known.beta, run.variables.beta()), gram<T>(), residuals);
  run.roundoff = roundoff<T>;
}

/// Iterative refinement: minimise with kernel values of type T, correct the residuals in float64,
/// and repeat. Each repeat moves beta less, and so brings in less error.
template <class T>
Status Solver::refine(Run& run, double tolerance) {
  constexpr int attempts = 4;
  constexpr double noise_margin = 4;  // the noise is a likely size, not a bound
  // Aiming inside the tolerance leaves room for the correction, and more after each miss.
  constexpr double first_aim = 0.95;
  constexpr double tightening = 0.7;
  constexpr double least_aim = 0.1;          // a fit too noisy for this ends at the precision limit
  constexpr double negligible_share = 1e-5;  // so that the reported gap keeps five digits
  double aim = first_aim * tolerance;
  for (int attempt = 0; attempt < attempts; ++attempt, aim *= tightening) {
    const Status status = minimise_and_polish<T>(run, aim);
    if (!run.options.certify) return status;
    certify(run.problem, *matrix_, points_, negligible_share * tolerance, run.variables);
    if (status == Status::step_limit) return status;

    // Another float64 sum would round differently, and must find the gap within tolerance too.
    const double noise = errors_.float64_noise(run.variables);
    const double safe = std::max(tolerance - noise_margin * noise, least_aim * tolerance);
    if (run.variables.gap_bound() < safe &&
        (noise < tolerance || run.variables.clearance() > noise_margin * noise)) {
      return Status::converged;
    }
    aim = std::min(aim, safe);
    if (is_limit(status)) return status;
  }
  return Status::precision_limit;
}

void Solver::recompute(Iterate& iterate, IndexSpan chosen) const {
  if (chosen.empty()) return;
  const BoundedSums sums = matrix_->product<double>(take(points_, chosen), points_, iterate.beta);
  for (Index k = 0; k < std::ssize(chosen); ++k) {
    iterate.product.values[chosen[k]] = sums.values[k];
    iterate.product.errors[chosen[k]] = 0;
  }
}

template <class T>
Status Solver::minimise_and_polish(Run& run, double tolerance) {
  Status status = minimise<T>(run, tolerance);
  if (status == Status::converged && run.problem.size() <= tiny_problem) {
    DirectMethod<T>::polish(run.variables, gram<T>(), 1e-10 * run.problem.scale);
    status = minimise<T>(run, tolerance);
  }
  Decomposition<T>::apply(run.variables.drop_dust(), gram<T>(), run.variables.residuals);
  return status;
}

/// SMO gets nearly what the interior-point method would cost, and as much again if it is then
/// close. So easy problems are spared that method, and hard ones pay about twice.
template <class T>
Status Solver::minimise(Run& run, double tolerance) {
  constexpr double smo_share = 0.8;
  constexpr double close = 10;  // times the tolerance
  const auto smo = [&](double most_steps) {
    Options options = run.options;
    if (most_steps < static_cast<double>(options.most_steps)) {
      options.most_steps = static_cast<Index>(most_steps);
    }
    return Decomposition<T>(options, run.effort).minimise(run.variables, gram<T>(), tolerance);
  };
  const auto is_trial_over = [&](Status status) {
    return status == Status::step_limit && run.effort.steps < run.options.most_steps;
  };
  if (run.restarted) return smo(infinity);

  const auto size = static_cast<double>(run.problem.size());
  const double step_cycles = 500 + size * (1 + matrix_->points().space().dot_cycles) / 20;
  const double patience = smo_share * interior_point_cycles(*matrix_, run.problem) / step_cycles;
  Status status = smo(patience);
  if (is_trial_over(status) && run.variables.extremes().gap() < close * tolerance) {
    status = smo(2 * patience);
  }
  if (!is_trial_over(status)) return status;
  restart_from_interior<T>(run);
  return smo(infinity);
}

/// Goes on from the interior-point method's result, unless SMO has done better.
template <class T>
void Solver::restart_from_interior(Run& run) {
  run.restarted = true;
  const auto beta = interior_point_start(*matrix_, points_, run.problem, run.options.deadline);
  if (!beta) return;
  Variables other(run.problem, *beta, {run.problem.target, std::vector<double>(beta->size())});
  Decomposition<T>::apply(Move(std::vector<double>(beta->size()), *beta), gram<T>(),
                          other.residuals);
  if (objective(run.problem, other) < objective(run.problem, run.variables)) {
    run.variables = std::move(other);
  }
}

Status Solver::reach(Run& run, double tolerance) {
  if (run.roundoff > roundoff<double>) {
    if (wants_float32(run.problem, tolerance)) {
      const Status status = refine<float>(run, tolerance);
      if (status != Status::precision_limit) return status;
    }
    start<double>(run, Iterate(run.problem.size()));
  }
  return refine<double>(run, tolerance);
}

/// The margin is known only once the gap is well below it, so the tolerance tightens in stages.
Status Solver::reach_relative_to_margin(Run& run) {
  const double wanted = run.options.tolerance;
  for (double tolerance = wanted;;) {
    const Status status = reach(run, tolerance);
    const double gap = run.variables.extremes().gap();
    const double scale = std::min(1.0, margin(run.variables));
    if (is_limit(status)) {
      return status == Status::crawling && scale < gap ? Status::no_margin : status;
    }
    if ((scale + gap) * wanted < errors_.float64_noise(run.variables)) return Status::no_margin;
    if (gap < wanted * scale) return Status::converged;
    if (status != Status::converged || gap == 0) return scale > gap ? status : Status::no_margin;
    if (tolerance == wanted) {
      run.effort.limit = 4 * run.effort.total() + margin_effort(run.problem.size());
    }
    tolerance = std::min(gap, 0.9 * wanted * std::max(scale, gap));
  }
}

Solution Solver::solve(const Problem& problem, const Options& options, std::vector<double> guess,
                       Iterate known) {
  // Bounds beyond the reach of float64 are drawn in, so that an unbounded problem still ends.
  constexpr double utmost_noise = 1e-2;
  Solution first = solve_capped(problem, options, utmost_noise, std::move(guess), std::move(known));
  if (first.summary.status != Status::unbounded) return first;

  // Coefficients at that cap are mostly rounding error. A far lower one gives a usable model.
  constexpr double harmless_noise = 1e-8;
  Options rest = options;
  rest.most_steps -= first.summary.steps;
  Solution second = solve_capped(problem, rest, harmless_noise, std::vector<double>(problem.size()),
                                 Iterate(problem.size()));
  second.summary.steps += first.summary.steps;
  return second;
}

/// No variable may grow until its rounding error is more than `noise`, as a share of the scale.
Solution Solver::solve_capped(const Problem& problem, const Options& options, double noise,
                              std::vector<double> guess, Iterate known) {
  const Index n = problem.size();
  const std::optional<Problem> narrowed = capped(problem, errors_, noise * problem.scale);
  const Problem& posed = narrowed ? *narrowed : problem;

  make_feasible(posed, guess);
  Run run{posed, options, Variables(posed, std::move(guess), {})};
  run.effort.limit = most_effort(n);
  const double tolerance = options.tolerance * std::min(1.0, problem.scale);
  if (wants_float32(posed, tolerance)) {
    start<float>(run, std::move(known));
  } else {
    start<double>(run, std::move(known));
  }
  Status status = problem.scale_is_margin ? reach_relative_to_margin(run) : reach(run, tolerance);

  Solution solution{Iterate(0), run.variables.levels(), {}};
  const double scale = problem.scale_is_margin ? margin(run.variables) : problem.scale;
  double gap = run.variables.extremes().gap();
  if (narrowed) {
    Variables unbound(problem, run.variables.beta(), run.variables.residuals);
    if (options.certify) certify(problem, *matrix_, points_, 0, unbound);
    gap = unbound.extremes().gap();
    if (gap > run.variables.extremes().gap() && gap >= tolerance && !is_limit(status)) {
      status = Status::unbounded;
    }
  }
  if (status == Status::precision_limit || status == Status::crawling) {
    const double actual_noise = errors_.float64_noise(run.variables);
    gap = std::max({gap, tolerance, actual_noise});  // no smaller one can be known
    if (can_be_capped(problem) && actual_noise > noise * problem.scale) status = Status::unbounded;
  }
  solution.summary = {.status = status,
                      .gap = scale > 0 ? gap / std::min(1.0, scale) : infinity,
                      .objective = objective(problem, run.variables),
                      .steps = run.effort.steps};

  Iterate& end = solution.iterate;
  end.beta = run.variables.beta();
  end.product = std::move(run.variables.residuals);
  end.roundoff = run.roundoff;
  for (Index v = 0; v < n; ++v) {
    end.product.values[v] = problem.target[v] - end.product.values[v];
    end.product.errors[v] += roundoff<double> * std::abs(end.product.values[v]);
  }
  return solution;
}

}  // namespace pysvm
