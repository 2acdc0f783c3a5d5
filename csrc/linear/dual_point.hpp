// The moves that coordinate descent makes in the dual. They keep v = Z' duals, but for a few lags.
//
// A heavy column, such as the constant, couples every row to all the others, which would make each
// step short. So its coefficient follows only a share of each move at once, and catches up between
// sweeps. That is the method of multipliers, on the constraint that it equals its pull.
#pragma once

#include "linear/iterate.hpp"

namespace pysvm::linear {

class DualPoint {
 public:
  /// Borrows an iterate that is at zero. Its scores are left behind.
  explicit DualPoint(Iterate& iterate);

  /// The cost of all the work so far.
  double cycles() const { return cycles_; }

  /// Hints that a row will be relaxed soon, and another one later.
  void request(Index soon, Index later) const;
  /// Moves a row's duals to their best.
  Visit relax(Index row);
  /// What that would find, if the iterate's scores are fresh.
  Visit inspect(Index row);
  void catch_up();
  /// The lags' share of the duality gap.
  double lag_gap() const;
  /// Goes on along the way that these rows have come since the call before the last (the method of
  /// parallel tangents). Returns about what that gained.
  double extrapolate(const Indices& rows);

 private:
  /// The coefficient of a heavy column.
  struct Lag {
    Index place;
    double share;
    double value = 0;  ///< As v had it before the last move.
    double pull = 0;
  };

  void choose_lags();
  double squared_norm(Index row) const { return norms_[row] + constant_term_; }
  /// Has the coefficients follow `changes_` in a row's duals.
  void follow(Index row);
  /// Takes back the part of the last move that the heavy columns of an output are to make later.
  void hold_back(Index output);

  Iterate* iterate_;
  const Design* design_;
  Index outputs_;
  Vec<Lag> lags_;  // output by output
  Index heavy_count_ = 0;
  // The rows' squared norms are these and the constant's term, with each column at its share.
  ValueSpan norms_;
  Values own_norms_;
  double constant_term_;
  double cycles_ = 0;
  Values scores_;
  Values changes_;
  Values earlier_;  // duals
  Values earliest_;
};

}  // namespace pysvm::linear
