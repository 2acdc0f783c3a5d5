#include "kernel/error_bound.hpp"

#include "kernel/precision.hpp"

namespace pysvm {
namespace {

/// Covers the products of errors, the float64 sums that follow, and the bound's own rounding.
constexpr double second_order = 1.02;
/// The error of the vector loops' 2^x and tanh, in roundings.
constexpr double function_roundings = 10;

/// At least (e^x - 1) / x: an error of x in an exponent is one of e^x - 1 in the power.
double compounding(double x) { return x < 0.005 ? 1.005 : std::exp(x); }

}  // namespace

template <class T>
std::vector<double> error_factors(const Kernel& kernel, const Points& points, double roundings) {
  constexpr double e = roundoff<T>;
  constexpr double tiny = least_size<T>;
  // Norms are summed in float64, and then rounded to T.
  const double norm = roundoff<double> / e * static_cast<double>(points.columns() + 8) + 1;
  const bool gamma_fits = kernel.gamma == 0 || (tiny < kernel.gamma && kernel.gamma < 1 / tiny);
  std::vector<double> factors(points.size());
  for (Index i = 0; i < points.size(); ++i) {
    const double squared_norm = std::abs(points.squared_norm(i)) + tiny;
    const double dot = points.dot_roundings<T>(i);
    const double reach = kernel.gamma * squared_norm;
    const double base = reach + std::abs(kernel.coef0);
    double square = 0;
    if (kernel.kind == KernelKind::rbf) {
      const double exponent =
          2 * (dot + norm + 3) * std::min(reach, far_from_centre) + 4 * (norm + 2);
      square = (exponent + function_roundings + roundings) * compounding(e * exponent);
    } else if (kernel.kind == KernelKind::poly) {
      const auto degree = static_cast<double>(kernel.degree);
      const double power = degree * (dot + 4);
      square = (power + roundings) * std::pow(base, degree) * compounding(e * power);
    } else if (kernel.kind == KernelKind::sigmoid) {
      square = (dot + 3 + function_roundings + roundings) * base * compounding(e * dot);
    } else {
      square = (dot + roundings) * squared_norm * compounding(e * dot);
    }
    // A given matrix need not be symmetric, nor its values smaller than its diagonal.
    const bool fits = kernel.kind != KernelKind::precomputed && gamma_fits &&
                      squared_norm < 1 / tiny && square < 1 / tiny;
    factors[i] = fits ? std::sqrt(second_order * square + tiny) : infinity;
  }
  return factors;
}

template std::vector<double> error_factors<float>(const Kernel&, const Points&, double);
template std::vector<double> error_factors<double>(const Kernel&, const Points&, double);

}  // namespace pysvm
