#include "kernel/error_bound.hpp"

#include "data/points.hpp"
#include "kernel/kernel.hpp"

namespace pysvm {

Rounding rounding_of(Precision precision, const Points& points, Index i) {
  const double operands_and_product = 2 + term_roundings(points.plan().inner);
  // Float64 sums over the features come in several orders, and some add up partial sums.
  constexpr Index joinings = 8;
  if (precision == Precision::float64) {
    const double additions = real(points.most_terms() + joinings);
    return {
        .unit = roundoff<double>, .dot = operands_and_product + additions, .norm = 1 + additions};
  }
  // A norm is summed in float64. Its count here must serve for any other set of points too.
  return {
      .unit = roundoff<float>,
      .dot = operands_and_product + real(points.float32_additions(i)),
      .norm = 1 + real(points.matrix().columns + joinings) * (roundoff<double> / roundoff<float>)};
}

Vec<float> error_factors(Precision precision, const Kernel& kernel, const Points& points,
                         double roundings) {
  const double tiny = precision == Precision::float32 ? least_size<float> : least_size<double>;
  const double largest_square = std::min(1 / tiny, 1e76);  // a factor is kept as a float32
  const double gamma = kernel.parameters().gamma;
  const bool gamma_fits = gamma == 0 || (tiny < gamma && gamma < 1 / tiny);
  const bool is_allowed = precision == Precision::float64 || points.plan().allows_float32();
  Vec<float> factors(points.size());
  for (Index i = 0; i < points.size(); ++i) {
    const double squared_norm = std::abs(points.squared_norm(i)) + tiny;
    Rounding rounding = rounding_of(precision, points, i);
    rounding.sum = roundings;
    rounding.underflows = points.squared_norm(i) != 0 && squared_norm < 2 * tiny;
    const double square =
        kernel.function().squared_factor(kernel.parameters(), squared_norm, rounding);
    const bool fits =
        is_allowed && gamma_fits && squared_norm < 1 / tiny && square < largest_square;
    factors[i] =
        static_cast<float>(fits ? std::sqrt(second_order * square + least_size<float>) : infinity);
  }
  return factors;
}

}  // namespace pysvm
