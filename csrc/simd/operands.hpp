// The shapes of what the vector loops read and write.
#pragma once

#include "base/buffer.hpp"
#include "base/matrix.hpp"

namespace pysvm::simd {

/// A run of consecutive features.
struct Slice {
  Index first;
  Index count;
};

/// Points that act as columns are stored in panels: feature by feature, this many points side by
/// side. The last panel is only as wide as it needs to be.
template <class T>
inline constexpr Index panel_width = 4 * vector_bytes / size_of<T>;

/// A dense dot product is summed in runs of this many features, so that its rounding error stays
/// small however wide the rows are. A run of a panel also fits in the first-level cache.
inline constexpr Index dot_run = 128;

/// A sum down a column moves to float64 after this many rows.
inline constexpr Index rows_in_a_run = 16;

/// Dense products take this many rows at a time.
inline constexpr int block_rows = 6;

/// For each block of rows and run of features: how many of those are not zero in all the rows, and
/// then their places in the run.
struct FeatureLists {
  std::uint8_t* bytes = nullptr;
  Index runs = 0;

  static constexpr Index list_bytes = 1 + dot_run;
};

template <class T>
struct Panels {
  const T* values;
  Index features;
  Index columns;
  Slice used{0, features};
};

/// Writes one of the `columns` columns of panels that have `features` features.
template <class T>
void set_column(T* panels, Index features, Index columns, Index column, const double* values) {
  const Index first = column - column % panel_width<T>;
  const Index across = std::min(panel_width<T>, columns - first);
  T* target = panels + first * features + column - first;
  for (Index f = 0; f < features; ++f) target[f * across] = static_cast<T>(values[f]);
}

/// A row-major block.
template <class T>
struct Tile {
  T* values;
  Index rows;
  Index columns;
  Index stride;
};

template <class T>
struct SparseTile {
  const Index* offsets;
  const Feature* features;
  const T* values;
};

/// Rows share each trip through a vector in batches of this many, which keeps several loads going.
inline constexpr int rows_together = 4;

/// Some rows of a dense floating-point matrix, each less the centre; or of a float64 CSR matrix, as
/// they are.
struct ChosenRows {
  const Matrix& matrix;
  const Place* chosen;
  Index count;
  const double* centre;
};

/// What the SMO passes read. Variable v's scores are residual[v] plus up[v] or down[v].
template <class T>
struct Scores {
  T* residual;
  const T* up;
  const T* down;
  Index size;
};

/// The best up score, the first variable that has it, and the lowest down score.
template <class T>
struct Violation {
  T up;
  Index variable;
  T down;
};

/// The bits of a variable's state.
namespace state {
inline constexpr std::uint8_t rises_below_zero = 1;  ///< Its up score is the residual plus epsilon.
inline constexpr std::uint8_t cannot_rise = 2;
inline constexpr std::uint8_t falls_below_zero = 4;  ///< Likewise its down score.
inline constexpr std::uint8_t cannot_fall = 8;
inline constexpr std::uint8_t second_group = 16;
}  // namespace state

/// What the passes over all the variables read. It needs no alignment or padding. If it has errors,
/// each score is taken at its worst, for errors `error_factor` times as large.
struct VariableList {
  const double* residuals;
  const std::uint8_t* states;
  Index size;
  double epsilon;
  const float* errors = nullptr;
  double error_factor = 1;
};

/// An up score and a down score for each group.
struct ScoreLimits {
  double up[2];
  double down[2];
};

/// Sparse rows are copied in whole steps of this many entries, so their arrays need as many spare.
inline constexpr Index sparse_step = 16;

/// Sums over matrix entries. Column f adds to lane f % run, so that dense and CSR storage of the
/// same values give the same bits. The columns after the last whole run have lanes of their own.
struct Moments {
  static constexpr Index run = 8;
  double sum[2 * run];
  double nonzeros;
};

}  // namespace pysvm::simd
