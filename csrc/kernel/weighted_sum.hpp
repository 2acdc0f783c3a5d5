// The sum over columns j of coefficient[j] * K(row, j), with a bound on its rounding error.
//
// The terms are added in a fixed order, so a row's sum has the same bits in any batch.
#pragma once

#include "base/bounded_sums.hpp"
#include "kernel/error_bound.hpp"
#include "kernel/evaluator.hpp"

namespace pysvm {

/// Coefficients as the loops read them, padded, with what each adds to a bound.
template <class T>
struct Terms {
  Buffer<T> coefficients;
  Buffer<T> sizes;  ///< Only with factors.
  double total_size = 0;

  Terms(IndexSpan points, ValueSpan exact, std::span<const float> factors);
};

/// The bound of a sum whose terms' sizes add up to `size`, and whose runs were joined by so many
/// float64 additions.
template <class T>
double bound_of_sum(double sum, double size, float factor, Index joinings) {
  const double joining = roundoff<double> * real(joinings);
  return (roundoff<T> + joining / sum_roundings) * factor * size + joining * std::abs(sum);
}

template <class T>
class WeightedSum {
 public:
  /// Is shown each tile of values, with its first row and column.
  using Observer = std::function<void(simd::Tile<T>, Index, Index)>;

  /// Borrows the columns. Bounds need `factors`, which has those of the columns' set of points.
  WeightedSum(const KernelColumns<T>& columns, ValueSpan coefficients,
              std::span<const float> factors = {});

  /// Adds the sum of each of `rows` to `sums`.
  void add(const Points& source, IndexSpan rows, double* sums) const;
  /// The same, and adds its bound to `errors`. `factors` has those of the points of `source`.
  void add(const Points& source, IndexSpan rows, std::span<const float> factors, double* sums,
           float* errors, const Observer& observe = {}) const;

 private:
  static constexpr Index run = panels_in_a_run * simd::panel_width<T>;

  void add_tiles(const Points& source, IndexSpan rows, double* sums, double* size_sums,
                 const Observer& observe) const;

  const KernelColumns<T>* columns_;
  Terms<T> terms_;
};

}  // namespace pysvm
