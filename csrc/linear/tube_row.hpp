// The formulas of a Tube for one row, or for a vector of rows.
//
// `Math` has the type `Number` and its min, max, abs and select. With a = dual / C, a row's share
// of the duality gap is C (loss + softness a^2 / 2 - a (edge - score)), where the edge is the end
// of the interval that a pushes towards. That is never negative (Fenchel and Young).
#pragma once

#include "linear/loops.hpp"

namespace pysvm::linear {

template <class Math>
struct TubeRow {
  using Number = typename Math::Number;
  static constexpr double tiny = std::numeric_limits<double>::min();
  /// An open end. Unlike infinity, zero times it is zero.
  static constexpr double far = std::numeric_limits<double>::max() / 4;

  Number low;
  Number high;
  Number cost;
  double softness;

  TubeRow(const Tube& tube, Number target, Number weight) : softness(tube.softness) {
    if (tube.is_around_target) {
      low = target - tube.margin;
      high = target + tube.margin;
      cost = weight * tube.other_cost;
    } else {
      const auto is_positive = target == tube.positive;
      low = Math::select(is_positive, tube.margin, -far);
      high = Math::select(is_positive, far, -tube.margin);
      cost = weight * Math::select(is_positive, tube.positive_cost, tube.other_cost);
    }
  }

  /// The way from a score into the interval.
  Number excess(Number score) const { return Math::min(Math::max(score, low), high) - score; }
  /// How far a score is outside the interval. Negative if it is inside.
  Number distance(Number score) const { return Math::max(low - score, score - high); }
  Number loss(Number distance) const {
    const Number outside = Math::max(distance, 0.0);
    const Number plain = cost * outside;  // first, so that a row without cost cannot overflow
    return softness > 0 ? plain * outside * (0.5 / softness) : plain;
  }

  Number share(Number dual) const { return dual / Math::max(cost, tiny); }
  Number bounded(Number share) const {
    return softness > 0 ? share : Math::min(Math::max(share, -1.0), 1.0);
  }

  /// The row's share of the gap.
  Number gap(Number score, Number dual) const {
    return loss(distance(score)) + dual_terms(score, dual);
  }
  /// The same at its worst, for a score within `error` of this one.
  Number gap(Number score, Number dual, Number error) const {
    return loss(distance(score) + error) + dual_terms(score, dual) + Math::abs(dual) * error;
  }

 private:
  Number dual_terms(Number score, Number dual) const {
    const Number sum = Math::max(dual, 0.0) * (score - low) + Math::min(dual, 0.0) * (score - high);
    return softness > 0 ? sum + dual * share(dual) * (softness / 2) : sum;
  }
};

}  // namespace pysvm::linear
