#include "linear/newton.hpp"

#include <utility>

#include "linear/line_search.hpp"
#include "linear/newton_system.hpp"
#include "linear/vectors.hpp"
#include "plan/tuning.hpp"

namespace pysvm::linear {
namespace {

constexpr const LinearTuning& settings = tuning.linear;

class Newton {
 public:
  Newton(Iterate& iterate, Referee& referee)
      : iterate_(&iterate), referee_(&referee), system_(iterate) {}

  void run() {
    const bool has_kink = iterate_->loss->softness() == 0;
    if (has_kink) start_smoothing();
    for (;;) {
      iterate_->respond(smoothing_);
      if (referee_->ends(*iterate_)) return;
      const double gain = step();
      referee_->count(1, gain);
      if (has_kink && stage_is_over(gain)) narrow();
    }
  }

 private:
  /// The first width is the mean distance that the violating rows have to go.
  void start_smoothing() {
    note("smoothing");
    const LossSums sums = iterate_->measure();
    const double width = sums.violators > 0 ? sums.gap / sums.violators : 0;
    smoothing_.width = width > 0 ? width : 1;
    if (sums.mass > 0) anchor();
  }

  void anchor() {
    anchors_ = iterate_->duals;
    smoothing_.anchors = anchors_.data();
  }

  bool stage_is_over(double gain) const {
    const Certificate& last = referee_->certificate();
    return last.loss.gap > referee_->aim(last.objective) / 2 &&
           gain < settings.stage_share * last.loss.gap;
  }

  void narrow() {
    iterate_->respond(smoothing_);
    anchor();
    const double narrower = smoothing_.width / settings.narrowing;
    const double gap = referee_->certificate().loss.gap;
    const bool is_slow = gap > settings.quick_stage * std::exchange(stage_gap_, gap);
    if (is_slow && narrower > settings.least_width * iterate_->score_error) {
      smoothing_.width = narrower;
    }
  }

  /// Returns about twice what the step promised, or gained if that is more.
  double step() {
    Iterate& iterate = *iterate_;
    Values& downhill = iterate.pull;
    add_multiple(-1, iterate.v, downhill);
    step_ = downhill;
    system_.solve(1 / (iterate.loss->softness() + smoothing_.width), step_);
    const double promise = dot(downhill, step_);
    if (!(promise > 0 && promise < infinity)) return 0;

    iterate.design->project(step_, steps_, *iterate.team);
    const double along = dot(iterate.v, step_);
    const double squared = dot(step_, step_);
    const auto objective = [&](double length) {
      const Slope loss = iterate.along(steps_, length, smoothing_);
      return Slope{0, loss.first + along + length * squared, loss.second + squared};
    };
    const double length = search_line(objective, -promise, objective(1));
    iterate.move(step_, steps_, length);
    return length > 0 ? promise * std::max(1.0, length) : 0;
  }

  Iterate* iterate_;
  Referee* referee_;
  NewtonSystem system_;
  Smoothing smoothing_;
  double stage_gap_ = 0;  // the loss's share, at the end of the last stage
  Values anchors_;
  Values step_;
  Values steps_;  // of the scores
};

}  // namespace

void take_newton_steps(Iterate& iterate, Referee& referee) { Newton(iterate, referee).run(); }

}  // namespace pysvm::linear
