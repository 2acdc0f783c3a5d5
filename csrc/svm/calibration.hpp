// Platt scaling: the sigmoid that turns one pair's decision values into probabilities.
#pragma once

#include "svm/one_vs_one.hpp"

namespace pysvm {

/// Gives `model` a sigmoid, fitted to decision values from five stratified folds that each start
/// from `whole`. If a limit cuts a fold short, the model's status says so.
void calibrate(BinaryTrainer& trainer, const BinaryFit& whole, const Setting& setting,
               std::span<const double> weights, const Options& options, std::uint64_t seed,
               PairModel& model);

}  // namespace pysvm
