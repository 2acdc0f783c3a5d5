// Several functions that are fitted to the same rows: targets, labels or quantiles.
#pragma once

#include <array>

#include "base/matrix.hpp"

namespace pysvm {

/// What multiplies the bounds of the negative coefficients, and of the positive ones. Those belong
/// to the rows without and with a label, or below and above a regression.
using SideWeights = std::array<double, 2>;

struct Outputs {
  /// A row for each output: its targets, or 1 where its label is present and 0 elsewhere.
  Matrix targets;
  ValueSpan side_weights;  ///< Output by output.

  Index size() const { return targets.rows; }
  SideWeights sides(Index output) const {
    return {side_weights[2 * output], side_weights[2 * output + 1]};
  }
  Values targets_of(Index output) const {
    Values row(targets.columns);
    targets.read_row(output, row.data());
    return row;
  }
};

}  // namespace pysvm
