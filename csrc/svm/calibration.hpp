// The sigmoid of one pair of classes under a kernel.
#pragma once

#include "svm/binary.hpp"
#include "svm/held_out.hpp"

namespace pysvm {

struct Calibrated {
  Sigmoid sigmoid;
  Status status = Status::converged;  ///< Or the limit that cut a fold short.
};

/// Each fold starts from `whole`.
Calibrated calibrate(BinaryTrainer& trainer, const BinaryFit& whole, const Setting& setting,
                     const Examples& examples, const Options& options,
                     const Calibration& calibration, Team& team);

}  // namespace pysvm
