#include "solver/referee.hpp"

#include <utility>

namespace pysvm {
namespace {

/// An error this far below the tolerance leaves the reported gap five digits. It still counts.
constexpr double negligible_share = 1e-5;
/// Another float64 sum would round differently, and must find the gap within the tolerance too.
/// So the gap must be inside it by this many times their likely difference.
constexpr double noise_margin = 4;
/// A fit too noisy for this share of the tolerance ends at the precision limit.
constexpr double least_aim = 0.1;
constexpr int most_attempts = 4;
/// However tight the tolerance, a margin is first looked for at this gap.
constexpr double first_look = 1e-3;

/// Limits on the effort, in SMO steps. The first is far beyond what any solvable problem has been
/// seen to need. The second is for resolving a margin, which may well be zero.
double most_effort(Index variables) { return 4e6 + 2e4 * real(variables); }
double margin_effort(Index variables, double so_far) {
  return 4 * so_far + 2e5 + 1e3 * real(variables);
}

}  // namespace

Referee::Referee(const Problem& problem, const Options& options, const SolverPlan& plan,
                 const Noise& noise, Effort& effort)
    : problem_(&problem),
      options_(&options),
      plan_(&plan),
      noise_(&noise),
      effort_(&effort),
      errors_(noise.profile(problem)) {
  effort.limit = most_effort(problem.size());
  const double tolerance = options.tolerance * std::min(1.0, problem.scale);
  start_stage(problem.scale_is_margin ? std::max(tolerance, first_look) : tolerance);
}

double Referee::negligible() const { return negligible_share * tolerance_; }

void Referee::expect_exact_start() {
  precision_ = Precision::float64;
  if (!seeks_margin_) return;
  const double last_try = (1 + tuning.algorithm.effort_after_interior) * effort_->total();
  withheld_effort_ = std::max(0.0, effort_->limit - last_try);
  effort_->limit -= withheld_effort_;
}

void Referee::start_stage(double tolerance) {
  tolerance_ = tolerance;
  aim_ = tuning.algorithm.first_aim * tolerance;
  attempts_ = 0;
  if (precision_ == Precision::float32) {
    precision_ = plan_->precision_for(problem_->size(), errors_, tolerance, problem_->scale);
  }
}

std::optional<Status> Referee::judge(const Variables& variables, Status status) {
  const std::optional<Status> ending = judge_attempt(variables, status);
  if (!ending) return {};
  if (*ending == Status::precision_limit && precision_ == Precision::float32) {
    precision_ = Precision::float64;
    start_stage(tolerance_);
    return {};
  }
  return problem_->scale_is_margin ? judge_margin(variables, *ending) : ending;
}

double Referee::safe_gap(double noise) const {
  return std::max(tolerance_ - noise_margin * noise, least_aim * tolerance_);
}

bool Referee::seems_solved(const Variables& variables, double noise) const {
  return variables.extremes().gap() < safe_gap(noise) &&
         (noise < tolerance_ || variables.clearance() > noise_margin * noise);
}

bool Referee::is_in_doubt(const Variables& variables) const {
  // For a slight excess, another descent with a tighter aim is the cheaper cure.
  const double bound = variables.gap_bound();
  return bound >= tolerance_ && bound - variables.extremes().gap() > least_aim * tolerance_ &&
         seems_solved(variables, noise_->of_float64_gap(variables));
}

std::optional<Status> Referee::judge_attempt(const Variables& variables, Status status) {
  if (!options_->certify || status == Status::step_limit) return status;
  const double noise = noise_->of_float64_gap(variables);
  if (seems_solved(variables, noise) && variables.gap_bound() < tolerance_) {
    return Status::converged;
  }
  if (is_limit(status)) return status;
  if (++attempts_ == most_attempts) return Status::precision_limit;
  aim_ = std::min(aim_, safe_gap(noise)) * tuning.algorithm.tightening;
  return {};
}

std::optional<Status> Referee::judge_margin(const Variables& variables, Status status) {
  const double wanted = options_->tolerance;
  const double gap = options_->certify ? variables.gap_bound() : variables.extremes().gap();
  const double scale = std::min(1.0, margin_between(variables.biases()));
  if (scale > gap && withheld_effort_ > 0) {
    effort_->limit += std::exchange(withheld_effort_, 0);
    if (status == Status::crawling) return {};
  }
  if (is_limit(status)) {
    return status == Status::crawling && scale < gap ? Status::no_margin : status;
  }
  if (tolerance_ <= wanted && (scale + gap) * wanted < noise_->of_float64_gap(variables)) {
    return Status::no_margin;
  }
  if (gap < wanted * scale) return Status::converged;
  if (status != Status::converged || gap == 0) return scale > gap ? status : Status::no_margin;
  seeks_margin_ = scale < gap;
  if ((seeks_margin_ || tolerance_ <= wanted) && !std::exchange(is_rationed_, true)) {
    effort_->limit = margin_effort(problem_->size(), effort_->total());
  }
  start_stage(std::min(gap, tuning.algorithm.margin_aim * wanted * std::max(scale, gap)));
  return {};
}

}  // namespace pysvm
