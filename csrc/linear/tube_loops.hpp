// Passes of a Tube over the rows' scores.
#pragma once

#include "linear/tube_row.hpp"
#include "simd/vector.hpp"

namespace pysvm::simd::PYSVM_TARGET {

struct VectorMath {
  using Number = Vector<double>;
  static Number min(Number a, Number b) { return xsimd::min(a, b); }
  static Number max(Number a, Number b) { return xsimd::max(a, b); }
  static Number abs(Number a) { return xsimd::abs(a); }
  static Number select(Number::batch_bool_type is_first, Number a, Number b) {
    return xsimd::select(is_first, a, b);
  }
};

using Numbers = VectorMath::Number;
using TubeRows = linear::TubeRow<VectorMath>;

/// A vector's worth of rows, or the few that are left at the end.
struct Lanes {
  Index first;
  Index count;

  Numbers read(const double* values) const {
    if (count == lanes<double>) return Numbers::load_unaligned(values + first);
    double part[lanes<double>] = {};
    for (Index k = 0; k < count; ++k) part[k] = values[first + k];
    return Numbers::load_unaligned(part);
  }

  void write(Numbers numbers, double* values) const {
    if (count == lanes<double>) return numbers.store_unaligned(values + first);
    double part[lanes<double>];
    numbers.store_unaligned(part);
    for (Index k = 0; k < count; ++k) values[first + k] = part[k];
  }
};

/// Calls body(rows, lanes). The lanes beyond the end have no cost.
template <class Body>
void for_each_vector(const linear::Tube tube, Index first, Index last, Body body) {
  double ones[lanes<double>];
  for (double& one : ones) one = 1;
  const auto visit = [&](Lanes at) {
    const Numbers weights =
        tube.weights != nullptr ? at.read(tube.weights) : Lanes{0, at.count}.read(ones);
    body(TubeRows(tube, at.read(tube.targets), weights), at);
  };
  for (; first + lanes<double> <= last; first += lanes<double>) visit({first, lanes<double>});
  if (first < last) visit({first, last - first});
}

/// The best dual for a score, over C and before its bounds.
inline Numbers pull(const TubeRows& rows, Lanes at, Numbers scores, linear::Smoothing smoothing) {
  if (smoothing.anchors != nullptr) {
    scores -= smoothing.width * rows.share(at.read(smoothing.anchors));
  }
  return rows.excess(scores) * (1 / (rows.softness + smoothing.width));
}

PYSVM_FLATTEN inline void respond(const linear::Tube& tube, Index first, Index last,
                                  const double* scores, linear::Smoothing smoothing,
                                  double* duals) {
  for_each_vector(tube, first, last, [&](const TubeRows& rows, Lanes at) {
    at.write(rows.cost * rows.bounded(pull(rows, at, at.read(scores), smoothing)), duals);
  });
}

PYSVM_FLATTEN inline linear::Slope along(const linear::Tube& tube, Index first, Index last,
                                         linear::Line line, linear::Smoothing smoothing) {
  Numbers squares(0.0);
  Numbers slope(0.0);
  Numbers bend(0.0);
  for_each_vector(tube, first, last, [&](const TubeRows& rows, Lanes at) {
    const Numbers steps = at.read(line.steps);
    const Numbers free = pull(rows, at, at.read(line.start) + line.length * steps, smoothing);
    const Numbers share = rows.bounded(free);
    const Numbers weighted = rows.cost * steps;
    squares += rows.cost * share * share;
    slope -= weighted * share;
    bend += VectorMath::select((share == free) & (free != 0.0), weighted * steps, 0.0);
  });
  const double softness = tube.softness + smoothing.width;
  return {xsimd::reduce_add(squares) * softness / 2, xsimd::reduce_add(slope),
          xsimd::reduce_add(bend) / softness};
}

PYSVM_FLATTEN inline linear::LossSums measure(const linear::Tube& tube, Index first, Index last,
                                              const linear::Evidence& evidence) {
  Numbers loss(0.0);
  Numbers gap(0.0);
  Numbers mass(0.0);
  Numbers violators(0.0);
  for_each_vector(tube, first, last, [&](const TubeRows& rows, Lanes at) {
    const Numbers scores = at.read(evidence.scores);
    const Numbers duals = at.read(evidence.duals) * evidence.scale;
    const Numbers distance = rows.distance(scores);
    // The ends of an interval around a target are rounded too.
    const Numbers error = evidence.error + 2 * roundoff<double> * xsimd::abs(at.read(tube.targets));
    loss += rows.loss(distance);
    gap += rows.gap(scores, duals, error);
    mass += xsimd::abs(duals);
    violators += VectorMath::select(distance > 0.0, rows.cost, 0.0);
  });
  return {xsimd::reduce_add(loss), xsimd::reduce_add(gap), xsimd::reduce_add(mass),
          xsimd::reduce_add(violators)};
}

}  // namespace pysvm::simd::PYSVM_TARGET
