// The loss of a linear problem: a sum over the rows, each with a cost C.
//
// The problem is to minimise penalty(v) + loss(Z v). At its optimum the duals are minus the loss's
// derivatives by the scores, and for the L2 penalty v = Z' duals. Both are laid out row by row.
#pragma once

#include "base/prefetch.hpp"
#include "linear/loops.hpp"

namespace pysvm::linear {

/// What a step of coordinate descent found in its row.
struct Visit {
  double gap;        ///< The row's share of the duality gap, before the step.
  double violation;  ///< Of the KKT conditions. If negative, how firmly the duals are held.
  double gain;       ///< At most that of the dual objective, and mostly all of it.
};

/// A row's term of the dual objective, along a line from its duals.
struct Ray {
  double room = 0;  ///< How far the duals can go. Zero if they do not move.
  double slope = 0;
  double curvature = 0;  ///< Downwards.
};

class Loss {
 public:
  Loss() = default;
  Loss(const Loss&) = delete;
  Loss& operator=(const Loss&) = delete;
  virtual ~Loss() = default;

  /// The loss's curvature is C over this plus the width of any smoothing. Zero means a kink.
  virtual double softness() const = 0;
  virtual double cost(Index row) const = 0;
  /// Hints that a row will soon be relaxed.
  virtual void request(Index row) const = 0;

  // These take the rows from `first` to below `last`, and arrays for all the rows.
  /// The duals that suit the scores best.
  virtual void respond(Index first, Index last, const double* scores, Smoothing smoothing,
                       double* duals) const = 0;
  virtual Slope along(Index first, Index last, Line line, Smoothing smoothing) const = 0;
  virtual LossSums measure(Index first, Index last, const Evidence& evidence) const = 0;

  // These take the scores and the duals of one row.
  /// Moves a row's duals to their best, and writes the changes.
  virtual Visit relax(Index row, double squared_norm, const double* scores, double* duals,
                      double* changes) const = 0;
  virtual Ray ray(Index row, const double* duals, const double* step) const = 0;
  /// An entry of the loss's Hessian J by the row's scores, times the softness and the width.
  virtual double curvature(Index row, const double* duals, Index first, Index second) const = 0;
  /// values <- J values, for a row that is curved.
  virtual void bend(Index row, const double* duals, double* values) const = 0;

  /// The rows whose J is not zero, given all the duals.
  virtual Indices curved_rows(ValueSpan duals) const = 0;
};

}  // namespace pysvm::linear
