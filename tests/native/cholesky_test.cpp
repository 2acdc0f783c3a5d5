#include "linalg/cholesky.hpp"

#include <doctest/doctest.h>

#include <cmath>

#include "linalg/pivoted_cholesky.hpp"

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

TEST_CASE("a pivoted factor has the matrix's rank, and knows when there is none") {
  constexpr Index size = 50;
  Team team(2);
  for (const double sign : {1.0, -1.0}) {
    const auto entry = [=](Index i, Index j) {
      return 3 + sign * std::sin(real(i)) * std::sin(real(j));
    };
    Values diagonal(size);
    Values held(size);
    for (Index i = 0; i < size; ++i) diagonal[i] = entry(i, i);
    const auto column = [&](Index j) {
      for (Index i = 0; i < size; ++i) held[i] = entry(i, j);
      return held.data();
    };
    const PivotedCholesky factor(diagonal, column, 20, 1e-12, team);
    REQUIRE((factor.remainder() <= 1e-12) == (sign > 0));
    if (sign < 0) continue;
    CHECK(factor.width() == padded<double>(2));
    const Buffer<double> row = factor.zero_vectors(1);
    factor.add_to(row.data(), Indices{7}, Values{1});
    factor.project(index_range(0, size), row.data(), held.data());
    for (Index i = 0; i < size; ++i) CHECK(held[i] == doctest::Approx(entry(i, 7)).epsilon(1e-12));
  }
}

}  // namespace
}  // namespace pysvm
