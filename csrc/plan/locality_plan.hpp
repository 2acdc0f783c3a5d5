// When a kernel is narrow enough for a fit or a prediction to go by neighbourhoods.
#pragma once

#include <algorithm>

#include "base/buffer.hpp"
#include "plan/tuning.hpp"

namespace pysvm {

/// Whether it is worth measuring.
constexpr bool may_be_local(Index rows, Index columns) {
  return rows >= tuning.locality.least_rows && columns <= tuning.locality.most_columns;
}

/// `share_in_reach` is that of the kernel values that would still be computed.
constexpr bool locality_pays(double share_in_reach) {
  return share_in_reach < tuning.locality.most_share_in_reach;
}

/// The most rows in a cell. Cells are two thirds full, and each has two nodes of two corners.
constexpr Index cell_size(Index rows, Index columns) {
  const Index bytes = 6 * rows * padded<double>(columns) * size_of<double>;
  return std::max(tuning.locality.cell_size, bytes / tuning.locality.box_bytes);
}

/// How many of `rows` a thread should take at a time.
constexpr Index local_task_rows(Index rows) {
  return std::clamp(rows / tuning.locality.least_tasks, tuning.hardware.tile_rows,
                    tuning.locality.task_rows);
}

}  // namespace pysvm
