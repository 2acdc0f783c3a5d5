// A worst-case bound on the rounding error of weighted sums of kernel values.
//
// Each point x has a factor a(x), which its kernel function derives from the counts below. With
// unit roundoff e, the term c K(x, y) of a sum brings in an error of at most
//
//     e |c| a(x) a(y),   or, if the function has an error floor,   e |c| a(x) a(y) (K + floor).
//
// Nothing in it supposes that errors cancel. docs/algorithm.md has the derivation.
#pragma once

#include <cmath>

#include "base/lists.hpp"

namespace pysvm {

class Kernel;
class Points;

/// A weighted sum moves to float64 after this many panels.
inline constexpr Index panels_in_a_run = 8;
/// So a term is rounded this often at most: as a coefficient, 4 times in its group of vectors, 6
/// times across the groups and the lanes, and for each later panel of the run.
inline constexpr double sum_roundings = 1 + 4 + 6 + (panels_in_a_run - 1);

/// Covers the products of errors, the float64 sums that follow, and a bound's own rounding.
inline constexpr double second_order = 1.02;

/// How often things are rounded at most, on the way to a sum of kernel values of one point.
struct Rounding {
  double unit;  ///< The unit roundoff.
  double dot;   ///< A term of a dot product, its operands included.
  double norm;  ///< A term of a squared norm.
  double sum = sum_roundings;
  bool underflows = false;  ///< The point is not zero, but so small that its terms lose digits.

  /// n roundings in a row, or as many in an exponent, make an error of e^(n unit) - 1. This is at
  /// least that over n unit.
  double compounding(double n) const { return n * unit < 0.005 ? 1.005 : std::exp(n * unit); }
};

Rounding rounding_of(Precision precision, const Points& points, Index i);

/// The factor of each point, in sums whose terms are rounded `roundings` times. It is infinite
/// where the precision could overflow.
Vec<float> error_factors(Precision precision, const Kernel& kernel, const Points& points,
                         double roundings = sum_roundings);

/// Sizes are raised by this, which leaves room for whatever underflow loses.
template <class T>
inline constexpr double least_size = std::numeric_limits<T>::min() / roundoff<T> / roundoff<T>;

/// |c| a(y): what a column adds to the bound.
template <class T>
double column_size(double coefficient, float factor) {
  return (std::abs(coefficient) + least_size<T>)*factor;
}

/// The same for all the columns of a sum. point_of(j) is the point of column j.
template <class T, class PointOf>
double columns_size(ValueSpan coefficients, std::span<const float> factors, PointOf point_of) {
  double size = 0;
  for (Index j = 0; j < std::ssize(coefficients); ++j) {
    size += column_size<T>(coefficients[j], factors[point_of(j)]);
  }
  return size;
}

}  // namespace pysvm
