// A product with the kernel matrix in the widest type, from the caller's own rows, with each term's
// error followed on its own. It is some hundred times slower than the tiles.
#pragma once

#include "data/feature_space.hpp"
#include "kernel/kernel.hpp"
#include "kernel/operator.hpp"

namespace pysvm {

/// K[rows, :] times a combination. Only the dot product's points are centred as in `space`.
BoundedSums precise_product(const Kernel& kernel, const Matrix& matrix, const FeatureSpace& space,
                            IndexSpan rows, const Combination& columns, Team& team);

}  // namespace pysvm
