// The two forms of a squared loss's model around an iterate, over some of the columns.
#pragma once

#include "linear/hessian.hpp"
#include "linear/lasso.hpp"

namespace pysvm::linear {

/// From a Hessian that is up to date. The iterate's pull must be, too.
std::unique_ptr<Quadratic> from_hessian(const Iterate& iterate, double stiffness,
                                        const Hessian& hessian, IndexSpan columns);
/// From a copy of the curved rows' entries in those columns, for data too wide for a Hessian.
std::unique_ptr<Quadratic> from_entries(const Iterate& iterate, double stiffness, IndexSpan curved,
                                        IndexSpan columns);

}  // namespace pysvm::linear
