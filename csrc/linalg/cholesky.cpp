#include "linalg/cholesky.hpp"

#include <cmath>

#include "linalg/symmetric.hpp"
#include "plan/tuning.hpp"

namespace pysvm {
namespace {

constexpr Index block_rows = tuning.hardware.cholesky_rows;

}  // namespace

bool Cholesky::factor(Team& team) {
  SymmetricProducts products(team);
  const Values negative(block_rows, -1.0);
  for (Index top = 0; top < size_; top += block_rows) {
    const Index bottom = std::min(size_, top + block_rows);
    if (!factor_rows(top, bottom)) return false;
    if (bottom == size_) break;
    // The rest of A loses these rows' share of U'U.
    team.check_in();
    products.add_outer({row(top) + bottom, block_rows, stride_ - bottom, stride_}, negative.data(),
                       {row(bottom) + bottom, size_ - bottom, stride_ - bottom, stride_});
  }
  return true;
}

/// Turns rows of A, which have lost the share of all the rows above `top`, into rows of U.
bool Cholesky::factor_rows(Index top, Index bottom) {
  const double* rows[block_rows];
  double column[block_rows];
  for (Index i = top; i < bottom; ++i) {
    double* current = row(i);
    rows[i - top] = current;
    for (Index k = 0; k < i - top; ++k) column[k] = rows[k][i];
    simd::ops<double>().subtract_rows(rows, column, i - top, i, size_ - i, current + i);
    if (!(current[i] > 0)) return false;
    const double inverse = 1 / std::sqrt(current[i]);
    for (Index j = i; j < size_; ++j) current[j] *= inverse;
  }
  return true;
}

void Cholesky::solve(double* b) const {
  const simd::Target& loops = simd::target();
  for (Index i = 0; i < size_; ++i) {
    if (b[i] == 0) continue;
    b[i] /= row(i)[i];
    loops.add_multiple(-b[i], row(i) + i + 1, b + i + 1, size_ - i - 1);
  }
  for (Index i = size_ - 1; i >= 0; --i) {
    b[i] = (b[i] - loops.dot(row(i) + i + 1, b + i + 1, size_ - i - 1)) / row(i)[i];
  }
}

void Cholesky::remove(Index k) {
  // The rows below take over row k's share of A, by one Givens rotation each.
  double* spare = row(k);
  for (Index i = k + 1; i < size_; ++i) {
    if (spare[i] == 0) continue;
    const double length = std::sqrt(row(i)[i] * row(i)[i] + spare[i] * spare[i]);
    simd::target().rotate(row(i)[i] / length, spare[i] / length, row(i) + i, spare + i, size_ - i);
  }
  for (Index i = 0; i < k; ++i) row(i)[k] = 0;
  std::fill(spare + k, spare + size_, 0.0);
  spare[k] = 1;
}

}  // namespace pysvm
