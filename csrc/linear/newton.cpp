#include "linear/newton.hpp"

#include "linear/line_search.hpp"
#include "linear/newton_system.hpp"
#include "linear/stages.hpp"
#include "linear/vectors.hpp"

namespace pysvm::linear {
namespace {

class Newton {
 public:
  Newton(Iterate& iterate, Referee& referee)
      : iterate_(&iterate), referee_(&referee), system_(iterate), stages_(iterate, referee) {}

  void run() {
    for (;;) {
      iterate_->respond(stages_.smoothing());
      if (referee_->ends(*iterate_)) return;
      const double promise = find_step();
      const bool is_downhill = promise > 0 && promise < infinity;
      const double length = is_downhill ? take_step(promise) : 1;
      const double gain = is_downhill && length > 0 ? promise * std::max(1.0, length) : 0;
      referee_->count(1, gain);
      stages_.follow(length, gain);
    }
  }

 private:
  /// Returns twice the fall of the quadratic model.
  double find_step() {
    Values& downhill = iterate_->pull;
    add_multiple(-1, iterate_->v, downhill);
    step_ = downhill;
    system_.solve(stages_.stiffness(), step_);
    return dot(downhill, step_);
  }

  /// Returns its length.
  double take_step(double promise) {
    Iterate& iterate = *iterate_;
    iterate.design->project(step_, steps_, *iterate.team);
    const double along = dot(iterate.v, step_);
    const double squared = dot(step_, step_);
    const auto objective = [&](double length) {
      const Slope loss = iterate.along(steps_, length, stages_.smoothing());
      return Slope{0, loss.first + along + length * squared, loss.second + squared};
    };
    const double length = search_line(objective, -promise, objective(1));
    iterate.move(step_, steps_, length);
    return length;
  }

  Iterate* iterate_;
  Referee* referee_;
  NewtonSystem system_;
  Stages stages_;
  Values step_;
  Values steps_;  // of the scores
};

}  // namespace

void take_newton_steps(Iterate& iterate, Referee& referee) { Newton(iterate, referee).run(); }

}  // namespace pysvm::linear
