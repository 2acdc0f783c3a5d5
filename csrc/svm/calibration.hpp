// Held-out decision values for one pair of classes, and the sigmoid that is fitted to them.
#pragma once

#include "svm/binary.hpp"
#include "svm/sigmoid.hpp"

namespace pysvm {

struct Calibration {
  std::uint64_t seed;
  /// How often each row of the data counts in the sigmoid. Class weights have no part in it: they
  /// move the boundary, and do not change how common a class is.
  ValueSpan sample_weights;

  Calibration for_pair(Index number) const { return {scramble(seed) + number, sample_weights}; }
};

struct Calibrated {
  Sigmoid sigmoid;
  Status status = Status::converged;  ///< Or the limit that cut a fold short.
};

/// Fits a sigmoid to decision values from five stratified folds that each start from `whole`.
Calibrated calibrate(BinaryTrainer& trainer, const BinaryFit& whole, const Setting& setting,
                     const Examples& examples, const Options& options,
                     const Calibration& calibration, Team& team);

}  // namespace pysvm
