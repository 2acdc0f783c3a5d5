// A point on the way to a linear problem's optimum: coefficients, their scores, and duals.
#pragma once

#include "linear/design.hpp"
#include "linear/loss.hpp"

namespace pysvm::linear {

struct Iterate {
  const Design* design;
  const Loss* loss;
  Team* team;

  Values v;
  Values scores;
  double score_error = 0;  ///< A bound on the distance of any score from that of Z v.
  Values duals;
  Values pull;  ///< Z' duals, as of the last call of `gather`.

  /// Borrows the first three. It starts at zero unless `start` has coefficients.
  Iterate(const Design& design, const Loss& loss, Team& team, Values start);

  void restart(Values start);
  /// Computes the scores afresh.
  void refresh();
  /// Sets the duals that suit the scores best.
  void respond(Smoothing smoothing);
  /// Sets `pull`. Returns a bound on its error, for each unit of the duals' mass and of a column's
  /// largest value.
  double gather(bool compensated);
  /// The loss's sums, with the duals scaled.
  LossSums measure(double scale = 1) const;
  /// The loss along the line that has these steps of the scores.
  Slope along(ValueSpan steps, double length, Smoothing smoothing) const;
  /// v += length * step, where `steps` is Z step.
  void move(ValueSpan step, ValueSpan steps, double length);
};

}  // namespace pysvm::linear
