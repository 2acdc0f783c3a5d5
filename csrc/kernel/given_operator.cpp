#include "kernel/given_operator.hpp"

#include <cmath>

#include "plan/tuning.hpp"

namespace pysvm {
namespace {

/// A given kernel can be large off a small diagonal, so one of its rows sets a floor.
double typical_entry(const Matrix& values) {
  double mean = 0;
  values.for_each_entry(
      0, [&](Feature, double value) { mean += std::abs(value) / real(values.columns); });
  return mean;
}

}  // namespace

GivenOperator::GivenOperator(const Kernel& kernel, const Points& points, const FeatureSpace& space)
    : TiledOperator(kernel, points, space, typical_entry(points.matrix())),
      values_(points.matrix()) {}

BoundedSums GivenOperator::multiply(Precision /*precision*/, IndexSpan rows,
                                    const Combination& columns, Team& team) const {
  constexpr Index lanes = 4;  // independent sums, so that the additions overlap
  const Index count = std::ssize(columns.points);
  BoundedSums sums(std::ssize(rows));
  const auto multiply_row = [&](Index k, const auto* row) {
    double partial[lanes] = {};
    double sizes[lanes] = {};
    const auto add = [&](Index lane, Index j) {
      const double term = columns.coefficients[j] * row[columns.points[j]];
      partial[lane] += term;
      sizes[lane] += std::abs(term);
    };
    const Index whole = count - count % lanes;
    for (Index j = 0; j < whole; j += lanes) {
      for (Index lane = 0; lane < lanes; ++lane) add(lane, j + lane);
    }
    for (Index j = whole; j < count; ++j) add(0, j);
    sums.update(k, total(partial), roundoff<double> * real(count + lanes) * total(sizes));
  };
  team.for_ranges(
      std::ssize(rows), 1, tuning.costs.gather * real(count), [&](Index first, Index last) {
        for (Index k = first; k < last; ++k) {
          values_.visit_row(rows[k],
                            [&](const auto* row, const Feature*, Index) { multiply_row(k, row); });
        }
      });
  note_kernel_values(std::ssize(rows) * count);
  return sums;
}

bool GivenOperator::subtract_in_place(IndexSpan rows, IndexSpan columns, ValueSpan coefficients,
                                      double* target, Team& team) const {
  const bool is_few =
      real(std::ssize(rows)) <= tuning.algorithm.whole_row_share * real(values_.rows);
  if (is_few || !values_.is_floating()) return false;
  note("given rows");
  Values change(values_.columns);
  visit_values(values_.element, values_.values, [&]<class T>(const T* values) {
    if constexpr (std::is_floating_point_v<T>) {
      Vec<const T*> sources;
      for (const Index column : columns) sources.push_back(values + column * values_.columns);
      subtract_rows<T>(sources, coefficients.data(), change, team);
    }
  });
  for (Index k = 0; k < std::ssize(rows); ++k) target[k] += change[rows[k]];
  return true;
}

}  // namespace pysvm
