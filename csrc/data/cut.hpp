// Cuts a set of rows in two, across the longest side of their bounding box.
#pragma once

#include "base/buffer.hpp"
#include "base/matrix.hpp"
#include "base/team.hpp"

namespace pysvm {

/// When to stop cutting.
struct LeafShape {
  Index largest;
  /// A leaf that has more than `small` rows has no side that seems longer than `longest_side`.
  Index small = largest;
  double longest_side = infinity;
  /// Any seed but zero shifts the cuts at random.
  std::uint64_t seed = 0;
};

/// Writes the padded corners of the smallest box that holds some rows: the lowest, then the
/// highest.
void enclose(const Matrix& matrix, IndexSpan rows, double* corners);

/// `members` are positions in `rows`. Those of one side move to the front, in order, and it returns
/// their number. That is zero for a leaf.
Index cut(const Matrix& matrix, IndexSpan rows, std::span<Place> members, const LeafShape& shape,
          Team& team);

}  // namespace pysvm
