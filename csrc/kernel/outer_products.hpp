// Weighted sums of x x', for the normal equations of the linear kernel.
#pragma once

#include "kernel/points.hpp"

namespace pysvm {

/// Adds weights[k] * x x' for each x = points[chosen[k]] to the upper triangle of `sum`, whose rows
/// are `points.vector_length()` apart. What it leaves below the diagonal means nothing.
void add_outer_products(const Points& points, IndexSpan chosen, std::span<const double> weights,
                        double* sum, Team& team);

/// The rough cost of that for each point, in processor cycles.
double outer_product_cycles(const Points& points);

}  // namespace pysvm
