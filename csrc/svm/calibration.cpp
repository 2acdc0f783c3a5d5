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

/// The cross-entropy of a sigmoid, with its gradient and Hessian in (slope, offset).
struct Loss {
  double value = 0;
  double gradient[2] = {};
  double hessian[3] = {1e-12, 0, 1e-12};

  Loss(Sigmoid sigmoid, std::span<const double> decisions, std::span<const double> targets) {
    for (Index i = 0; i < std::ssize(decisions); ++i) {
      const double f = decisions[i];
      const double z = sigmoid.slope * f + sigmoid.offset;
      const double small = std::exp(-std::abs(z));
      const double p = (z > 0 ? small : 1) / (1 + small);
      value += targets[i] * z + std::log(1 + small) - std::min(z, 0.0);
      gradient[0] += f * (targets[i] - p);
      gradient[1] += targets[i] - p;
      hessian[0] += f * f * p * (1 - p);
      hessian[1] += f * p * (1 - p);
      hessian[2] += p * (1 - p);
    }
  }
};

/// Platt's (1999) smoothed targets, and Newton's method with backtracking (Lin, Lin and Weng 2007).
Sigmoid fit_sigmoid(std::span<const double> decisions, std::span<const double> signs) {
  const auto count = static_cast<double>(signs.size());
  const auto positives = static_cast<double>(std::count(signs.begin(), signs.end(), 1.0));
  std::vector<double> targets;
  for (const double sign : signs) {
    targets.push_back(sign > 0 ? (positives + 1) / (positives + 2) : 1 / (count - positives + 2));
  }
  const double mean = std::accumulate(targets.begin(), targets.end(), 0.0) / count;
  const Sigmoid flat{.slope = 0, .offset = std::log((1 - mean) / mean)};

  Sigmoid best = flat;
  Loss loss(best, decisions, targets);
  for (int iteration = 0; iteration < 100; ++iteration) {
    const auto [a, b, c] = loss.hessian;
    const auto [g, h] = loss.gradient;
    const Sigmoid step{(b * h - c * g) / (a * c - b * b), (b * g - a * h) / (a * c - b * b)};
    const double promise = -(g * step.slope + h * step.offset);
    if (!(promise > 1e-9 * count)) break;
    double length = 1;
    for (int halvings = 0;; ++halvings, length /= 2) {
      if (halvings == 30) return best.slope < 0 ? best : flat;
      const Sigmoid trial{best.slope + length * step.slope, best.offset + length * step.offset};
      const Loss trial_loss(trial, decisions, targets);
      if (!(trial_loss.value < loss.value - 1e-4 * length * promise)) continue;
      best = trial;
      loss = trial_loss;
      break;
    }
  }
  // The loss is convex, so if its minimum runs against the decision value, flat is the best left.
  return best.slope < 0 ? best : flat;
}

}  // namespace

void calibrate(BinaryTrainer& trainer, const BinaryFit& whole, const Setting& setting,
               std::span<const double> weights, const Options& options, std::uint64_t seed,
               PairModel& model) {
  const Indices used =
      indices_where(std::ssize(weights), [&](Index row) { return weights[row] > 0; });
  const std::vector<double> signs = take(trainer.targets(), used);
  const Index n = std::ssize(used);
  const Indices fold_of = stratified_folds(signs, seed);
  const Index positives = std::count(signs.begin(), signs.end(), 1.0);

  std::vector<double> decisions(n);
  double largest = 0;
  for (Index k = 0; k < n; ++k) {
    decisions[k] = whole.decision(used[k]);
    largest = std::max(largest, std::abs(decisions[k] - whole.intercept));
  }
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
  model.sigmoid = fit_sigmoid(decisions, signs);
}

}  // namespace pysvm
