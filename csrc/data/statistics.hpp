// Summaries of all the entries of a matrix, zeros included.
//
// They depend on the values alone: not on dense or CSR storage, nor on the number of threads.
#pragma once

#include "base/inner_product.hpp"
#include "base/matrix.hpp"
#include "base/team.hpp"

namespace pysvm {

struct Statistics {
  double nonzeros = 0;
  double mean = 0;
};

Statistics measure(const Matrix& matrix, Team& team);

/// The mean norm term of the entries: about zero if they may not be negative, or else about their
/// mean. For the plain product that is the population variance. It takes a second pass, so that a
/// common offset costs no accuracy.
double spread(const Matrix& matrix, const Statistics& statistics, InnerProduct inner, Team& team);

/// Whether the matrix is free of NaN and infinity.
bool all_finite(const Matrix& matrix, const Statistics& statistics);

}  // namespace pysvm
