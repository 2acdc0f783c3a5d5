// A linear model's scores for the caller's rows.
#pragma once

#include "base/team.hpp"
#include "linear/loops.hpp"

namespace pysvm::linear {

/// Writes the scores row by row. If `is_transposed`, the matrix is dense and its columns are the
/// rows. Returns whether all the scores are finite, as they are not if any entry is not.
bool write_scores(const Matrix& matrix, bool is_transposed, Coefficients coefficients,
                  const double* intercepts, double* scores, Team& team);

}  // namespace pysvm::linear
