#include <doctest/doctest.h>

#include "kernel/block.hpp"
#include "sample.hpp"

namespace pysvm {
namespace {

TEST_CASE("the cache evicts the row that was used longest ago") {
  RowCache<float> cache(10, 16, 3 * 16 * size_of<float>);
  REQUIRE(cache.capacity() == 3);
  for (const Index key : {0, 1, 2}) *cache.insert(key) = static_cast<float>(key);
  CHECK(*cache.find(0) == 0);
  cache.insert(7);
  CHECK(cache.find(1) == nullptr);
  CHECK(*cache.find(2) == 2);
  CHECK(cache.bytes_used() == 3 * 16 * size_of<float>);
  cache.clear();
  CHECK(cache.find(2) == nullptr);
  CHECK(cache.bytes_used() == 0);
}

TEST_CASE("the cache holds the two rows of a step, whatever its budget") {
  CHECK(RowCache<double>(10, 16, 0).capacity() == 2);
}

TEST_CASE("a block's rows and products do not depend on its cache") {
  const Sample sample(300, 6, 1);
  SampleOperator made(sample, sample_kernel("rbf"));
  const Indices points = index_range(0, sample.rows);
  const Indices part{5, 6, 100, 299};
  const Values steps{1, -2, 0.5, 3};
  BlockPlan cramped = made.data.plan().solver.float32;
  cramped.cache_bytes = 0;
  Block<float> roomy(*made.matrix, points, made.data.plan().solver.float32, made.context.team);
  Block<float> small(*made.matrix, points, cramped, made.context.team);

  BoundedSums cached(sample.rows);
  BoundedSums evicted(sample.rows);
  BoundedSums afresh(sample.rows);
  roomy.subtract_cached(part, steps, cached);
  small.subtract_cached(part, steps, evicted);
  small.subtract_afresh(part, steps, part, afresh);
  CHECK(cached.values == evicted.values);
  for (const Index v : points) {
    const bool skipped = std::binary_search(part.begin(), part.end(), v);
    REQUIRE(std::abs(afresh.values[v] - (skipped ? 0 : cached.values[v])) <=
            afresh.errors[v] + cached.errors[v]);
  }

  Block<float> inner(roomy, part);
  for (Index a = 0; a < 4; ++a) {
    for (Index b = 0; b < 4; ++b) CHECK(inner.row(a)[b] == small.row(part[a])[part[b]]);
  }
}

TEST_CASE("neighbours that are one point share a row") {
  const Sample sample(10, 3, 1);
  SampleOperator made(sample, sample_kernel("rbf"));
  const Indices points{2, 2, 5, 5};
  Block<double> block(*made.matrix, points, made.data.plan().solver.float64, made.context.team);
  CHECK(block.row(0) == block.row(1));
  CHECK(block.row(1) != block.row(2));
}

}  // namespace
}  // namespace pysvm
