#include "linear/proximal_newton.hpp"

#include <cmath>

#include "linear/line_search.hpp"
#include "linear/quadratics.hpp"
#include "linear/stages.hpp"
#include "plan/tuning.hpp"

namespace pysvm::linear {
namespace {

constexpr const LinearTuning& settings = tuning.linear;

class ProximalNewton {
 public:
  ProximalNewton(Iterate& iterate, Referee& referee)
      : iterate_(&iterate),
        referee_(&referee),
        hessian_(iterate),
        stages_(iterate, referee),
        step_(iterate.v.size()) {}

  void run() {
    for (bool was_whole = true;;) {
      iterate_->respond(stages_.smoothing());
      if (referee_->ends(*iterate_, was_whole)) return;
      const Indices columns = working_set();
      const double promise = find_step(columns);
      const double length = promise > 0 ? find_length(columns, promise) : 1;
      iterate_->move(step_, steps_, length);
      referee_->count(1, length * promise);
      was_whole = length == 1;
      stages_.follow(length, length * promise);
      if (is_degenerate_) stages_.widen();
    }
  }

 private:
  Indices working_set() const {
    const Values& v = iterate_->v;
    const Values& pull = iterate_->pull;
    Indices columns = indices_where(std::ssize(v), [&](Index j) { return v[j] != 0; });
    Indices others = indices_where(std::ssize(v), [&](Index j) {
      return v[j] == 0 && std::abs(pull[j]) > settings.near_threshold;
    });
    const auto room =
        std::max(settings.least_columns,
                 static_cast<Index>(settings.new_column_share * real(std::ssize(columns))));
    if (std::ssize(others) > room) {
      std::nth_element(others.begin(), others.begin() + room, others.end(), [&](Place a, Place b) {
        return std::pair(std::abs(pull[a]), a) > std::pair(std::abs(pull[b]), b);
      });
      others.resize(room);
    }
    columns.insert(columns.end(), others.begin(), others.end());
    std::sort(columns.begin(), columns.end());
    return columns;
  }

  /// Returns the fall of the penalty and of the loss's tangent along the whole step.
  double find_step(const Indices& columns) {
    const Iterate& iterate = *iterate_;
    const Indices curved = iterate.loss->curved_rows(iterate.duals);
    const bool has_hessian = iterate.design->plan().factor_cycles < infinity;
    if (has_hessian) hessian_.update(curved);
    Values x = take(iterate.v, columns);
    const double stiffness = stages_.stiffness();
    const auto quadratic = has_hessian ? from_hessian(iterate, stiffness, hessian_, columns)
                                       : from_entries(iterate, stiffness, curved, columns);
    const LinearPlan& plan = iterate.design->plan();
    const LassoLimits limits{
        plan.largest_factor,
        settings.cheap_lasso_passes * real(iterate.design->rows()) * plan.pass_cycles,
        settings.enough_violation * referee_->goal().relative_aim};
    solve_lasso(*quadratic, x, limits, *iterate.team);
    is_degenerate_ = real(std::ssize(x) - std::count(x.begin(), x.end(), 0.0)) >
                     settings.degenerate_support * real(std::ssize(curved));

    std::fill(step_.begin(), step_.end(), 0.0);
    double promise = 0;
    for (Index k = 0; k < std::ssize(columns); ++k) {
      const Index j = columns[k];
      step_[j] = x[k] - iterate.v[j];
      promise += iterate.pull[j] * step_[j] + (std::abs(iterate.v[j]) - std::abs(x[k]));
    }
    iterate.design->project(step_, steps_, *iterate.team);
    return promise;
  }

  double find_length(const Indices& columns, double promise) const {
    const Values x = take(iterate_->v, columns);
    const Values step = take(step_, columns);
    const auto objective = [&](double length) {
      Slope sum = iterate_->along(steps_, length, stages_.smoothing());
      add_norm(x, step, length, sum);
      return sum;
    };
    // Near the end a step gains less than the objective's rounding error.
    const double allowed =
        objective(0).value * (1 + settings.value_noise) - settings.least_kept_promise * promise;
    const Slope whole = objective(1);
    return whole.value <= allowed ? 1 : std::min(1.0, search_line(objective, -promise, whole));
  }

  Iterate* iterate_;
  Referee* referee_;
  Hessian hessian_;
  Stages stages_;
  bool is_degenerate_ = false;  // the model's minimum had far more columns than rows
  Values step_;
  Values steps_;  // of the scores
};

}  // namespace

void take_proximal_steps(Iterate& iterate, Referee& referee) {
  ProximalNewton(iterate, referee).run();
}

}  // namespace pysvm::linear
