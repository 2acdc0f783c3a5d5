// The usual form of the operator: kernel values from tiles of dot products, computed or looked up.
#pragma once

#include "base/lazy.hpp"
#include "data/points.hpp"
#include "kernel/kernel.hpp"
#include "kernel/operator.hpp"

namespace pysvm {

class TiledOperator : public KernelOperator {
 public:
  /// Borrows the points and their space. Error scales take no squared norm as smaller than
  /// `least_norm`.
  TiledOperator(const Kernel& kernel, const Points& points, const FeatureSpace& space,
                double least_norm = 0);

  double diagonal(Index point) const final;
  BoundedSums multiply(Precision precision, IndexSpan rows, const Combination& columns,
                       Team& team) const override;
  BoundedSums multiply_precisely(IndexSpan rows, const Combination& columns,
                                 Team& team) const final;
  std::span<const float> error_factors(Precision precision) const final;
  const ErrorScales& error_scales() const final { return scales_; }

 protected:
  const Kernel& kernel() const { return kernel_; }
  const Points& points() const { return *points_; }

 private:
  std::unique_ptr<RowWriter<float>> make_writer(float type, IndexSpan columns, bool keep,
                                                Team& team) const final;
  std::unique_ptr<RowWriter<double>> make_writer(double type, IndexSpan columns, bool keep,
                                                 Team& team) const final;
  template <class T>
  BoundedSums multiply_as(IndexSpan rows, const Combination& columns, Team& team) const;

  Kernel kernel_;
  const Points* points_;
  const FeatureSpace* space_;
  ErrorScales scales_;
  Lazy<Vec<float>> factors_[2];  // by precision
};

/// The same, for a symmetric matrix whose products compute every value.
class MirroredOperator : public TiledOperator, public Mirror {
 public:
  using TiledOperator::TiledOperator;

  const Mirror* mirror() const final { return this; }

 private:
  BoundedSums multiply_own(Precision precision, const Combination& columns, Team& team) const final;
};

}  // namespace pysvm
