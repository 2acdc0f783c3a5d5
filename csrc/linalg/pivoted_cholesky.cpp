#include "linalg/pivoted_cholesky.hpp"

#include <cmath>
#include <cstring>

#include "linalg/symmetric.hpp"
#include "plan/tuning.hpp"

namespace pysvm {

PivotedCholesky::PivotedCholesky(Values diagonal, const Column& column, Index most_rank,
                                 double accuracy, Team& team)
    : values_(std::ssize(diagonal) * padded<double>(most_rank), 0.0),
      rows_{.rows = std::ssize(diagonal),
            .columns = padded<double>(most_rank),
            .values = values_.data()},
      origin_(rows_.columns, 0.0) {
  Values& left = diagonal;
  const double largest = *std::max_element(left.begin(), left.end());
  Index rank = 0;
  for (; largest > 0; ++rank) {
    const auto [lowest, pivot] = std::minmax_element(left.begin(), left.end());
    const bool is_indefinite = *lowest < -std::sqrt(accuracy) * largest;
    remainder_ = is_indefinite ? 1 : *pivot / largest;
    if (is_indefinite || !(remainder_ > accuracy) || rank == most_rank) break;
    team.check_in();
    add_column(rank, pivot - left.begin(), column(pivot - left.begin()), left, team);
  }
  const Index length = padded<double>(std::max<Index>(rank, 1));
  for (Index i = 0; i < rows_.rows; ++i) {
    std::memmove(&values_[i * length], &values_[i * rows_.columns], length * sizeof(double));
  }
  rows_.columns = length;
}

void PivotedCholesky::add_column(Index rank, Index pivot, const double* column, Values& left,
                                 Team& team) {
  const double* const row = &values_[pivot * rows_.columns];
  const Values known(row, row + rank);
  const double scale = 1 / std::sqrt(left[pivot]);
  const double cycles = tuning.costs.dense_pass_start + real(rank) * tuning.costs.dense_pass_term;
  team.for_ranges(rows_.rows, 1, cycles, [&](Index first, Index last) {
    for (Index i = first; i < last; ++i) {
      double* const own = &values_[i * rows_.columns];
      own[rank] = scale * (column[i] - simd::target().dot(own, known.data(), rank));
      left[i] -= own[rank] * own[rank];
    }
  });
  left[pivot] = 0;
}

void PivotedCholesky::add_to(double* w, IndexSpan rows, ValueSpan factors) const {
  const Buffer<double> lost = zero_vectors(1);
  simd::target().add_rows({rows_, rows.data(), std::ssize(rows), origin_.data()}, factors.data(), w,
                          lost.data());
}

void PivotedCholesky::project(IndexSpan rows, const double* w, double* out) const {
  simd::target().project({rows_, rows.data(), std::ssize(rows), origin_.data()}, w, out);
}

void PivotedCholesky::add_outer_products(IndexSpan rows, ValueSpan factors, double* sum,
                                         Team& team) const {
  const auto load = [&](IndexSpan some, simd::Tile<double> tile) {
    simd::ops<double>().load_rows(rows_, some.data(), origin_.data(), {0, width()}, tile);
  };
  pysvm::add_outer_products(load, rows, factors, {sum, width(), stride(), stride()}, team);
}

}  // namespace pysvm
