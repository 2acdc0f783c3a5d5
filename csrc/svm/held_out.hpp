// Fits sigmoids to decision values that come from five stratified folds.
#pragma once

#include <functional>

#include "solver/options.hpp"
#include "svm/sigmoid.hpp"

namespace pysvm {

struct Calibration {
  std::uint64_t seed;
  /// How often each row of the data counts in the sigmoid. Class weights have no part in it: they
  /// move the boundary, and do not change how common a class is.
  ValueSpan sample_weights;

  Calibration for_problem(Index number) const { return {scramble(seed) + number, sample_weights}; }
};

/// Rows with a positive weight, and the decision values of a fit that has seen them all. Output k
/// tells label k from the rest.
struct CalibrationRows {
  Index outputs = 1;
  Indices labels{};
  Values weights{};
  Values decisions{};  ///< Row by row.
};

/// Fits without the rows at some places, and writes their decision values in that order.
using FoldFit = std::function<Status(IndexSpan held_out, Values& decisions)>;

/// Writes a sigmoid for each output. Returns the limit that cut a fold short, if any did.
Status fit_held_out_sigmoids(CalibrationRows rows, std::uint64_t seed, const FoldFit& fit_fold,
                             Sigmoid* sigmoids, Team& team);

}  // namespace pysvm
