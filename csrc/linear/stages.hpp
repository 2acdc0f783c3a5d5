// Steers the smoothing of a loss from one Newton step to the next.
//
// A proximal term on the duals rounds off a kink, which is the augmented Lagrangian method
// (Rockafellar 1976). Each stage anchors that term at the last duals, and narrows it if the stage
// was easy. A run of short steps shows that the loss is too stiff for its quadratic model. Then the
// term is widened. A squared loss gets it too, with no anchors, which amounts to a smaller C: its
// duals have no bounds, so anchors from an unfinished stage could lead anywhere.
#pragma once

#include "linear/referee.hpp"

namespace pysvm::linear {

class Stages {
 public:
  /// Borrows both.
  Stages(Iterate& iterate, const Referee& referee);

  Smoothing smoothing() const { return {width_, anchors_.empty() ? nullptr : anchors_.data()}; }
  /// The smoothed loss's curvature, over C.
  double stiffness() const { return 1 / (iterate_->loss->softness() + width_); }
  /// Takes note of a step of this length, which promised this gain.
  void follow(double length, double gain);
  /// For a loss that has proved too stiff.
  void widen();

 private:
  bool has_kink() const { return iterate_->loss->softness() == 0; }
  bool is_solved(double length, double gain) const;
  void stiffen();
  void anchor_afresh();

  Iterate* iterate_;
  const Referee* referee_;
  double width_ = 0;
  Values anchors_;
  double last_gap_ = 0;    // the loss's share, at the end of the last stage
  Index steps_ = 0;        // in this stage
  Index short_steps_ = 0;  // in a row
  Index widenings_ = 0;
};

}  // namespace pysvm::linear
