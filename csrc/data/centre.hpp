// A point amid the rows. Subtracting it keeps a common offset from using up the precision.
#pragma once

#include "base/team.hpp"
#include "data/sparse_vector.hpp"

namespace pysvm {

Values centre_of_dense(const Matrix& matrix);

/// Sparse data is centred only where that leaves it sparse: in columns that nine rows all have.
SparseVector centre_of_sparse(const Matrix& matrix, Team& team);

/// About what share of the rows have a larger squared distance than this from the dense centre.
double share_beyond(const Matrix& matrix, double squared_radius);

}  // namespace pysvm
