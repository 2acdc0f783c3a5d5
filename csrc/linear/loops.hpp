// The vector loops of the linear models: a set for each instruction set.
//
// No array needs alignment or padding.
#pragma once

#include "simd/ops.hpp"

namespace pysvm::linear {

/// Some rows of a matrix: those listed, or else those from `first` on.
struct RowRun {
  const Matrix& matrix;
  const Place* listed;
  Index first;
  Index count;
};

/// The vectors of several outputs. For dense rows they lie `stride` apart. For sparse rows they
/// are interleaved, so that an entry finds all its coefficients together.
struct Coefficients {
  const double* values;
  Index outputs;
  Index stride;
};

/// A loss that is zero while the score is in an interval, and beyond it grows with the distance e:
/// as C e^2 / (2 softness), or as C e if the softness is zero.
struct Tube {
  const double* targets;
  const double* weights;  ///< Null if all are 1.
  /// The interval is within `margin` of the target. Or else, for a row with the target `positive`,
  /// it is from `margin` upwards, and for any other from -margin downwards.
  bool is_around_target;
  double positive;
  double margin;
  double positive_cost;  ///< C is this or the next, times the weight.
  double other_cost;
  double softness;
};

/// A proximal term on the duals, which rounds off a loss's kink over this width.
struct Smoothing {
  double width = 0;
  const double* anchors = nullptr;  ///< Null if they are all zero.
};

/// The scores `start + length * steps`.
struct Line {
  const double* start;
  const double* steps;
  double length;
};

/// The loss along a line, and its two derivatives. The value is only for squared losses, and with
/// smoothing it lacks a constant.
struct Slope {
  double value = 0;
  double first = 0;
  double second = 0;
};

/// Scores that are within `error` of the true ones, and duals that count `scale` times.
struct Evidence {
  const double* scores;
  double error;
  const double* duals;
  double scale = 1;
};

struct LossSums {
  double loss = 0;
  double gap = 0;        ///< The rows' share of the duality gap, at its worst.
  double mass = 0;       ///< The sum of the sizes of the duals.
  double violators = 0;  ///< The sum of the costs of the rows that have a loss.
};

struct Loops {
  /// Raises each column's entry of `largest` to the size of its values, and writes the rows'
  /// squared norms.
  void (*survey)(RowRun rows, double* largest, double* norms);
  /// scores[k * outputs + o] = row k . vector o. The bits do not depend on the other rows.
  void (*project)(RowRun rows, Coefficients vectors, double* scores);
  /// The same for one row and one vector, sooner and with other bits.
  double (*dot)(const Matrix& matrix, Index row, const double* vector);
  /// sum[f * step] += factors[k] * entry f of row k, where `step` is 1 for dense rows. If `lost` is
  /// given, it carries the rounding errors between calls.
  void (*add)(RowRun rows, const double* factors, double* sum, Index step, double* lost);
  /// The same for one row, sooner.
  void (*add_one)(const Matrix& matrix, Index row, double factor, double* sum, Index step);

  // These take the rows from `first` to below `last`.
  void (*respond)(const Tube& tube, Index first, Index last, const double* scores,
                  Smoothing smoothing, double* duals);
  Slope (*along)(const Tube& tube, Index first, Index last, Line line, Smoothing smoothing);
  LossSums (*measure)(const Tube& tube, Index first, Index last, const Evidence& evidence);
};

/// Those of the instruction set in use.
const Loops& loops();

}  // namespace pysvm::linear

#define PYSVM_DECLARE_LINEAR_LOOPS(set)    \
  namespace pysvm::simd::set {             \
  extern const linear::Loops linear_loops; \
  }
PYSVM_EACH_TARGET(PYSVM_DECLARE_LINEAR_LOOPS)
