#include "kernel/linear_operator.hpp"

#include "kernel/error_bound.hpp"

namespace pysvm {

BoundedSums LinearOperator::multiply(Precision /*precision*/, IndexSpan rows,
                                     const Combination& columns, Team& team) const {
  note("product through the normal");
  const Buffer<double> normal = vectors_->zero_vectors(1);
  vectors_->add_to(normal.data(), columns.points, columns.coefficients);
  // The normal's sums are compensated, so its terms are rounded less often than the factors allow.
  const std::span<const float> factors = error_factors(Precision::float64);
  const double size = columns_size<double>(columns.coefficients, factors,
                                           [&](Index j) { return columns.points[j]; });

  BoundedSums sums(std::ssize(rows));
  team.for_ranges(std::ssize(rows), simd::rows_together, vectors_->plan().pass_cycles,
                  [&](Index first, Index last) {
                    vectors_->project(rows.subspan(first, last - first), normal.data(),
                                      &sums.values[first]);
                    for (Index k = first; k < last; ++k) {
                      sums.widen(k, roundoff<double> * size * factors[rows[k]]);
                    }
                  });
  return sums;
}

}  // namespace pysvm
