#include "svm/sigmoid.hpp"

#include <algorithm>
#include <cmath>

namespace pysvm {
namespace {

/// The cross-entropy of a sigmoid, with its gradient and Hessian in (slope, offset).
struct Loss {
  double value = 0;
  double gradient[2] = {};
  double hessian[3] = {1e-12, 0, 1e-12};
};

/// Platt's (1999) smoothed targets, and Newton's method with backtracking (Lin, Lin and Weng 2007).
class SigmoidFit {
 public:
  SigmoidFit(LabelledDecisions rows, Team& team) : rows_(std::move(rows)), team_(&team) {
    // Weights count as copies of their rows. Small ones, such as shares of 1, still stand for as
    // many observations as there are rows.
    const double sum = std::accumulate(rows_.weights.begin(), rows_.weights.end(), 0.0);
    observations_ = std::max(sum, static_cast<double>(size()));
    double counts[2] = {};
    for (Index i = 0; i < size(); ++i) {
      rows_.weights[i] /= sum;
      counts[side(i)] += rows_.weights[i] * observations_;
    }
    targets_[0] = (counts[0] + 1) / (counts[0] + 2);
    targets_[1] = 1 / (counts[1] + 2);
    flat_offset_ = std::log((counts[0] / (counts[0] + 2) + counts[1] * (1 - targets_[1])) /
                            (counts[0] * targets_[0] + counts[1] * targets_[1]));
  }

  /// The sigmoid of this slope that gives the mean decision value the mean target.
  Sigmoid through_mean(double slope) const {
    const double mean = std::inner_product(rows_.weights.begin(), rows_.weights.end(),
                                           rows_.decisions.begin(), 0.0);
    return {slope, flat_offset_ - slope * mean};
  }

  Sigmoid minimise(Sigmoid best, bool keep_slope) const {
    constexpr int most_iterations = 100;
    constexpr int most_halvings = 30;
    Loss loss = measure(best);
    for (int iteration = 0; iteration < most_iterations; ++iteration) {
      const auto [a, b, c] = loss.hessian;
      const auto [g, h] = loss.gradient;
      const Sigmoid step = keep_slope ? Sigmoid{0, -h / c}
                                      : Sigmoid{(b * h - c * g) / (a * c - b * b),
                                                (b * g - a * h) / (a * c - b * b)};
      const double promise = -(g * step.slope + h * step.offset);
      if (!(promise > 1e-9)) break;
      double length = 1;
      for (int halvings = 0;; ++halvings, length /= 2) {
        if (halvings == most_halvings) return best;
        const Sigmoid trial{best.slope + length * step.slope, best.offset + length * step.offset};
        const Loss trial_loss = measure(trial);
        if (!(trial_loss.value < loss.value - 1e-4 * length * promise)) continue;
        best = trial;
        loss = trial_loss;
        break;
      }
    }
    return best;
  }

 private:
  Index size() const { return std::ssize(rows_.sides); }
  int side(Index i) const { return rows_.sides[i]; }

  Loss measure(Sigmoid sigmoid) const {
    team_->check_in();
    Loss loss;
    for (Index i = 0; i < size(); ++i) {
      const double f = rows_.decisions[i];
      const double weight = rows_.weights[i];
      const double target = targets_[side(i)];
      const double z = sigmoid.slope * f + sigmoid.offset;
      const double small = std::exp(-std::abs(z));
      const double p = (z > 0 ? small : 1) / (1 + small);
      const double curvature = weight * p * (1 - p);
      loss.value += weight * (target * z + std::log(1 + small) - std::min(z, 0.0));
      loss.gradient[0] += weight * f * (target - p);
      loss.gradient[1] += weight * (target - p);
      loss.hessian[0] += f * f * curvature;
      loss.hessian[1] += f * curvature;
      loss.hessian[2] += curvature;
    }
    return loss;
  }

  LabelledDecisions rows_;  // with weights that add up to 1
  Team* team_;
  double observations_;
  double targets_[2];
  double flat_offset_;
};

}  // namespace

Sigmoid fit_sigmoid(LabelledDecisions rows, double least_slope, Team& team) {
  const SigmoidFit fit(std::move(rows), team);
  const Sigmoid best = fit.minimise(fit.through_mean(0), false);
  // The loss is convex, so if its minimum is too flat, the best sigmoid lies on the limit.
  return best.slope < -least_slope ? best : fit.minimise(fit.through_mean(-least_slope), true);
}

}  // namespace pysvm
