#include "linear/referee.hpp"

namespace pysvm::linear {
namespace {

/// A gain below this share of the objective is rounding error. After so many such iterations in a
/// row, with no fall of the gap, the fit is at the limit of float64.
constexpr double least_gain = 1e-14;
constexpr Index most_idle = 12;
/// A fit ends, whatever max_iter is, if its gap has not fallen by a hundredth in this many.
constexpr Index most_unimproved = 2000;
constexpr double least_fall = 0.99;
constexpr double same_objective = 1e-12;

}  // namespace

void Referee::count(Index iterations, double gain) {
  best_->summary.steps += iterations;
  note_steps(iterations);
  unimproved_ += iterations;
  idle_ = gain > least_gain * last_.objective ? 0 : idle_ + 1;
}

bool Referee::ends(Iterate& iterate, bool is_final) {
  context_->team.check_in();
  last_ = certify(iterate, goal_.penalty, goal_.tolerance);
  if (last_.gap < least_fall * least_gap_) {
    least_gap_ = last_.gap;
    idle_ = unimproved_ = 0;
  }
  Summary& summary = best_->summary;
  const double gap = last_.relative_gap();
  // Objectives that differ by rounding alone do not tell which point is better.
  const bool is_worse = gap < summary.gap
                            ? last_.objective > summary.objective * (1 + same_objective)
                            : last_.objective > summary.objective * (1 - same_objective);
  const bool is_best = gap <= goal_.tolerance || (summary.gap > goal_.tolerance && !is_worse);
  if (is_best) {
    summary.objective = last_.objective;
    summary.gap = gap;
  }
  context_->progress.gap = summary.gap;
  const std::optional<Status> ending = judge(is_final);
  if (is_best && ending) best_->v = std::move(iterate.v);
  if (is_best && !ending) best_->v = iterate.v;
  if (ending) summary.status = summary.gap <= goal_.tolerance ? Status::converged : *ending;
  return ending.has_value();
}

std::optional<Status> Referee::judge(bool is_final) const {
  // With a small C even zero can be within the tolerance, and it would be no model at all.
  const bool has_moved = iterations() > 0;
  const bool is_close =
      last_.relative_gap() <= goal_.tolerance && last_.gap <= aim(last_.objective);
  if (is_final && has_moved && is_close) return Status::converged;
  if (iterations() >= goal_.most_iterations) return Status::step_limit;
  if (has_moved && context_->is_late()) return Status::time_limit;
  if (idle_ >= most_idle) return Status::precision_limit;
  if (unimproved_ >= most_unimproved) return Status::crawling;
  return {};
}

}  // namespace pysvm::linear
