// Crammer and Singer's (2001) loss: C max(0, 1 + the best rival's score - the own class's score).
//
// A row's duals sum to zero. Its own class has one of at most C, and no rival has a positive one.
#pragma once

#include "linear/loss.hpp"

namespace pysvm::linear {

class JointLoss final : public Loss {
 public:
  /// Borrows the labels, and the weights, which are all 1 if there are none. The solvers aim for a
  /// margin that is wider by `cushion`.
  JointLoss(ValueSpan labels, Index classes, ValueSpan weights, double cost, double cushion)
      : labels_(labels), classes_(classes), weights_(weights), cost_(cost), margin_(1 + cushion) {}

  double softness() const override { return 0; }
  double cost(Index row) const override { return weights_.empty() ? cost_ : cost_ * weights_[row]; }
  void request(Index row) const override { request_line(&labels_[row]); }

  void respond(Index first, Index last, const double* scores, Smoothing smoothing,
               double* duals) const override;
  Slope along(Index first, Index last, Line line, Smoothing smoothing) const override;
  LossSums measure(Index first, Index last, const Evidence& evidence) const override;
  Visit relax(Index row, double squared_norm, const double* scores, double* duals,
              double* changes) const override;
  Ray ray(Index row, const double* duals, const double* step) const override;
  double curvature(Index row, const double* duals, Index first, Index second) const override;
  void bend(Index row, const double* duals, double* values) const override;
  Indices curved_rows(ValueSpan duals) const override;

 private:
  /// A row's largest violation of the margin, and the violations' sum with the rivals' duals.
  struct Violations {
    double worst = -infinity;
    double weighted = 0;
  };

  Index label(Index row) const { return static_cast<Index>(labels_[row]); }
  Violations violations(Index row, double margin, const double* scores, const double* duals) const;
  void respond_row(Index row, const double* scores, double width, const double* anchors,
                   double* duals) const;
  /// Whether a dual is away from its bound.
  bool is_free(Index row, const double* duals, Index output) const {
    return duals[output] < (output == label(row) ? cost(row) : 0);
  }
  Index count_free(Index row, const double* duals) const;

  ValueSpan labels_;
  Index classes_;
  ValueSpan weights_;
  double cost_;
  double margin_;
};

}  // namespace pysvm::linear
