#include <pybind11/stl.h>

#include "bindings/arrays.hpp"
#include "bindings/limits.hpp"
#include "bindings/outputs.hpp"
#include "bindings/register.hpp"
#include "bindings/unlocked.hpp"
#include "data/statistics.hpp"
#include "svm/search.hpp"
#include "svm/train.hpp"

namespace pysvm::bindings {
namespace {

using namespace pybind11::literals;

/// Training data with its statistics, which Python needs before it can choose gamma.
struct Data {
  HeldMatrix matrix;
  Index threads;
  Statistics statistics;
  bool finite = false;

  Data(const py::handle& source, Index thread_count) : matrix(source), threads(thread_count) {
    require(matrix->rows > 0 && matrix->columns > 0, "The matrix is empty.");
    run_unlocked(threads, [&](Context& context) {
      statistics = measure(*matrix, context.team);
      finite = all_finite(*matrix, statistics);
    });
  }

  double spread_for(const Kernel& kernel) const {
    double result = 0;
    run_unlocked(threads, [&](Context& context) {
      result = spread(*matrix, statistics, kernel.traits().inner, context.team);
    });
    return result;
  }
};

Task make_task(const Data& data, SvmType type, const Array<double>& targets, Index classes,
               const Kernel& kernel, const std::optional<Outputs>& outputs = {}) {
  const Matrix& matrix = *data.matrix;
  const bool classifies = formulation_of(type).traits().classifies;
  require(data.finite, "The matrix is not finite.");
  require(targets.size() == (outputs ? 0 : matrix.rows), "There must be one target for each row.");
  require(classifies && !outputs ? classes >= 2 : classes == 1, "The number of classes is wrong.");
  require(!kernel.traits().is_given || (!matrix.is_csr() && matrix.rows == matrix.columns),
          "A precomputed kernel must be a square array.");
  for (const double target : view(targets)) {
    require(
        classifies ? target >= 0 && target < static_cast<double>(classes) : std::isfinite(target),
        "A target is out of range.");
  }
  return {type, view(targets), classes, outputs};
}

std::int8_t status_code(Status status) { return static_cast<std::int8_t>(status); }

py::dict to_dict(Model model) {
  Expansion& expansion = model.expansion;
  Indices counts(expansion.classes());
  for (Index c = 0; c < expansion.classes(); ++c) {
    counts[c] = expansion.class_starts[c + 1] - expansion.class_starts[c];
  }
  const std::array shape{expansion.rows(), expansion.size()};
  return py::dict("support"_a = to_array(std::move(expansion.support)),
                  "counts"_a = to_array(std::move(counts)),
                  "coefficients"_a = to_array(std::move(expansion.coefficients)).reshape(shape),
                  "intercepts"_a = to_array(std::move(model.intercepts)),
                  "slopes"_a = to_array(std::move(model.slopes)),
                  "offsets"_a = to_array(std::move(model.offsets)),
                  "statuses"_a = column(model.statuses, status_code),
                  "gaps"_a = to_array(std::move(model.gaps)),
                  "objectives"_a = to_array(std::move(model.objectives)),
                  "steps"_a = to_array(std::move(model.steps)));
}

ValueSpan weights_of(const Array<double>& weights, const Data& data) {
  require(weights.size() == data.matrix->rows, "There must be one weight for each row.");
  return view(weights);
}

/// Its support, counts, coefficients and intercepts, and the new C over the old.
using EarlierModel = std::tuple<Array<Index>, Array<Index>, Array<double>, Array<double>, double>;

py::dict train_model(const Data& data, SvmType type, const Array<double>& targets, Index classes,
                     const OutputArrays& output_arrays, const Array<double>& weights,
                     const Kernel& kernel, const Setting& setting, const Limits& limits,
                     const std::optional<std::pair<std::uint64_t, Array<double>>>& calibration,
                     const std::optional<EarlierModel>& earlier, const py::handle& on_progress) {
  const auto deadline = limits.deadline();
  const HeldOutputs outputs(output_arrays, data.matrix->rows);
  const Task task = make_task(data, type, targets, classes, kernel, *outputs);
  const ValueSpan bounds = weights_of(weights, data);
  FitRequest request{kernel, setting, limits.options(),
                     limits.resources(data.matrix, data.threads)};
  if (calibration) {
    request.calibration = {calibration->first, weights_of(calibration->second, data)};
  }
  if (earlier) {
    const auto& [support, counts, coefficients, intercepts, growth] = *earlier;
    request.warm_start = {make_expansion(support, counts, coefficients, data.matrix->rows),
                          to_vector(intercepts), growth};
    const Index pairs = pair_count(classes, task.outputs ? task.outputs->size() : 1);
    require(counts.size() == classes && intercepts.size() == pairs &&
                request.warm_start->expansion.pairs() == pairs,
            "The earlier model has other classes.");
  }
  Model model;
  const auto work = [&](Context& context) {
    context.deadline = deadline;
    model = train(*data.matrix, data.statistics.nonzeros, task, bounds, request, context);
  };
  run_unlocked(data.threads, work, on_progress);
  return to_dict(std::move(model));
}

/// Its weights, its sample weights and its test rows.
using FoldArrays = std::tuple<Array<double>, Array<double>, Array<Index>>;

py::dict search_grid(const Data& data, SvmType type, const Array<double>& targets, Index classes,
                     const std::vector<FoldArrays>& folds, Vec<Kernel> kernels,
                     Vec<Setting> settings, const Limits& limits, bool keep_models,
                     std::optional<std::uint64_t> calibration_seed, const py::handle& on_progress) {
  require(!kernels.empty() && !settings.empty() && !folds.empty(), "The grid is empty.");
  for (const Kernel& kernel : kernels) {
    require(&kernel.function() == &kernels[0].function(), "The kernels must be of one kind.");
  }
  const Task task = make_task(data, type, targets, classes, kernels[0]);
  SearchRequest request{std::move(kernels),
                        std::move(settings),
                        {},
                        limits.options(),
                        limits.resources(data.matrix, data.threads),
                        keep_models,
                        calibration_seed};
  for (const auto& [weights, sample_weights, test_rows] : folds) {
    request.folds.push_back({weights_of(weights, data), weights_of(sample_weights, data),
                             to_places(test_rows, targets.size(), "A test row is out of range.")});
  }
  Vec<Trial> trials;
  const auto work = [&](Context& context) {
    trials = search(*data.matrix, data.statistics.nonzeros, task, request, context);
  };
  run_unlocked(data.threads, work, on_progress);

  py::list models;
  Values predictions;
  for (Trial& trial : trials) {
    if (keep_models) models.append(to_dict(std::move(trial.model)));
    const Values part = std::move(trial.predictions);
    predictions.insert(predictions.end(), part.begin(), part.end());
  }
  return py::dict("predictions"_a = to_array(std::move(predictions)), "models"_a = models,
                  "statuses"_a = column(
                      trials, [](const Trial& trial) { return status_code(trial.worst.status); }),
                  "gaps"_a = column(trials, [](const Trial& trial) { return trial.worst.gap; }),
                  "seconds"_a = column(trials, &Trial::seconds));
}

}  // namespace

void register_training(py::module_& module) {
  py::enum_<SvmType>(module, "Formulation")
      .value("c_svc", SvmType::c_svc)
      .value("nu_svc", SvmType::nu_svc)
      .value("one_class", SvmType::one_class)
      .value("epsilon_svr", SvmType::epsilon_svr)
      .value("nu_svr", SvmType::nu_svr);
  py::enum_<Status>(module, "Status")
      .value("converged", Status::converged)
      .value("step_limit", Status::step_limit)
      .value("time_limit", Status::time_limit)
      .value("precision_limit", Status::precision_limit)
      .value("unbounded", Status::unbounded)
      .value("no_margin", Status::no_margin)
      .value("crawling", Status::crawling);
  py::class_<Setting>(module, "Setting").def(py::init<double, double, double>());
  py::class_<Limits>(module, "Limits").def(py::init<double, bool, Index, double, double>());
  py::class_<Data>(module, "Data")
      .def(py::init<const py::handle&, Index>())
      .def_readonly("finite", &Data::finite)
      .def("spread", &Data::spread_for);
  module.def("train", &train_model);
  module.def("search", &search_grid);
}

}  // namespace pysvm::bindings
