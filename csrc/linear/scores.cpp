#include "linear/scores.hpp"

#include "base/prefetch.hpp"
#include "linear/vectors.hpp"
#include "plan/tuning.hpp"

namespace pysvm::linear {
namespace {

/// Writes the scores of some columns of `matrix`, by way of a copy in which they are rows.
void project_columns(const Matrix& matrix, Index first, Index last, Coefficients coefficients,
                     double* scores) {
  note("scores by columns");
  constexpr Index most = tuning.linear.transposed_rows;
  const Buffer<double> copy(most * matrix.rows);
  for (Index top = first; top < last; top += most) {
    const Index count = std::min(most, last - top);
    visit_values(matrix.element, matrix.values, [&](const auto* values) {
      for (Index f = 0; f < matrix.rows; ++f) {
        const auto* source = values + f * matrix.columns + top;
        request_memory(source + std::min(most, last - top - count), count);
        for (Index k = 0; k < count; ++k) copy[k * matrix.rows + f] = source[k];
      }
    });
    const Matrix rows{.rows = count, .columns = matrix.rows, .values = copy.data()};
    loops().project({rows, nullptr, 0, count}, coefficients,
                    scores + (top - first) * coefficients.outputs);
  }
}

}  // namespace

bool write_scores(const Matrix& matrix, bool is_transposed, Coefficients coefficients,
                  const double* intercepts, double* scores, Team& team) {
  const Index rows = is_transposed ? matrix.columns : matrix.rows;
  const Index outputs = coefficients.outputs;
  const double entries =
      matrix.is_csr() ? real(matrix.offsets[rows]) : real(matrix.rows * matrix.columns);
  const double term =
      matrix.is_csr() ? tuning.costs.sparse_pass_term : tuning.costs.dense_pass_term;
  const double row_cycles =
      tuning.costs.dense_pass_start * real(outputs) +
      entries / real(rows) * (term + real(outputs) * tuning.costs.product_term);
  std::atomic<bool> all_finite = true;
  team.for_ranges(rows, is_transposed ? tuning.linear.block_rows : simd::rows_together, row_cycles,
                  [&](Index first, Index last) {
                    double* part = scores + first * outputs;
                    if (is_transposed) {
                      project_columns(matrix, first, last, coefficients, part);
                    } else {
                      loops().project({matrix, nullptr, first, last - first}, coefficients, part);
                    }
                    for (Index k = 0; k < last - first && outputs > 1; ++k) {
                      for (Index o = 0; o < outputs; ++o) part[k * outputs + o] += intercepts[o];
                    }
                    const double shared = outputs > 1 ? 0 : intercepts[0];
                    // Zero times anything finite is zero.
                    if (sum_over((last - first) * outputs,
                                 [&](Index k) { return 0 * (part[k] += shared); }) != 0) {
                      all_finite = false;
                    }
                  });
  return all_finite;
}

}  // namespace pysvm::linear
