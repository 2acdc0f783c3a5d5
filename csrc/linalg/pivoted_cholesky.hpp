// A thin Z with Z Z' close to a positive semi-definite matrix, from just as many of its columns.
//
// Each column is taken where the diagonal of what is left is largest. No entry that is left is
// larger than that.
#pragma once

#include "base/matrix.hpp"
#include "linalg/row_matrix.hpp"

namespace pysvm {

class PivotedCholesky final : public RowMatrix {
 public:
  /// Returns a column of the matrix, which need only last until the next call.
  using Column = std::function<const double*(Index)>;

  /// Stops at `most_rank`, or once what is left is within `accuracy` of the largest entry.
  PivotedCholesky(Values diagonal, const Column& column, Index most_rank, double accuracy,
                  Team& team);

  /// The largest entry that is left, over the largest of all. It is 1 for an indefinite matrix.
  double remainder() const { return remainder_; }

  Index width() const override { return rows_.columns; }
  void add_to(double* w, IndexSpan rows, ValueSpan factors) const override;
  void project(IndexSpan rows, const double* w, double* out) const override;
  void add_outer_products(IndexSpan rows, ValueSpan factors, double* sum,
                          Team& team) const override;

 private:
  void add_column(Index rank, Index pivot, const double* column, Values& left, Team& team);

  Buffer<double> values_;
  Matrix rows_;
  Buffer<double> origin_;
  double remainder_ = 1;
};

}  // namespace pysvm
