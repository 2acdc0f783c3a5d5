// A matrix Z that is known only by what its rows do to vectors. All of it is in float64.
#pragma once

#include "base/buffer.hpp"
#include "base/team.hpp"

namespace pysvm {

class RowMatrix {
 public:
  RowMatrix() = default;
  RowMatrix(const RowMatrix&) = delete;
  RowMatrix& operator=(const RowMatrix&) = delete;
  virtual ~RowMatrix() = default;

  virtual Index width() const = 0;
  /// Vectors are aligned, and padded to this length.
  Index stride() const { return padded<double>(width()); }
  Buffer<double> zero_vectors(Index count) const { return {count * stride(), 0.0}; }

  /// w += the sum of factors[k] * Z[rows[k]], with compensated sums.
  virtual void add_to(double* w, IndexSpan rows, ValueSpan factors) const = 0;
  /// out[k] = Z[rows[k]] . w
  virtual void project(IndexSpan rows, const double* w, double* out) const = 0;
  /// Adds factors[k] * z z' for each z = Z[rows[k]] to the upper triangle of `sum`, whose rows are
  /// `stride` apart. What it leaves below the diagonal means nothing.
  virtual void add_outer_products(IndexSpan rows, ValueSpan factors, double* sum,
                                  Team& team) const = 0;
};

}  // namespace pysvm
