// The sum over columns j of coefficient[j] * K(row, j), with a bound on its rounding error.
//
// The terms are added in a fixed order, so a row's sum has the same bits in any batch.
#pragma once

#include "base/bounded_sums.hpp"
#include "kernel/error_bound.hpp"
#include "kernel/evaluator.hpp"

namespace pysvm {

template <class T>
class WeightedSum {
 public:
  /// Borrows the columns. Bounds need `factors`, which has those of the columns' set of points.
  WeightedSum(const KernelColumns<T>& columns, ValueSpan coefficients,
              std::span<const float> factors = {});

  /// Adds the sum of each of `rows` to `sums`.
  void add(const Points& source, IndexSpan rows, double* sums) const;
  /// The same, and adds its bound to `errors`. `factors` has those of the points of `source`.
  void add(const Points& source, IndexSpan rows, std::span<const float> factors, double* sums,
           float* errors) const;

 private:
  static constexpr Index run = panels_in_a_run * simd::panel_width<T>;

  void add_tiles(const Points& source, IndexSpan rows, double* sums, double* size_sums) const;

  const KernelColumns<T>* columns_;
  Buffer<T> coefficients_;
  Buffer<T> sizes_;  // only where errors shrink with the kernel's values
  double total_size_ = 0;
};

}  // namespace pysvm
