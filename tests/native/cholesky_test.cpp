#include "linalg/cholesky.hpp"

#include <doctest/doctest.h>

#include <cmath>

namespace pysvm {
namespace {

double entry(Index i, Index j) { return std::pow(0.6, std::abs(i - j)) + (i == j ? 0.1 : 0); }

Cholesky filled(Index size) {
  Cholesky matrix(size);
  for (Index i = 0; i < size; ++i) {
    for (Index j = i; j < size; ++j) matrix.row(i)[j] = entry(i, j);
  }
  return matrix;
}

/// A x must give back the right-hand side, with row and column `removed` those of the identity.
void check_solution(const Cholesky& factor, Index size, Index removed) {
  Values x(size);
  for (Index i = 0; i < size; ++i) x[i] = std::sin(real(i + 1));
  factor.solve(x.data());
  for (Index i = 0; i < size; ++i) {
    double sum = i == removed ? x[i] : 0;
    for (Index j = 0; j < size && i != removed; ++j) sum += j == removed ? 0 : entry(i, j) * x[j];
    REQUIRE(std::abs(sum - std::sin(real(i + 1))) < 1e-12);
  }
}

TEST_CASE("a factor solves its system, also after losing a row") {
  Team team(2);
  for (const Index size : {1, 5, 64, 65, 203}) {
    CAPTURE(size);
    Cholesky factor = filled(size);
    REQUIRE(factor.factor(team));
    check_solution(factor, size, -1);
    factor.remove(size / 2);
    check_solution(factor, size, size / 2);
  }
}

TEST_CASE("an indefinite matrix is refused") {
  Team team(1);
  Cholesky factor = filled(100);
  factor.row(80)[80] = -1;
  CHECK_FALSE(factor.factor(team));
}

}  // namespace
}  // namespace pysvm
