// Every choice of path for the predictions of one model.
#pragma once

#include "plan/layout.hpp"

namespace pysvm {

struct PredictionPlan {
  LayoutPlan points;
  /// Whether each pair's support vectors are summed into one normal vector.
  bool through_normals = false;
  /// From this many rows on, labels go through the float32 screen first.
  Index least_screened_rows = unlimited;
  /// From this many classes on, they go through a tournament instead.
  Index least_tournament_classes = unlimited;
  /// Threads take rows in multiples of this.
  Index slice_rows = 1;
  double row_cycles = 0;
};

/// A pure function. `support` describes the support vectors.
PredictionPlan plan_prediction(const DataProfile& support, const KernelTraits& kernel,
                               Index classes, Index pairs);

/// Whether to copy a linear model's coefficients into the order that these dense rows need.
bool repays_transposing(Index rows, Index coefficients);

/// The plan in words, for a trace.
Trace::Choices describe(const PredictionPlan& plan);

}  // namespace pysvm
