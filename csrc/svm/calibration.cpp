#include "svm/calibration.hpp"

namespace pysvm {
namespace {

/// The sigmoid averages over many decision values, whose sampling noise is far larger than this.
constexpr double fold_tolerance = 0.03;

/// With a small C the decision values are small, and the tolerance must be small beside them.
Options for_folds(Options options, ValueSpan decisions, double intercept) {
  double largest = 0;
  for (const double decision : decisions) {
    largest = std::max(largest, std::abs(decision - intercept));
  }
  options.certify = false;
  options.tolerance = std::max(options.tolerance, fold_tolerance * std::min(1.0, largest));
  return options;
}

}  // namespace

Calibrated calibrate(BinaryTrainer& trainer, const BinaryFit& whole, const Setting& setting,
                     const Examples& examples, const Options& options,
                     const Calibration& calibration, Team& team) {
  if (!whole.has_decisions()) return {{}, Status::time_limit};
  const Indices used =
      indices_where(examples.size(), [&](Index k) { return examples.weight(k) > 0; });
  CalibrationRows rows;
  for (const Index k : used) {
    rows.decisions.push_back(whole.decision(k));
    rows.labels.push_back(examples.is_positive(k) ? 0 : 1);
    rows.weights.push_back(calibration.sample_weights[examples.rows[k]]);
  }
  const Options rough = for_folds(options, rows.decisions, whole.intercept);
  const auto fit_fold = [&](IndexSpan held_out, Values& decisions) {
    Vec<std::uint8_t> marks(examples.size());
    for (const Index k : held_out) marks[used[k]] = 1;
    Examples kept = examples;
    kept.held_out = marks;
    const BinaryFit part = trainer.refit(whole.iterate, 1, setting, kept, rough);
    for (Index k = 0; k < std::ssize(held_out) && part.has_decisions(); ++k) {
      decisions[k] = part.decision(used[held_out[k]]);
    }
    return part.summary.status;
  };
  Calibrated result;
  result.status =
      fit_held_out_sigmoids(std::move(rows), calibration.seed, fit_fold, &result.sigmoid, team);
  return result;
}

}  // namespace pysvm
