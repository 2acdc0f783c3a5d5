// One bounded piece of a problem, as the interior-point method sees it.
#pragma once

#include <algorithm>
#include <cmath>

namespace pysvm {

/// What is kept of a piece between passes. Its multipliers and its guess only shape the steps, and
/// do not decide where those lead, so float32 serves.
struct StoredPiece {
  double nearest = 0;          ///< x - lower, or x - upper if that is smaller in size.
  float lower_multiplier = 0;  ///< Both are in units of the problem's scale.
  float upper_multiplier = 0;
};

/// The products of slack and multiplier that a step aims for.
struct Aim {
  double product = 0;
  double guess_length = 0;  ///< After a short guess its second-order term is not trusted in full.
};

struct Piece {
  double lower;
  double upper;
  double above;  ///< x - lower
  double below;  ///< upper - x
  double lower_multiplier;
  double upper_multiplier;
  double score;  ///< The piece's target, less B y.
  double lower_aim = 0;
  double upper_aim = 0;
  double per_above = 1 / above;
  double per_below = 1 / below;

  static Piece load(StoredPiece stored, double lower, double upper, double score, double scale) {
    const double far = upper - lower - std::abs(stored.nearest);
    return {lower,
            upper,
            stored.nearest > 0 ? stored.nearest : far,
            stored.nearest > 0 ? far : -stored.nearest,
            scale * stored.lower_multiplier,
            scale * stored.upper_multiplier,
            score};
  }

  StoredPiece store(double scale) const {
    const auto narrow = [=](double multiplier) {
      return static_cast<float>(std::clamp(multiplier / scale, 1e-36, 1e36));
    };
    return {above < below ? above : -below, narrow(lower_multiplier), narrow(upper_multiplier)};
  }

  double slack() const { return std::min(above, below); }
  /// x, from the nearer bound, so that a small x keeps its digits.
  double value() const { return above < below ? lower + above : upper - below; }
  /// 1 / D
  double flexibility() const {
    return 1 / (lower_multiplier * per_above + upper_multiplier * per_below);
  }
  /// g
  double pull() const { return score + lower_aim * per_above - upper_aim * per_below; }

  double step(double score_step) const { return flexibility() * (pull() + score_step); }
  double lower_step(double step) const {
    return (lower_aim - lower_multiplier * step) * per_above - lower_multiplier;
  }
  double upper_step(double step) const {
    return (upper_aim + upper_multiplier * step) * per_below - upper_multiplier;
  }

  /// Sets the corrector's aims, from the predictor's step.
  void correct(Aim aim, double guess) {
    const double lower_error = guess * lower_step(guess);
    const double upper_error = -guess * upper_step(guess);
    lower_aim = aim.product - aim.guess_length * lower_error;
    upper_aim = aim.product - aim.guess_length * upper_error;
  }

  void advance(double step, double length) {
    lower_multiplier += length * lower_step(step);
    upper_multiplier += length * upper_step(step);
    above += length * step;
    below -= length * step;
  }

  /// Of a slack and its multiplier, the one that is relatively smaller tends to zero.
  double snapped(double size_over_scale) const {
    if (above < size_over_scale * lower_multiplier && above < below) return lower;
    return below < size_over_scale * upper_multiplier ? upper : value();
  }
};

}  // namespace pysvm
