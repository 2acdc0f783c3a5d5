// Symmetric matrix products in float64, on all threads.
//
// Each adds to the upper triangle of `sum`, whose rows are aligned and padded. What it leaves
// below the diagonal means nothing.
#pragma once

#include "base/team.hpp"
#include "simd/ops.hpp"

namespace pysvm {

/// Holds the packed operands, so that a sequence of products allocates them once.
class SymmetricProducts {
 public:
  explicit SymmetricProducts(Team& team) : team_(&team) {}

  /// sum += A A': the dot products of the rows, which are padded with zeros.
  void add_dots(simd::Tile<double> rows, simd::Tile<double> sum);

  /// sum += A' diag(factors) A: the weighted outer products of the rows.
  void add_outer(simd::Tile<double> rows, const double* factors, simd::Tile<double> sum);

 private:
  void multiply(simd::Tile<double> left, simd::Tile<double> sum) const;

  Team* team_;
  Buffer<double> transposed_;
  Buffer<double> panels_;
};

/// sum += the weighted outer products of some rows, which load(some of them, tile) writes out.
void add_outer_products(const std::function<void(IndexSpan, simd::Tile<double>)>& load,
                        IndexSpan rows, ValueSpan factors, simd::Tile<double> sum, Team& team);

}  // namespace pysvm
