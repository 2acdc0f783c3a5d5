// A weighted sum of kernel values that leaves out the columns that are too far away to matter.
//
// The columns lie in the leaves of a tree, and a row meets only the leaves within its reach. Which
// those are depends on that row alone, so its sum has the same bits in any batch.
#pragma once

#include "data/cells.hpp"
#include "kernel/reach.hpp"
#include "kernel/weighted_sum.hpp"

namespace pysvm {

/// The most that a sum with these coefficients loses to the columns that are out of reach.
template <class T>
double most_left_out_of(ValueSpan coefficients) {
  double size = 0;
  for (const double coefficient : coefficients) size += std::abs(coefficient);
  return second_order * negligible_value<T> * size;
}

template <class T>
class LocalSum {
 public:
  /// Borrows the points. `columns` must not be empty. The rest is as for WeightedSum.
  LocalSum(const Kernel& kernel, const Points& points, IndexSpan columns, ValueSpan coefficients,
           std::span<const float> factors, Team& team, Packing packing = Packing::now);

  /// The most that a sum leaves out.
  double left_out() const { return left_out_; }

  /// The sum of each of `rows`, and its bound if `factors` has those of the points of `source`.
  /// That is quicker with the `cells` of its matrix, which keep a few more terms.
  BoundedSums operator()(const Points& source, IndexSpan rows, std::span<const float> factors,
                         const Cells* cells = nullptr) const;
  /// The sum of one row, with nothing left out.
  double whole_sum(const Points& source, Place row) const;

 private:
  struct Leaf {
    Indices chosen;
    KernelColumns<T> columns;
    WeightedSum<T> sum;

    Leaf(const Kernel& kernel, const Points& points, Indices own, ValueSpan coefficients,
         std::span<const float> factors, Team& team, Packing packing)
        : chosen(std::move(own)),
          columns(kernel, points, chosen, team, packing),
          sum(columns, coefficients, factors) {}
  };

  double squared_reach_;
  double left_out_;
  BoxTree tree_;
  Vec<std::unique_ptr<const Leaf>> leaves_;
};

}  // namespace pysvm
