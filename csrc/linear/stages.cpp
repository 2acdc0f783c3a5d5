#include "linear/stages.hpp"

#include <utility>

#include "plan/tuning.hpp"

namespace pysvm::linear {
namespace {

constexpr const LinearTuning& settings = tuning.linear;

}  // namespace

Stages::Stages(Iterate& iterate, const Referee& referee) : iterate_(&iterate), referee_(&referee) {
  if (!has_kink()) return;
  note("smoothing");
  // The first width is the mean distance that the violating rows have to go.
  const LossSums sums = iterate.measure();
  const double distance = sums.violators > 0 ? sums.gap / sums.violators : 0;
  width_ = distance > 0 ? distance : 1;
  if (sums.mass > 0) anchors_ = iterate.duals;
}

bool Stages::is_solved(double length, double gain) const {
  const Certificate& last = referee_->certificate();
  const double penalty = last.objective - last.loss.loss;
  const double left =
      has_kink() ? last.loss.gap : std::min(last.loss.gap, settings.stage_penalty_share * penalty);
  const bool is_trusted = length >= settings.trusted_length || gain < settings.spent_stage * left;
  return is_trusted && gain <= settings.stage_share * left;
}

void Stages::follow(double length, double gain) {
  const Certificate& last = referee_->certificate();
  ++steps_;
  const bool is_noise = gain < settings.value_noise * last.objective;
  short_steps_ = length < settings.short_length && !is_noise ? short_steps_ + 1 : 0;
  if (width_ > 0 && is_solved(length, gain) && last.loss.gap > referee_->aim(last.objective) / 2) {
    has_kink() ? anchor_afresh() : stiffen();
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

void Stages::stiffen() {
  width_ /= settings.narrowing;
  if (width_ < iterate_->loss->softness()) width_ = 0;
}

void Stages::anchor_afresh() {
  iterate_->respond(smoothing());
  anchors_ = iterate_->duals;
  const double gap = referee_->certificate().loss.gap;
  const bool is_slow = gap > settings.quick_stage * std::exchange(last_gap_, gap);
  const bool was_easy = std::exchange(steps_, 0) <= settings.easy_stage_steps;
  const double narrower = width_ / settings.narrowing;
  if (is_slow && was_easy && narrower > settings.least_width * iterate_->score_error) {
    width_ = narrower;
  }
}

}  // namespace pysvm::linear
