// What a kernel function has, with the defaults. Each function is one struct in one file, and
// all.hpp lists them. Beyond these defaults it must have:
//
//     name, traits      for users, and for the plan. They name its base/inner_product.hpp.
//     map               its value from a vector of dot products
//     precise           the same for one pair in the widest type, with a bound on its error
//     diagonal          K(x, x), given x.x
//     error_scale       an estimate a(x): K(u, v) is likely to be off by a(u) a(v) roundings
//     squared_factor    the square of the worst-case factor of kernel/error_bound.hpp
#pragma once

#include <cmath>

#include "kernel/error_bound.hpp"
#include "kernel/kernel_tile.hpp"
#include "simd/math.hpp"

namespace pysvm {

/// The parameters as a map reads them.
template <class T>
struct MapConstants {
  T scale;
  T offset;
  Index degree;
};

namespace functions {

struct Base {
  /// If so, `map` also gets a term for the row and one for the column, made from x.x.
  static constexpr bool uses_norms = false;
  static double term(const KernelParameters& /*p*/, double /*squared_norm*/) { return 0; }

  /// Below 1, the error bound shrinks with the values, which must be positive, down to this share.
  static constexpr double error_floor = 1;
  /// Where a function is flat for large arguments, larger error scales do not come true.
  static constexpr double largest_error_scale = infinity;

  static bool is_convex(const KernelParameters& /*p*/) { return true; }

  /// Points whose squared Euclidean distance is beyond this have a value of less than `value` in
  /// size.
  static double squared_reach(const KernelParameters& /*p*/, double /*value*/) { return infinity; }

  /// Points beyond this squared distance from the centre lose too many digits to dot products. If
  /// it is finite, the function must depend on distances alone.
  static double squared_radius(const KernelParameters& /*p*/) { return infinity; }

  static MapConstants<double> constants(const KernelParameters& p) {
    return {p.gamma, p.coef0, p.degree};
  }

  /// Turns a tile into kernel values. `map()` applies the function's map to all of it.
  template <class T, class Map>
  static void apply(const KernelTile<T>& /*tile*/, Map map) {
    map();
  }
};

}  // namespace functions
}  // namespace pysvm
