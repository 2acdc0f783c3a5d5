// The four losses of one score: the hinge and the epsilon-insensitive loss, plain or squared.
#pragma once

#include "linear/loss.hpp"

namespace pysvm::linear {

class TubeLoss final : public Loss {
 public:
  /// The solvers aim for a margin that is wider by `cushion`. The gap is the true problem's.
  TubeLoss(const Tube& tube, double cushion) : tube_(tube), aimed_(tube) {
    aimed_.margin += cushion;
  }

  double softness() const override { return tube_.softness; }
  double cost(Index row) const override;
  void request(Index row) const override {
    request_line(tube_.targets + row);
    if (tube_.weights != nullptr) request_line(tube_.weights + row);
  }

  void respond(Index first, Index last, const double* scores, Smoothing smoothing,
               double* duals) const override {
    loops().respond(aimed_, first, last, scores, smoothing, duals);
  }
  Slope along(Index first, Index last, Line line, Smoothing smoothing) const override {
    return loops().along(aimed_, first, last, line, smoothing);
  }
  LossSums measure(Index first, Index last, const Evidence& evidence) const override {
    return loops().measure(tube_, first, last, evidence);
  }

  Visit relax(Index row, double squared_norm, const double* scores, double* duals,
              double* changes) const override;
  Ray ray(Index row, const double* duals, const double* step) const override;
  double curvature(Index row, const double* /*duals*/, Index /*first*/,
                   Index /*second*/) const override {
    return cost(row);
  }
  void bend(Index row, const double* /*duals*/, double* values) const override {
    *values *= cost(row);
  }
  Indices curved_rows(ValueSpan duals) const override;

 private:
  Tube tube_;
  Tube aimed_;
};

}  // namespace pysvm::linear
