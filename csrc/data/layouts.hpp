// Makes the points of whichever layout a space has.
#pragma once

#include "data/points.hpp"

namespace pysvm {

/// Borrows the matrix's data and the space.
std::unique_ptr<Points> make_points(const Matrix& matrix, const FeatureSpace& space, Team& team);

}  // namespace pysvm
