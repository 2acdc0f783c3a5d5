// Held-out decision values for one pair of classes, and the sigmoid that is fitted to them.
#pragma once

#include "svm/one_vs_one.hpp"

namespace pysvm {

struct Calibration {
  std::uint64_t seed;
  /// How often each row counts in the sigmoid. Class weights have no part in it: they move the
  /// boundary, and do not change how common a class is.
  std::span<const double> sample_weights;
};

/// Gives `model` a sigmoid, fitted to decision values from five stratified folds that each start
/// from `whole`. If a limit cuts a fold short, the model's status says so.
void calibrate(BinaryTrainer& trainer, const BinaryFit& whole, const Setting& setting,
               std::span<const double> weights, const Options& options,
               const Calibration& calibration, PairModel& model, Team& team);

}  // namespace pysvm
