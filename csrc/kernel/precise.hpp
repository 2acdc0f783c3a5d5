// The widest floating-point type, for the rare sums that float64's worst case cannot settle.
#pragma once

#include "base/types.hpp"

namespace pysvm {

/// On some platforms it is no wider than float64. The bounds then gain only by being tighter.
using Wide = long double;

/// A number, and a worst-case bound on its error.
struct Precise {
  Wide value = 0;
  Wide error = 0;
};

/// The error of the standard library's exp, pow and tanh, as a share of the result.
inline constexpr Wide library_error = 8 * roundoff<Wide>;

/// What a kernel function can be computed from, for one pair of points.
struct PairSums {
  Precise dot;
  Precise squared_distance;
  Precise squared_norms[2];

  /// scale * dot + offset
  Precise affine(Wide scale, Wide offset) const {
    const Wide product = scale * dot.value;
    const Wide sizes = (product < 0 ? -product : product) + (offset < 0 ? -offset : offset);
    return {product + offset, scale * dot.error + 2 * roundoff<Wide> * sizes};
  }
};

}  // namespace pysvm
