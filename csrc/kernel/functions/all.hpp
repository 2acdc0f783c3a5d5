// The kernel functions.
#pragma once

#include <tuple>

#include "kernel/functions/given.hpp"
#include "kernel/functions/linear.hpp"
#include "kernel/functions/polynomial.hpp"
#include "kernel/functions/rbf.hpp"
#include "kernel/functions/tanh.hpp"

namespace pysvm::functions {

using All = std::tuple<Linear, Polynomial, Rbf, Tanh, Given>;
inline constexpr std::size_t count = std::tuple_size_v<All>;

}  // namespace pysvm::functions
