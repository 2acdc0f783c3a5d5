#include "svm/linear_fit.hpp"

#include <cmath>
#include <mutex>
#include <utility>

#include "linear/solver.hpp"
#include "svm/cut_off.hpp"
#include "svm/linear_problems.hpp"

namespace pysvm {
namespace {

class LinearTraining {
 public:
  LinearTraining(const Matrix& matrix, const LinearTask& task, const LinearRequest& request,
                 Context& context)
      : task_(task),
        request_(&request),
        context_(&context),
        problems_(task, request.setting),
        design_(matrix, task.weights, request.setting.constant, problems_.facts(),
                request.resources, context.team),
        features_(matrix.columns),
        outputs_(problems_.count() * design_.outputs()),
        model_{{},
               Values(outputs_),
               Vec<Sigmoid>(request.calibration ? outputs_ : 0),
               Vec<Summary>(problems_.count(), Summary::unmeasured())} {}

  LinearModel run() {
    context_->progress.problems = problems_.count();
    // Going on after max_time, the problems that it left out come first. Others keep their start.
    Indices order = index_range(0, problems_.count());
    if (request_->warm_start) {
      Indices started;
      std::erase_if(order, [&](Place problem) {
        const Values start = start_of(problem);
        store(problem, start);
        if (!start.empty()) started.push_back(problem);
        return !start.empty();
      });
      order.insert(order.end(), started.begin(), started.end());
    }
    const LinearPlan& plan = design_.plan();
    context_->team.run_until(cut_off(*context_), [&] {
      context_->team.for_each(
          problems_.count(), plan.cycles * real(problems_.count()),
          [&](Index turn) { fit(order[turn]); }, plan.at_once);
    });
    coefficients();
    return std::move(model_);
  }

 private:
  void fit(Index problem) {
    if (task_.outputs) {
      fit_output(problem, task_.outputs->targets_of(problem), task_.outputs->sides(problem));
    } else {
      solve(problems_, problem);
    }
    ++context_->progress.problems_done;
  }

  void fit_output(Index output, const Values& targets, const SideWeights& sides) {
    const LinearProblems posed = problems_.of_output(targets, sides);
    const std::optional<double> constant = posed.walkover();
    if (!constant) return solve(posed, output);
    store(output, Values(design_.order()));
    model_.intercepts[output] = *constant;
    model_.summaries[output] = {};
    if (request_->calibration) model_.sigmoids[output] = Sigmoid::certain();
  }

  void solve(const LinearProblems& posed, Index problem) {
    const linear::Goal goal = posed.goal(request_->options, design_.plan());
    linear::Solution solution{start_of(problem)};
    Summary& summary = model_.summaries[problem];
    const auto keep = [&] {
      store(problem, solution.v);
      summary = solution.summary;
      summary.objective *= posed.objective_scale();
    };
    try {
      linear::solve(design_, *posed.loss(problem, posed.weights(), goal.tolerance), goal, solution,
                    *context_);
    } catch (const OutOfTime&) {
      keep();
      throw;
    }
    keep();
    if (const std::optional<Calibration>& calibration = request_->calibration) {
      const Status own = std::exchange(summary.status, Status::time_limit);  // if it is cut off
      const Status folds = calibrate(posed, problem, solution.v, calibration->for_problem(problem));
      summary.status = own != Status::converged ? own : folds;
    }
  }

  /// The folds start from zero: the whole fit has seen their labels, and is within their tolerance.
  Status calibrate(const LinearProblems& posed, Index problem, const Values& whole,
                   const Calibration& calibration) {
    const Index outputs = design_.outputs();
    const ValueSpan counts = calibration.sample_weights;
    const Indices used = indices_where(design_.rows(), [&](Index row) { return counts[row] > 0; });
    CalibrationRows rows{outputs, {}, take(counts, used), Values(used.size() * outputs)};
    for (const Index row : used) {
      const auto label = static_cast<Place>(posed.targets()[row]);
      rows.labels.push_back(outputs > 1 ? label : label == posed.positive_class(problem) ? 0 : 1);
    }
    design_.project(used, 0, std::ssize(used), whole.data(), rows.decisions.data());

    linear::Goal rough = posed.goal(request_->options, design_.plan());
    rough.relative_aim = rough.tolerance = std::max(rough.tolerance, tuning.linear.fold_gap);
    const auto fit_fold = [&](IndexSpan places, Values& decisions) {
      const Indices held_out = take(used, places);
      Values weights(posed.weights().begin(), posed.weights().end());
      weights.resize(design_.rows(), 1.0);
      for (const Index row : held_out) weights[row] = 0;
      linear::Solution part;
      linear::solve(design_, *posed.loss(problem, weights, rough.tolerance), rough, part,
                    *context_);
      design_.project(held_out, 0, std::ssize(held_out), part.v.data(), decisions.data());
      return part.summary.status;
    };
    return fit_held_out_sigmoids(std::move(rows), calibration.seed, fit_fold,
                                 &model_.sigmoids[problem * outputs], context_->team);
  }

  /// The earlier model's coefficients, or nothing if they are all zero.
  Values start_of(Index problem) const {
    if (!request_->warm_start) return {};
    const auto& [coefficients, intercepts] = *request_->warm_start;
    const Index last = design_.width() - 1;
    Values v(design_.order());
    for (Index o = 0, output = problem; o < design_.outputs(); ++o, ++output) {
      for (Index j = 0; j < last; ++j) {
        v[design_.place(o, j)] = coefficients[output * features_ + design_.source_column(j)];
      }
      v[design_.place(o, last)] =
          design_.constant() > 0 ? intercepts[output] / design_.constant() : 0;
    }
    return design_.reach(v) > 0 ? v : Values();
  }

  /// Made at the first use, when they can have the memory that the solver has just left.
  Values& coefficients() {
    std::call_once(allocated_, [&] { model_.coefficients.resize(outputs_ * features_); });
    return model_.coefficients;
  }

  void store(Index problem, const Values& v) {
    const Index last = design_.width() - 1;
    Values& target = coefficients();
    const bool by_feature = design_.matrix().is_csr();
    for (Index o = 0, output = problem; o < design_.outputs() && !v.empty(); ++o, ++output) {
      for (Index j = 0; j < last; ++j) {
        const Index f = design_.source_column(j);
        target[by_feature ? f * outputs_ + output : output * features_ + f] =
            v[design_.place(o, j)];
      }
      model_.intercepts[output] = design_.constant() * v[design_.place(o, last)];
    }
  }

  LinearTask task_;
  const LinearRequest* request_;
  Context* context_;
  LinearProblems problems_;
  linear::Design design_;
  Index features_;
  Index outputs_;
  LinearModel model_;
  std::once_flag allocated_;
};

}  // namespace

LinearModel fit_linear(const Matrix& matrix, const LinearTask& task, const LinearRequest& request,
                       Context& context) {
  return LinearTraining(matrix, task, request, context).run();
}

}  // namespace pysvm
