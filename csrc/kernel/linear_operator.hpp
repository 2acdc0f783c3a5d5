// The operator of the dot product: K beta = X (X' beta) needs no kernel values.
#pragma once

#include "kernel/tiled_operator.hpp"

namespace pysvm {

class LinearOperator final : public TiledOperator {
 public:
  LinearOperator(const Kernel& kernel, const Vectors& vectors)
      : TiledOperator(kernel, vectors, vectors.space()), vectors_(&vectors) {}

  /// Always in float64.
  BoundedSums multiply(Precision precision, IndexSpan rows, const Combination& columns,
                       Team& team) const override;
  const RowMatrix* factor() const override { return vectors_; }

 private:
  const Vectors* vectors_;
};

/// With a table at hand products come from that, but the rows are still its factor.
class TabulatedLinearOperator final : public MirroredOperator {
 public:
  TabulatedLinearOperator(const Kernel& kernel, const Points& table, const Vectors& vectors)
      : MirroredOperator(kernel, table, vectors.space()), vectors_(&vectors) {}

  const RowMatrix* factor() const override { return vectors_; }

 private:
  const Vectors* vectors_;
};

}  // namespace pysvm
