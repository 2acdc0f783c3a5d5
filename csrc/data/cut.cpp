#include "data/cut.hpp"

#include "base/prefetch.hpp"
#include "plan/tuning.hpp"
#include "simd/ops.hpp"

namespace pysvm {
namespace {

constexpr const LocalityTuning& locality = tuning.locality;

/// One feature of some rows. The loop over dense rows is tight, so that its cache misses overlap.
Values column_of(const Matrix& matrix, IndexSpan rows, Feature feature) {
  Values column(rows.size());
  visit_values(matrix.element, matrix.values, [&](const auto* values) {
    if (!matrix.is_csr()) {
      for (Index k = 0; k < std::ssize(rows); ++k) {
        column[k] = values[matrix.stored_row(rows[k]) * matrix.columns + feature];
      }
      return;
    }
    for (Index k = 0; k < std::ssize(rows); ++k) {
      const std::int64_t* span = matrix.offsets + matrix.stored_row(rows[k]);
      const Feature* end = matrix.features + span[1];
      const Feature* found = std::lower_bound(matrix.features + span[0], end, feature);
      if (found != end && *found == feature) column[k] = values[found - matrix.features];
    }
  });
  return column;
}

struct Plane {
  Feature across = 0;
  double side = 0;
  double place = 0;
};

/// At the mean, which parts the two values of a one-hot column, and takes off far clusters.
Plane plane_through(const Matrix& matrix, IndexSpan sample, std::uint64_t seed) {
  std::uint64_t draws = scramble(seed) + sample[0];
  const auto jitter = [&] {
    return seed == 0 ? 0 : locality.jitter * (static_cast<double>(scramble(++draws)) * 0x1p-63 - 1);
  };
  const Buffer<double> low(2 * padded<double>(matrix.columns));
  const double* high = &low[padded<double>(matrix.columns)];
  enclose(matrix, sample, low.data());
  Plane plane;
  for (Feature f = 0; f < matrix.columns; ++f) {
    const double side = (high[f] - low[f]) * (1 + jitter());
    if (side > plane.side) plane = {f, side};
  }
  const Feature f = plane.across;
  plane.place = total(column_of(matrix, sample, f)) / real(std::ssize(sample));
  plane.place += jitter() * std::min(plane.place - low[f], high[f] - plane.place);
  return plane;
}

}  // namespace

void enclose(const Matrix& matrix, IndexSpan rows, double* corners) {
  const Index length = padded<double>(matrix.columns);
  const auto widen_box = simd::target().widen_box;
  const Buffer<double> values(length, 0.0);
  std::fill_n(corners, length, infinity);
  std::fill_n(corners + length, length, -infinity);
  for (Index k = 0; k < std::ssize(rows); ++k) {
    if (k + locality.rows_ahead < std::ssize(rows)) {
      matrix.visit_row(
          rows[k + locality.rows_ahead],
          [](const auto* later, const Feature*, Index count) { request_memory(later, count); });
    }
    matrix.read_row(rows[k], values.data());
    widen_box(corners, values.data(), length);
  }
}

Index cut(const Matrix& matrix, IndexSpan rows, std::span<Place> members, const LeafShape& shape,
          Team& team) {
  const Index count = std::ssize(members);
  if (count <= shape.small) return 0;
  Indices sample(std::min(count, locality.rows_for_a_cut));
  for (Index k = 0; k < std::ssize(sample); ++k) {
    sample[k] = rows[members[(2 * k + 1) * count / (2 * std::ssize(sample))]];
  }
  const Plane plane = plane_through(matrix, sample, shape.seed);
  if (count <= shape.largest && !(plane.side > shape.longest_side)) return 0;

  Vec<std::uint8_t> is_below(count);
  team.for_ranges(count, 1, tuning.costs.scattered_read, [&](Index first, Index last) {
    const Values column =
        column_of(matrix, take(rows, members.subspan(first, last - first)), plane.across);
    for (Index k = first; k < last; ++k) is_below[k] = column[k - first] < plane.place ? 1 : 0;
  });
  Indices above(count);
  Index below = 0;
  for (Index k = 0; k < count; ++k) {  // with no branch, which could not be predicted
    above[k - below] = members[below] = members[k];
    below += is_below[k];
  }
  std::copy_n(above.begin(), count - below, members.begin() + below);
  return 0 < below && below < count ? below : count / 2;
}

}  // namespace pysvm
