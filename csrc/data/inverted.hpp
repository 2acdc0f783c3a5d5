// The inverted layout, for text: sparse rows against an index, and panels of the common columns.
#pragma once

#include "data/sparse.hpp"

namespace pysvm {

class InvertedPoints final : public SparsePoints {
 public:
  using SparsePoints::SparsePoints;

 private:
  std::unique_ptr<Columns<float>> pack_as(float type, IndexSpan chosen, Packing packing,
                                          Team& team) const override;
  std::unique_ptr<Columns<double>> pack_as(double type, IndexSpan chosen, Packing packing,
                                           Team& team) const override;
};

}  // namespace pysvm
