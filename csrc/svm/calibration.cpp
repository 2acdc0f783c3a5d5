#include "svm/calibration.hpp"

namespace pysvm {
namespace {

constexpr Index folds = 5;
/// The sigmoid averages over many decision values, whose sampling noise is far larger than this.
constexpr double fold_tolerance = 0.03;

/// Shuffles each class, and deals its rows out to the folds in turn.
Indices stratified_folds(std::span<const double> signs, std::uint64_t seed) {
  Indices order = index_range(0, std::ssize(signs));
  for (Index k = std::ssize(order) - 1; k > 0; --k) {
    seed = scramble(seed);
    std::swap(order[k], order[seed % (k + 1)]);
  }
  Indices fold_of(signs.size());
  Index dealt[2] = {};
  for (const Index row : order) fold_of[row] = dealt[signs[row] > 0 ? 0 : 1]++ % folds;
  return fold_of;
}

/// A few held-out values can show no trend, or the wrong one, by chance. The probabilities must
/// keep the model's order all the same, so the log-odds rise by at least this across its rows.
constexpr double least_rise = 0.25;

double spread(std::span<const double> values) {
  const auto [lowest, highest] = std::minmax_element(values.begin(), values.end());
  return *highest - *lowest;
}

}  // namespace

void calibrate(BinaryTrainer& trainer, const BinaryFit& whole, const Setting& setting,
               std::span<const double> weights, const Options& options,
               const Calibration& calibration, PairModel& model, Team& team) {
  const Indices used =
      indices_where(std::ssize(weights), [&](Index row) { return weights[row] > 0; });
  const std::vector<double> signs = take(trainer.targets(), used);
  const Index n = std::ssize(used);
  const Indices fold_of = stratified_folds(signs, calibration.seed);
  const Index positives = std::count(signs.begin(), signs.end(), 1.0);

  std::vector<double> decisions(n);
  double largest = 0;
  for (Index k = 0; k < n; ++k) {
    decisions[k] = whole.decision(used[k]);
    largest = std::max(largest, std::abs(decisions[k] - whole.intercept));
  }
  const double fitted_spread = spread(decisions);
  Options rough = options;
  rough.certify = false;
  // With a small C the decision values are small, and the tolerance must be small beside them.
  rough.tolerance = std::max(options.tolerance, fold_tolerance * std::min(1.0, largest));

  // A class of one row cannot be held out, so fold 0, which has that row, keeps the values above.
  const Index first_fold = std::min(positives, n - positives) < 2 ? 1 : 0;
  for (Index fold = first_fold; fold < folds; ++fold) {
    const Indices held_out = indices_where(n, [&](Index k) { return fold_of[k] == fold; });
    if (held_out.empty()) continue;
    std::vector<double> kept(weights.begin(), weights.end());
    for (const Index k : held_out) kept[used[k]] = 0;
    const BinaryFit part = trainer.refit(whole, 1, setting, kept, rough);
    const Status status = part.summary.status;
    if (status == Status::time_limit || status == Status::step_limit) {
      // An unfinished fold's values are worse than the whole fit's, which have seen the labels.
      if (model.summary.status == Status::converged) model.summary.status = status;
      continue;
    }
    for (const Index k : held_out) decisions[k] = part.decision(used[k]);
  }
  const double widest = std::max(fitted_spread, spread(decisions));
  model.sigmoid = fit_sigmoid({std::move(decisions), signs, take(calibration.sample_weights, used)},
                              least_rise / (widest > 1e-12 ? widest : 1), team);
}

}  // namespace pysvm
