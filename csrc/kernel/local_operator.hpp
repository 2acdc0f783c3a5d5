// The form of the operator for a narrow kernel, most of whose values are too small to matter.
#pragma once

#include "data/cells.hpp"
#include "kernel/tiled_operator.hpp"

namespace pysvm {

class LocalOperator final : public TiledOperator, public Neighbours {
 public:
  /// Borrows the points, their space and their cells, which it makes on first use.
  LocalOperator(const Kernel& kernel, const Points& points, const FeatureSpace& space,
                const Lazy<Cells>& cells)
      : TiledOperator(kernel, points, space), cells_(&cells) {}

  BoundedSums multiply(Precision precision, IndexSpan rows, const Combination& columns,
                       Team& team) const override;

  const Neighbours* neighbours() const override { return this; }
  Vec<Vec<Indices>> rounds(IndexSpan chosen, Index set_size, std::uint64_t seed,
                           Team& team) const override;

 private:
  template <class T>
  BoundedSums multiply_nearby(IndexSpan rows, const Combination& columns, Team& team) const;

  const Lazy<Cells>* cells_;
};

}  // namespace pysvm
