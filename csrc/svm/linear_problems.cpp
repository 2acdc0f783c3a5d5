#include "svm/linear_problems.hpp"

#include <cmath>

#include "linear/joint_loss.hpp"
#include "linear/tube_loss.hpp"
#include "plan/tuning.hpp"

namespace pysvm {
namespace {

double median(Values& values) {
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::nth_element(values.begin(), middle, values.end());
  return *middle;
}

}  // namespace

LinearProblems::LinearProblems(const LinearTask& task, const LinearSetting& setting)
    : task_(task), setting_(setting), classes_(std::ssize(task.class_weights)) {
  if (setting.is_joint) setting_.is_squared = setting_.is_l1 = false;
  if (outputs_each() == 1) return;
  for (Index row = 0; row < std::ssize(task.targets); ++row) {
    const double weight = task.weights.empty() ? 1 : task.weights[row];
    joint_weights_.push_back(weight * task.class_weights[static_cast<Index>(task.targets[row])]);
  }
}

LinearProblems LinearProblems::of_output(ValueSpan targets, const SideWeights& sides) const {
  return {{targets, task_.weights, ValueSpan(sides).first(classes_)}, setting_};
}

std::optional<double> LinearProblems::walkover() const {
  if (classes_ == 0) return {};
  std::array<bool, 2> has_weight{};
  for (Index row = 0; row < std::ssize(task_.targets); ++row) {
    if (task_.weights.empty() || task_.weights[row] > 0) {
      has_weight[task_.targets[row] > 0 ? 1 : 0] = true;
    }
  }
  if (has_weight[0] && has_weight[1]) return {};
  return has_weight[1] ? 1 : -1;
}

/// What a regression's objective would be at most, were it not for a few wild targets.
double LinearProblems::usual_objective() const {
  const Index rows = std::ssize(task_.targets);
  const Index count = std::min(rows, tuning.linear.sampled_targets);
  Values sample(count);
  for (Index k = 0; k < count; ++k) sample[k] = task_.targets[k * rows / count];
  const double centre = median(sample);
  for (double& target : sample) target = std::abs(target - centre);
  std::erase(sample, 0.0);  // most targets may be equal
  if (sample.empty()) return infinity;
  const double weight = task_.weights.empty() ? real(rows) : total(task_.weights);
  return setting_.cost * weight * tuning.linear.median_deviations * median(sample);
}

linear::Goal LinearProblems::goal(const Options& options, const LinearPlan& plan) const {
  linear::Goal goal{setting_.is_l1 ? linear::Penalty::l1 : linear::Penalty::l2, options.tolerance,
                    options.most_steps};
  if (plan.is_small && setting_.is_squared) {
    goal.relative_aim = std::min(goal.tolerance, tuning.linear.small_problem_gap);
  }
  if (classes_ == 0 && !setting_.is_squared) goal.absolute_aim = goal.tolerance * usual_objective();
  return goal;
}

std::unique_ptr<linear::Loss> LinearProblems::loss(Index problem, ValueSpan weights,
                                                   double tolerance) const {
  const double cushion =
      setting_.is_squared || classes_ == 0
          ? 0
          : std::min(tuning.linear.largest_cushion, tuning.linear.cushion_share * tolerance);
  if (outputs_each() > 1) {
    return std::make_unique<linear::JointLoss>(task_.targets, classes_, weights, setting_.cost,
                                               cushion);
  }
  // Jointly, two classes get opposite halves of the hinge loss's solution at twice the cost.
  const double cost = setting_.cost / objective_scale();
  linear::Tube tube{.targets = task_.targets.data(),
                    .weights = weights.empty() ? nullptr : weights.data(),
                    .is_around_target = classes_ == 0,
                    .positive = real(positive_class(problem)),
                    .margin = setting_.epsilon,
                    .positive_cost = cost,
                    .other_cost = cost,
                    .softness = setting_.is_squared ? 0.5 : 0};
  if (classes_ > 0) {
    tube.margin = 1;
    tube.positive_cost *= task_.class_weights[positive_class(problem)];
    tube.other_cost *= classes_ == 2 ? task_.class_weights[0] : 1;
  }
  return std::make_unique<linear::TubeLoss>(tube, cushion);
}

}  // namespace pysvm
