// The support vectors of a LIBSVM model file. Python takes ten times as long to print them.
#pragma once

#include <string>

#include "base/matrix.hpp"

namespace pysvm {

/// A line for each row: its `count` coefficients, then index:value pairs.
std::string vector_lines(ValueSpan coefficients, Index count, const Matrix& vectors);

}  // namespace pysvm
