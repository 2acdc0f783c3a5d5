#include "solver/cholesky.hpp"

#include <cmath>

#include "simd/ops.hpp"

namespace pysvm {

bool Cholesky::factor(Team& team) {
  std::vector<const double*> rows(size_);
  std::vector<double> column(size_);
  for (Index i = 0; i < size_; ++i) {
    if (i % 64 == 63) team.check_in();
    double* current = row(i);
    rows[i] = current;
    for (Index k = 0; k < i; ++k) column[k] = rows[k][i];
    simd::ops<double>().subtract_rows(rows.data(), column.data(), i, i, size_ - i, current + i);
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
