// The ways through the core that a trace records. tests/test_paths.py has a case for each.
#pragma once

#include <array>
#include <string_view>

#include "base/types.hpp"

namespace pysvm {

inline constexpr auto path_names = std::to_array<std::string_view>({
    // Layouts
    "dense panels",
    "sliced rows",
    "listed features",
    "differences",
    "sparse panels",
    "inverted index",
    "common columns",
    "vocabulary",
    "packing at each use",
    // Kernel values
    "dot table",
    "given rows",
    "product through the normal",
    "rows in chunks",
    "far points",
    "vanishing tile",
    "local sums",
    "mirrored product",
    // The solver
    "float32",
    "float64",
    "start from a sample",
    "direct",
    "working sets",
    "sweeps",
    "cached rows",
    "rows first",
    "shrinking",
    "newton",
    "momentum",
    "interior point",
    "pivoted cholesky",
    "polish",
    "recheck",
    "precise recheck",
    "capped",
    "salvage",
    // Models
    "warm start",
    "shared trainer",
    "no tube",
    "unreached pairs",
    "coefficients in place",
    "held-out recheck",
    // Linear models
    "used columns",
    "coordinate descent",
    "woken rows",
    "focus",
    "heavy columns",
    "parallel tangents",
    "factored hessian",
    "updated hessian",
    "conjugate gradients",
    "smoothing",
    "widening",
    "lasso on a hessian",
    "lasso on entries",
    "support step",
    "compensated sums",
    // Prediction
    "kernel sums",
    "normals",
    "screen",
    "tournament",
    "second look",
    "whole sum",
    "scores by columns",
});

/// Made from its name. A name that is not in the list does not compile.
struct Path {
  Index number = 0;

  consteval Path(const char* name) {
    while (path_names.at(number) != name) ++number;
  }
};

}  // namespace pysvm
