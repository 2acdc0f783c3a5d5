// How many directions the rows of a matrix spread in.
#pragma once

#include "base/matrix.hpp"

namespace pysvm {

/// An estimate of trace(S)^2 / trace(S^2), where S is the covariance, from a few pairs of rows.
double effective_dimension(const Matrix& matrix);

}  // namespace pysvm
