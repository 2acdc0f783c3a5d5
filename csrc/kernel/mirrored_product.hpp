// K[points, points] times coefficients. A value above the diagonal serves for its mirror image too.
#pragma once

#include "kernel/evaluator.hpp"
#include "kernel/operator.hpp"

namespace pysvm {

/// `factors` are the error factors of all the points.
template <class T>
BoundedSums mirrored_product(const Kernel& kernel, const Points& points, const Combination& columns,
                             std::span<const float> factors, Team& team);

}  // namespace pysvm
