// A worst-case bound on the rounding error of weighted sums of kernel values.
//
// Each point x has a factor a(x). With unit roundoff e, the term w K(x, y) of a sum brings in an
// error of at most
//
//     e |w| a(x) a(y)                          for any kernel, and
//     e |w| a(x) a(y) (K(x, y) + rbf_floor)    for the RBF kernel.
//
// docs/algorithm.md derives the factors. Nothing in them supposes that errors cancel.
#pragma once

#include "kernel/kernel.hpp"
#include "kernel/points.hpp"

namespace pysvm {

/// A weighted sum moves to float64 after this many panels.
inline constexpr Index panels_in_a_run = 16;
/// So a term is rounded this often at most: as a weight, as a product, 16 times within its panel,
/// once for each panel of the run, and across the lanes. Wider vectors only make it fewer.
inline constexpr double sum_roundings = 1 + 1 + 16 + panels_in_a_run + 2;

/// What is left of an RBF value's error as the value vanishes, beside the factors: e^-5 / 4.
inline constexpr double rbf_floor = 0.0017;

/// Sums, and for each a bound on its distance from the exact one.
struct BoundedSums {
  std::vector<double> values;
  std::vector<double> errors;
};

/// The factor of each point, for values of type T in sums whose terms are rounded `roundings`
/// times. It is infinite where T could overflow.
template <class T>
std::vector<double> error_factors(const Kernel& kernel, const Points& points,
                                  double roundings = sum_roundings);

/// Sizes below this are counted as this, which leaves room for whatever underflow loses.
template <class T>
inline constexpr double least_size = std::numeric_limits<T>::min() / roundoff<T> / roundoff<T>;

/// |w| a(y): what a column adds to the bound.
template <class T>
double column_size(double weight, double factor) {
  return (std::abs(weight) + least_size<T>)*factor;
}

}  // namespace pysvm
