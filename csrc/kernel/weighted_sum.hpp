// The sum over columns j of weight[j] * K(row, j), with a bound on its rounding error.
//
// The terms are added in a fixed order, so a row's sum has the same bits in any batch.
#pragma once

#include "kernel/error_bound.hpp"
#include "kernel/evaluator.hpp"

namespace pysvm {

template <class T>
class WeightedSum {
 public:
  /// Borrows the columns. Bounds need `factors`, which has those of the columns' set of points.
  WeightedSum(const Columns<T>& columns, std::span<const double> weights,
              std::span<const double> factors = {});

  /// Adds the sum of each of `rows` to `sums`.
  void add(const Points& source, IndexSpan rows, double* sums) const;
  /// The same, and adds its bound to `errors`. `factors` has those of the points of `source`.
  void add(const Points& source, IndexSpan rows, std::span<const double> factors, double* sums,
           double* errors) const;

 private:
  static constexpr Index run = panels_in_a_run * simd::panel_width<T>;

  void add_tiles(const Points& source, IndexSpan rows, double* sums, double* size_sums) const;

  const Columns<T>* columns_;
  Buffer<T> weights_;
  Buffer<T> sizes_;  // only where errors shrink with the kernel's values
  double total_size_ = 0;
};

}  // namespace pysvm
