#include <pybind11/stl.h>

#include "bindings/limits.hpp"
#include "bindings/outputs.hpp"
#include "bindings/register.hpp"
#include "bindings/unlocked.hpp"
#include "svm/linear_fit.hpp"

namespace pysvm::bindings {
namespace {

using namespace pybind11::literals;
using ArrayPair = std::pair<Array<double>, Array<double>>;

LinearTask checked_task(const Matrix& matrix, const Array<double>& targets,
                        const Array<double>& weights, const Array<double>& class_weights,
                        const std::optional<Outputs>& outputs) {
  const Index classes = class_weights.size();
  require(matrix.rows > 0 && matrix.columns > 0, "The matrix is empty.");
  require(classes != 1 && (!outputs || classes <= 2), "The number of classes is wrong.");
  require(targets.size() == (outputs ? 0 : matrix.rows), "There must be one target for each row.");
  require(weights.size() == 0 || weights.size() == matrix.rows,
          "There must be one weight for each row.");
  for (const double target : view(targets)) {
    require(classes > 0 ? target >= 0 && target < real(classes) : std::isfinite(target),
            "A target is out of range.");
  }
  return {view(targets), view(weights), view(class_weights), outputs};
}

py::dict train_linear(const py::handle& source, const Array<double>& targets,
                      const Array<double>& weights, const Array<double>& class_weights,
                      const OutputArrays& output_arrays, const LinearSetting& setting,
                      const Limits& limits, Index threads,
                      const std::optional<std::pair<std::uint64_t, Array<double>>>& calibration,
                      const std::optional<ArrayPair>& earlier, const py::handle& on_progress) {
  const auto deadline = limits.deadline();
  const HeldMatrix matrix(source);
  const HeldOutputs held(output_arrays, matrix->rows);
  const LinearTask task = checked_task(*matrix, targets, weights, class_weights, *held);
  const Index outputs = linear_outputs(task);
  LinearRequest request{setting, limits.options(), limits.resources(matrix, threads)};
  if (calibration) {
    require(calibration->second.size() == matrix->rows, "There must be one weight for each row.");
    request.calibration = {calibration->first, view(calibration->second)};
  }
  if (earlier) {
    require(earlier->first.size() == outputs * matrix->columns && earlier->second.size() == outputs,
            "The earlier model has another shape.");
    request.warm_start = {view(earlier->first), view(earlier->second)};
  }
  LinearModel model;
  const auto work = [&](Context& context) {
    context.deadline = deadline;
    model = fit_linear(*matrix, task, request, context);
  };
  run_unlocked(threads, work, on_progress);

  py::array coefficients = to_array(std::move(model.coefficients));
  return py::dict(
      "coefficients"_a = matrix->is_csr()
                             ? coefficients.reshape({matrix->columns, outputs}).attr("T")
                             : py::object(coefficients.reshape({outputs, matrix->columns})),
      "intercepts"_a = to_array(std::move(model.intercepts)),
      "slopes"_a = column(model.sigmoids, &Sigmoid::slope),
      "offsets"_a = column(model.sigmoids, &Sigmoid::offset),
      "statuses"_a =
          column(model.summaries,
                 [](const Summary& summary) { return static_cast<std::int8_t>(summary.status); }),
      "gaps"_a = column(model.summaries, &Summary::gap),
      "objectives"_a = column(model.summaries, &Summary::objective),
      "steps"_a = column(model.summaries, &Summary::steps));
}

}  // namespace

void register_linear_training(py::module_& module) {
  py::class_<LinearSetting>(module, "LinearSetting")
      .def(py::init<double, double, double, bool, bool, bool>());
  module.def("train_linear", &train_linear);
}

}  // namespace pysvm::bindings
