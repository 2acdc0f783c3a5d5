#include "data/statistics.hpp"

#include <cmath>

#include "plan/tuning.hpp"
#include "simd/ops.hpp"

namespace pysvm {
namespace {

struct Totals {
  double sum = 0;
  double nonzeros = 0;
};

double entries(const Matrix& matrix) {
  return static_cast<double>(matrix.rows) * static_cast<double>(matrix.columns);
}

Totals add_up(const Matrix& matrix, const double* mean, InnerProduct inner, Team& team) {
  constexpr Index block_rows = tuning.data.moment_rows;
  Vec<simd::Moments> blocks(ceil_div(matrix.rows, block_rows));
  const double cycles = matrix.is_csr() ? tuning.costs.moment_row * real(matrix.rows)
                                        : tuning.costs.moment_entry * entries(matrix);
  team.for_each(std::ssize(blocks), cycles, [&](Index block) {
    const Index first = block * block_rows;
    blocks[block] = simd::target().moments(matrix, first, std::min(first + block_rows, matrix.rows),
                                           mean, inner);
  });
  Totals totals;
  for (const simd::Moments& block : blocks) {
    for (const double lane : block.sum) totals.sum += lane;
    totals.nonzeros += block.nonzeros;
  }
  return totals;
}

}  // namespace

Statistics measure(const Matrix& matrix, Team& team) {
  const Totals totals = add_up(matrix, nullptr, InnerProduct::plain, team);
  return {.nonzeros = totals.nonzeros, .mean = totals.sum / std::max(1.0, entries(matrix))};
}

double spread(const Matrix& matrix, const Statistics& statistics, InnerProduct inner, Team& team) {
  if (!allows_negatives(inner)) return statistics.mean;
  const double zeros = entries(matrix) - statistics.nonzeros;
  const double from_zeros = zeros > 0 ? zeros * norm_term(inner, statistics.mean) : 0;
  const double found =
      (add_up(matrix, &statistics.mean, inner, team).sum + from_zeros) / entries(matrix);
  // Constant data would otherwise be given the spread of the rounding error in its mean.
  return found < norm_term(inner, 32 * roundoff<double> * statistics.mean) ? 0 : found;
}

bool all_finite(const Matrix& matrix, const Statistics& statistics) {
  if (std::isfinite(statistics.mean)) return true;
  bool finite = true;  // the sum may only have overflowed
  for (Index row = 0; row < matrix.rows && finite; ++row) {
    matrix.for_each_entry(row, [&](Feature, double x) { finite = finite && std::isfinite(x); });
  }
  return finite;
}

}  // namespace pysvm
