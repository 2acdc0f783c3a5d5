// The tree of boxes, and the operator that leaves out far points.
#include <doctest/doctest.h>

#include "data/cells.hpp"
#include "sample.hpp"

namespace pysvm {
namespace {

const Kernel narrow("rbf", {.gamma = 300});

TEST_CASE("a tree holds each row once, and misses no row in reach") {
  const Sample sample(900, 3, 0.8);
  const Indices all = index_range(0, sample.rows);
  const double reach = narrow.squared_reach(1e-9);
  Team team(2);
  const BoxTree tree(sample.matrix(), all, {.largest = 20, .seed = 1}, team);
  const Cells cells(sample.matrix(), team);
  for (const Vec<Indices>& near :
       {tree.rows_in_reach(sample.matrix(), all, reach), cells.rows_in_reach(tree, all, reach)}) {
    Indices seen;
    Index left_out = 0;
    for (Index leaf = 0; leaf < tree.leaves(); ++leaf) {
      CHECK(tree.members(leaf).size() <= 20);
      for (const Place member : tree.members(leaf)) {
        seen.push_back(member);
        for (const Place row : all) {
          if (std::binary_search(near[leaf].begin(), near[leaf].end(), row)) continue;
          ++left_out;
          if (sample.kernel_value(narrow, row, member) > 1e-9) FAIL("a near pair was left out");
        }
      }
    }
    std::sort(seen.begin(), seen.end());
    CHECK(seen == all);
    CHECK(left_out > sample.rows * sample.rows / 2);
  }
}

TEST_CASE("the bound of a local product covers what it leaves out") {
  const Sample sample(6000, 2, 1);
  const SampleOperator made(sample, narrow);
  REQUIRE(made.matrix->neighbours() != nullptr);
  Team team(2);
  const Indices rows = index_range(0, 400);
  Combination columns(0);  // on one side only, so that many rows meet none of them
  for (Place j = 0; j < sample.rows; ++j) columns.add(j, sample.values[2 * j] > 0.8 ? 0.7 : 0);
  for (const Precision precision : {Precision::float32, Precision::float64}) {
    const BoundedSums product = made.matrix->multiply(precision, rows, columns, team);
    CHECK(std::count(product.values.begin(), product.values.end(), 0.0) > 100);
    for (const Index i : rows) {
      long double exact = 0;
      for (const Index j : columns.points) exact += 0.7 * sample.kernel_value(narrow, i, j);
      REQUIRE(std::abs(product.values[i] - exact) <= product.errors[i]);
    }
  }
}

TEST_CASE("the sets of a round barely act on each other") {
  const Sample sample(6000, 2, 1);
  const SampleOperator made(sample, narrow);
  Team team(2);
  const auto rounds = made.matrix->neighbours()->rounds(index_range(0, 600), 20, 1, team);
  Index count = 0;
  for (const Vec<Indices>& sets : rounds) {
    Indices earlier;
    for (const Indices& set : sets) {
      for (const Index i : set) {
        for (const Index j : earlier) {
          REQUIRE(sample.kernel_value(narrow, i, j) <= tuning.locality.weak_value);
        }
      }
      earlier.insert(earlier.end(), set.begin(), set.end());
    }
    count += std::ssize(earlier);
  }
  CHECK(count == 600);
  CHECK(rounds.size() < 600 / 20 / 2);
}

}  // namespace
}  // namespace pysvm
