#include "svm/calibration.hpp"

#include "svm/folds.hpp"

namespace pysvm {
namespace {

constexpr Index most_folds = 5;
/// The sigmoid averages over many decision values, whose sampling noise is far larger than this.
constexpr double fold_tolerance = 0.03;
/// A few held-out values can show no trend, or the wrong one, by chance. The probabilities must
/// keep the model's order all the same, so the log-odds rise by at least this across its rows.
constexpr double least_rise = 0.25;
/// Decision values that differ by less than this differ by rounding error.
constexpr double least_spread = 1e-12;

double spread(ValueSpan values) {
  const auto [lowest, highest] = std::minmax_element(values.begin(), values.end());
  return *highest - *lowest;
}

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
  LabelledDecisions rows;
  Index class_sizes[2] = {};
  for (const Index k : used) {
    rows.decisions.push_back(whole.decision(k));
    rows.sides.push_back(examples.is_positive(k) ? 0 : 1);
    rows.weights.push_back(calibration.sample_weights[examples.rows[k]]);
    ++class_sizes[rows.sides.back()];
  }
  const double fitted_spread = spread(rows.decisions);
  const Options rough = for_folds(options, rows.decisions, whole.intercept);
  const Index folds = std::min(most_folds, std::max(class_sizes[0], class_sizes[1]));
  const Indices fold_of = stratified_folds(rows.sides, folds, calibration.seed);

  // Rows that cannot be held out keep the whole fit's values, though those have seen the labels.
  // So do those of an unfinished fold, whose values are worse.
  Status status = Status::converged;
  for (Index fold = 0; fold < folds && status != Status::time_limit; ++fold) {
    const Indices held_out =
        indices_where(std::ssize(used), [&](Index k) { return fold_of[k] == fold; });
    if (std::any_of(held_out.begin(), held_out.end(),
                    [&](Index k) { return class_sizes[rows.sides[k]] == 1; })) {
      continue;
    }
    Vec<std::uint8_t> marks(examples.size());
    for (const Index k : held_out) marks[used[k]] = 1;
    Examples kept = examples;
    kept.held_out = marks;
    const BinaryFit part = trainer.refit(whole.iterate, 1, setting, kept, rough);
    if (part.summary.status == Status::time_limit || part.summary.status == Status::step_limit) {
      status = part.summary.status;
    } else {
      for (const Index k : held_out) rows.decisions[k] = part.decision(used[k]);
    }
  }
  const double widest = std::max(fitted_spread, spread(rows.decisions));
  try {
    return {fit_sigmoid(std::move(rows), least_rise / (widest > least_spread ? widest : 1), team),
            status};
  } catch (const OutOfTime&) {
    return {{}, Status::time_limit};
  }
}

}  // namespace pysvm
