// Fits LinearSVC and LinearSVR: poses a problem for each class, for all of them, or for the
// targets.
#pragma once

#include <optional>

#include "linear/referee.hpp"
#include "svm/held_out.hpp"
#include "svm/outputs.hpp"

namespace pysvm {

struct LinearTask {
  ValueSpan targets;  ///< For a classifier, the numbers of the classes.
  ValueSpan weights;  ///< Empty if all are 1.
  /// One for each class, and none for regression. With more than two classes, each counts only in
  /// the problem that singles its class out, unless they are fitted jointly.
  ValueSpan class_weights;
  /// If it is set, it stands for the targets. Each output is then a problem of its own: a
  /// regression, or if there are two class weights, a classifier with its side weights for those.
  std::optional<Outputs> outputs{};
};

struct LinearSetting {
  double cost;
  double epsilon;
  double constant;  ///< The value of the column for the intercept, or zero for none.
  bool is_squared;
  bool is_l1;
  bool is_joint;  ///< Crammer and Singer's loss, with the L2 penalty.
};

/// A row for each output, and one intercept.
struct LinearOutputs {
  ValueSpan coefficients;
  ValueSpan intercepts;
};

struct LinearRequest {
  LinearSetting setting;
  Options options;
  Resources resources;
  std::optional<Calibration> calibration{};
  std::optional<LinearOutputs> warm_start{};
};

struct LinearModel {
  /// Output by output for dense rows, and feature by feature for sparse ones.
  Values coefficients;
  Values intercepts;
  Vec<Sigmoid> sigmoids;
  Vec<Summary> summaries;  ///< One for each problem.
};

/// Two classes have one output, which is positive for the second. So has regression.
inline Index linear_outputs(const LinearTask& task) {
  if (task.outputs) return task.outputs->size();
  return task.class_weights.size() > 2 ? std::ssize(task.class_weights) : 1;
}

LinearModel fit_linear(const Matrix& matrix, const LinearTask& task, const LinearRequest& request,
                       Context& context);

}  // namespace pysvm
