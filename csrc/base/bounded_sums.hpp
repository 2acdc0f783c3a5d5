// Sums, and for each a worst-case bound on its distance from the exact one.
#pragma once

#include <cmath>

#include "base/lists.hpp"

namespace pysvm {

/// A bound plus more error, rounded upwards. NaN, like infinity, means that nothing is known.
inline float widened(float bound, double error) {
  constexpr double upwards = 1 + 4 * roundoff<float>;
  return static_cast<float>((bound + error) * upwards + std::numeric_limits<float>::min());
}

struct BoundedSums {
  Values values;
  Vec<float> errors;

  BoundedSums() = default;
  /// These values, taken as exact.
  explicit BoundedSums(Values exact) : values(std::move(exact)), errors(values.size()) {}
  explicit BoundedSums(Index count) : values(count), errors(count) {}
  BoundedSums(const BoundedSums& whole, IndexSpan part)
      : values(take(whole.values, part)), errors(take(whole.errors, part)) {}

  Index size() const { return std::ssize(values); }
  void widen(Index k, double error) { errors[k] = widened(errors[k], error); }

  /// Sets sum k to the rounded result of one operation, which brings in `error` besides.
  void update(Index k, double value, double error = 0) {
    values[k] = value;
    widen(k, error + roundoff<double> * std::abs(value));
  }

  /// Adds sum k of `part` to sum positions[k].
  void add(IndexSpan positions, const BoundedSums& part) {
    for (Index k = 0; k < part.size(); ++k) {
      update(positions[k], values[positions[k]] + part.values[k], part.errors[k]);
    }
  }
};

}  // namespace pysvm
