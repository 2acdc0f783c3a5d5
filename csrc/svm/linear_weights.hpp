// The normal vectors w = sum of coefficient * support vector, of a model with the linear kernel.
#pragma once

#include "kernel/points.hpp"
#include "svm/model.hpp"

namespace pysvm {

/// Whether the coefficients of each pair sum to zero, but for rounding.
bool sums_to_zero(const Expansion& expansion);

/// Adds one pair's normal to `w`. If the points are centred, an offset in the data costs it
/// nothing.
void add_normal(const Expansion& expansion, ClassPair pair, const Points& support_vectors,
                double* w);

/// The normals of all the pairs, one to a row, in the columns of the data.
SparseRows normals(const Expansion& expansion, const Points& support_vectors);

/// For each pair, w . x.
std::vector<double> normals_dot(const Expansion& expansion, const Points& support_vectors,
                                const SparseVector& x);

}  // namespace pysvm
