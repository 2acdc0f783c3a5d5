// The operator of a matrix that the caller gives, whose rows can be read where they lie.
#pragma once

#include "kernel/tiled_operator.hpp"

namespace pysvm {

class GivenOperator final : public TiledOperator {
 public:
  GivenOperator(const Kernel& kernel, const Points& points, const FeatureSpace& space);

  /// Always in float64.
  BoundedSums multiply(Precision precision, IndexSpan rows, const Combination& columns,
                       Team& team) const override;
  bool subtract_in_place(IndexSpan rows, IndexSpan columns, ValueSpan coefficients, double* target,
                         Team& team) const override;

 private:
  Matrix values_;
};

}  // namespace pysvm
