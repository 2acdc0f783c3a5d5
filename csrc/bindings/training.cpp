#include <pybind11/stl.h>

#include "bindings/arrays.hpp"
#include "bindings/register.hpp"
#include "bindings/unlocked.hpp"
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
    run_unlocked(threads, [&](Team& team) {
      statistics = measure(*matrix, team);
      finite = all_finite(*matrix, statistics);
    });
  }

  double compute_variance() const {
    double result = 0;
    run_unlocked(threads, [&](Team& team) { result = variance(*matrix, statistics, team); });
    return result;
  }
};

/// The limits on a call, in the units that users give them.
struct Limits {
  double tolerance;
  bool shrinking;
  Index most_steps;
  double seconds;
  double cache_megabytes;

  Options options(Progress& progress) const {
    Options options{.tolerance = tolerance, .shrinking = shrinking, .progress = &progress};
    if (most_steps >= 0) options.most_steps = most_steps;
    constexpr double forever = 1e9;
    if (seconds < forever) {
      options.deadline = Team::Clock::now() + std::chrono::duration_cast<Team::Clock::duration>(
                                                  std::chrono::duration<double>(seconds));
    }
    return options;
  }

  Index cache_bytes() const {
    return static_cast<Index>(std::min(cache_megabytes, 1e9) * megabyte);
  }
};

Task make_task(const Data& data, Formulation formulation, const Array<double>& targets,
               Index classes, const Kernel& kernel) {
  const Matrix& matrix = *data.matrix;
  require(data.finite, "The matrix is not finite.");
  require(targets.size() == matrix.rows, "There must be one target for each row.");
  require(is_classifier(formulation) ? classes >= 2 : classes == 1,
          "The number of classes is wrong.");
  require(
      kernel.kind != KernelKind::precomputed || (!matrix.is_csr() && matrix.rows == matrix.columns),
      "A precomputed kernel must be a square array.");
  for (const double target : view(targets)) {
    require(is_classifier(formulation) ? target >= 0 && target < static_cast<double>(classes)
                                       : std::isfinite(target),
            "A target is out of range.");
  }
  return {formulation, view(targets), classes};
}

template <class Records, class Field>
auto column(const Records& records, Field field) {
  std::vector<std::decay_t<std::invoke_result_t<Field, const typename Records::value_type&>>>
      values;
  values.reserve(records.size());
  for (const auto& record : records) values.push_back(std::invoke(field, record));
  return to_array(std::move(values));
}

int status_code(const Summary& summary) { return static_cast<int>(summary.status); }

py::dict to_dict(Model model) {
  Expansion& expansion = model.expansion;
  Indices counts(expansion.classes());
  for (Index c = 0; c < expansion.classes(); ++c) {
    counts[c] = expansion.class_starts[c + 1] - expansion.class_starts[c];
  }
  const Indices shape{coefficient_rows(expansion.classes()), expansion.size()};
  return py::dict("support"_a = to_array(std::move(expansion.support)),
                  "counts"_a = to_array(std::move(counts)),
                  "coefficients"_a = to_array(std::move(expansion.coefficients)).reshape(shape),
                  "intercepts"_a = to_array(std::move(model.intercepts)),
                  "slopes"_a = column(model.sigmoids, &Sigmoid::slope),
                  "offsets"_a = column(model.sigmoids, &Sigmoid::offset),
                  "statuses"_a = column(model.summaries, status_code),
                  "gaps"_a = column(model.summaries, &Summary::gap),
                  "objectives"_a = column(model.summaries, &Summary::objective),
                  "steps"_a = column(model.summaries, &Summary::steps));
}

using EarlierModel = std::tuple<Array<Index>, Array<Index>, Array<double>, double>;

py::dict train_model(const Data& data, Formulation formulation, const Array<double>& targets,
                     Index classes, const Array<double>& weights, const Kernel& kernel,
                     const Setting& setting, const Limits& limits,
                     const std::optional<std::pair<std::uint64_t, Array<double>>>& calibration,
                     const std::optional<EarlierModel>& earlier, const py::handle& on_progress) {
  const Task task = make_task(data, formulation, targets, classes, kernel);
  require(weights.size() == targets.size(), "There must be one weight for each row.");
  Progress progress;
  TrainingPlan plan{kernel, setting, limits.options(progress), limits.cache_bytes(), {}, {}};
  if (calibration) {
    require(calibration->second.size() == targets.size(), "There must be one weight for each row.");
    plan.calibration = {calibration->first, view(calibration->second)};
  }
  if (earlier) {
    const auto& [support, counts, coefficients, growth] = *earlier;
    require(counts.size() == classes, "The earlier model has other classes.");
    plan.warm_start = {make_expansion(support, counts, coefficients, data.matrix->rows), growth};
  }
  Training training;
  run_unlocked(
      data.threads,
      [&](Team& team) {
        training = train(*data.matrix, data.statistics, task, view(weights), plan, team);
      },
      &progress, on_progress);
  py::dict result = to_dict(std::move(training.model));
  result["kernel_values"] = training.kernel_values;
  return result;
}

py::dict search_grid(
    const Data& data, Formulation formulation, const Array<double>& targets, Index classes,
    const std::vector<std::tuple<Array<double>, Array<double>, Array<Index>>>& folds,
    std::vector<Kernel> kernels, std::vector<Setting> settings, const Limits& limits,
    bool keep_models, std::optional<std::uint64_t> calibration_seed,
    const py::handle& on_progress) {
  require(!kernels.empty() && !settings.empty() && !folds.empty(), "The grid is empty.");
  const Task task = make_task(data, formulation, targets, classes, kernels[0]);
  Progress progress;
  SearchPlan plan{std::move(kernels),       std::move(settings),  {},
                  limits.options(progress), limits.cache_bytes(), keep_models,
                  calibration_seed};
  for (const auto& [weights, sample_weights, test_rows] : folds) {
    require(weights.size() == targets.size() && sample_weights.size() == targets.size(),
            "There must be one weight for each row.");
    for (const Index row : view(test_rows)) {
      require(row >= 0 && row < targets.size(), "A test row is out of range.");
    }
    plan.folds.push_back({view(weights), view(sample_weights), to_vector(test_rows)});
  }
  std::vector<Trial> trials;
  run_unlocked(
      data.threads,
      [&](Team& team) { trials = search(*data.matrix, data.statistics, task, plan, team); },
      &progress, on_progress);

  py::list models;
  std::vector<double> predictions;
  for (Trial& trial : trials) {
    if (keep_models) models.append(to_dict(std::move(trial.model)));
    const std::vector<double> part = std::move(trial.predictions);
    predictions.insert(predictions.end(), part.begin(), part.end());
  }
  return py::dict(
      "predictions"_a = to_array(std::move(predictions)), "models"_a = models,
      "statuses"_a = column(trials, [](const Trial& trial) { return status_code(trial.worst); }),
      "gaps"_a = column(trials, [](const Trial& trial) { return trial.worst.gap; }),
      "seconds"_a = column(trials, &Trial::seconds));
}

}  // namespace

void register_training(py::module_& module) {
  py::enum_<Formulation>(module, "Formulation")
      .value("c_svc", Formulation::c_svc)
      .value("nu_svc", Formulation::nu_svc)
      .value("one_class", Formulation::one_class)
      .value("epsilon_svr", Formulation::epsilon_svr)
      .value("nu_svr", Formulation::nu_svr);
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
      .def("variance", &Data::compute_variance);
  module.def("train", &train_model);
  module.def("search", &search_grid);
}

}  // namespace pysvm::bindings
