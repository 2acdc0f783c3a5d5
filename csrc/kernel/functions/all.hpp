// The kernel functions.
#pragma once

#include <tuple>

#include "kernel/functions/chi_squared.hpp"
#include "kernel/functions/cosine.hpp"
#include "kernel/functions/given.hpp"
#include "kernel/functions/intersection.hpp"
#include "kernel/functions/laplacian.hpp"
#include "kernel/functions/linear.hpp"
#include "kernel/functions/polynomial.hpp"
#include "kernel/functions/rbf.hpp"
#include "kernel/functions/tanh.hpp"
#include "kernel/functions/tanimoto.hpp"

namespace pysvm::functions {

using All = std::tuple<Linear, Polynomial, Rbf, Tanh, Laplacian, ChiSquared, Intersection, Cosine,
                       Tanimoto, Given>;
inline constexpr std::size_t count = std::tuple_size_v<All>;

}  // namespace pysvm::functions
