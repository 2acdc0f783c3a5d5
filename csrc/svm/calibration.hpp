// Platt scaling: the sigmoid that turns one pair's decision values into probabilities.
#pragma once

#include "svm/binary.hpp"
#include "svm/model.hpp"

namespace pysvm {

/// Fits a sigmoid to decision values from five stratified folds, each started from `whole`.
Sigmoid calibrate(BinaryTrainer& trainer, const BinaryFit& whole, const Setting& setting,
                  std::span<const double> weights, const Options& options, std::uint64_t seed);

}  // namespace pysvm
