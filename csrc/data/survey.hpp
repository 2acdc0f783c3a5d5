// Measures what a plan needs to know of a matrix.
#pragma once

#include "base/matrix.hpp"
#include "base/team.hpp"
#include "plan/facts.hpp"

namespace pysvm {

struct Survey {
  DataProfile profile;
  /// The columns in use, in order, if they are a small part of all. Otherwise empty.
  Vec<Feature> vocabulary{};
  /// The columns that the profile's recurrences belong to.
  Vec<Feature> recurring{};
};

/// Only the numbers of rows and columns, which is all that a table has.
inline Survey shape_of(const Matrix& matrix) {
  return {{.rows = matrix.rows, .columns = matrix.columns}};
}

Survey survey(const Matrix& matrix, double nonzeros, Team& team);
/// The same, but it counts the nonzeros, and stops once they are enough to make the data dense.
Survey survey(const Matrix& matrix, Team& team);

/// The k-th of `count` evenly spread rows.
inline Index spread_row(const Matrix& matrix, Index k, Index count) {
  return (2 * k + 1) * matrix.rows / (2 * count);
}

/// The columns of the nonzero entries of `count` evenly spread rows, sorted, with repeats.
Vec<Feature> sorted_columns(const Matrix& matrix, Index count, Team& team);

}  // namespace pysvm
