#include "linear/stages.hpp"

#include <utility>

#include "plan/tuning.hpp"

namespace pysvm::linear {
namespace {

constexpr const LinearTuning& settings = tuning.linear;

}  // namespace

Stages::Stages(Iterate& iterate, const Referee& referee) : iterate_(&iterate), referee_(&referee) {
  if (iterate.loss->softness() > 0) return;
  note("smoothing");
  // The first width is the mean distance that the violating rows have to go.
  const LossSums sums = iterate.measure();
  const double distance = sums.violators > 0 ? sums.gap / sums.violators : 0;
  width_ = distance > 0 ? distance : 1;
  if (sums.mass > 0) anchors_ = iterate.duals;
}

void Stages::follow(double length, double gain) {
  const Certificate& last = referee_->certificate();
  const bool is_solved =
      (length >= settings.trusted_length || gain < settings.spent_stage * last.loss.gap) && gain < settings.stage_share * last.loss.gap;
  ++steps_;
  short_steps_ = length < settings.short_length ? short_steps_ + 1 : 0;
  if (width_ > 0 && is_solved && last.loss.gap > referee_->aim(last.objective) / 2) {
    start_next();
  } else if (short_steps_ == settings.most_short_steps) {
    widen();
  }
}

void Stages::widen() {
  if (widenings_++ >= settings.most_widenings) return;
  note("widening");
  width_ = settings.widening / stiffness();
  short_steps_ = 0;
}

void Stages::start_next() {
  iterate_->respond(smoothing());
  anchors_ = iterate_->duals;
  const double gap = referee_->certificate().loss.gap;
  const bool is_slow = gap > settings.quick_stage * std::exchange(last_gap_, gap);
  const bool was_easy = std::exchange(steps_, 0) <= settings.easy_stage_steps;
  const double narrower = width_ / settings.narrowing;
  if (is_slow && was_easy && narrower > settings.least_width * iterate_->score_error)
    width_ = narrower;
  if (width_ < iterate_->loss->softness()) {
    width_ = 0;
    anchors_.clear();
  }
}

}  // namespace pysvm::linear
