// The losses and the goals of a linear fit's problems.
#pragma once

#include "svm/linear_fit.hpp"

namespace pysvm {

class LinearProblems {
 public:
  /// Borrows the task's arrays.
  LinearProblems(const LinearTask& task, const LinearSetting& setting);

  Index count() const { return linear_outputs(task_) / outputs_each(); }
  Index outputs_each() const { return setting_.is_joint && classes_ > 2 ? classes_ : 1; }
  LossFacts facts() const { return {outputs_each(), !setting_.is_squared}; }
  ValueSpan targets() const { return task_.targets; }

  /// The problem of one of the task's outputs, whose targets and weights it borrows.
  LinearProblems of_output(ValueSpan targets, const SideWeights& sides) const;

  /// If a label is on all the rows that have weight, or on none, this constant is its model.
  std::optional<double> walkover() const;

  /// The class that a problem singles out.
  Index positive_class(Index problem) const { return classes_ == 2 ? 1 : problem; }
  /// The rows' weights, with any class weights that hold in all problems. Empty if all are 1.
  ValueSpan weights() const { return joint_weights_.empty() ? task_.weights : joint_weights_; }
  /// The objective that the user asked for, over the one that is solved.
  double objective_scale() const { return setting_.is_joint && classes_ == 2 ? 0.5 : 1; }

  linear::Goal goal(const Options& options, const LinearPlan& plan) const;
  /// Borrows the weights.
  std::unique_ptr<linear::Loss> loss(Index problem, ValueSpan weights, double tolerance) const;

 private:
  double usual_objective() const;

  LinearTask task_;
  LinearSetting setting_;
  Index classes_;
  Values joint_weights_;
};

}  // namespace pysvm
