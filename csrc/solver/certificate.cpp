#include "solver/certificate.hpp"

#include <stdexcept>

#include "kernel/precision.hpp"

namespace pysvm {

ErrorModel::ErrorModel(const KernelMatrix& matrix, IndexSpan points)
    : weights_(points.size()),
      bounded_(matrix.kernel().kind == KernelKind::rbf ||
               matrix.kernel().kind == KernelKind::sigmoid) {
  const Index n = std::ssize(points);
  // A given kernel can be large off a small diagonal, so one of its rows sets a floor.
  double floor = 0;
  if (matrix.kernel().kind == KernelKind::precomputed) {
    matrix.points().table().visit_row(points[0], [&](const auto* row, const Feature*, Index) {
      for (const Index point : points) floor += std::abs(row[point]) / static_cast<double>(n);
    });
  }
  for (Index v = 0; v < n; ++v) {
    const double squared_norm = matrix.points().squared_norm(points[v]);
    weights_[v] = error_weight(matrix.kernel(), std::max(std::abs(squared_norm), floor));
    heaviest_ = std::max(heaviest_, weights_[v]);
    if (!std::isfinite(4 * weights_[v] * weights_[v]) || !std::isfinite(4 * squared_norm)) {
      throw std::overflow_error("kernel values overflow");
    }
  }
  std::vector<double> sample;
  for (Index v = 0; v < n; v += 1 + n / 16) {
    if (weights_[v] > 0) sample.push_back(weights_[v]);
  }
  const auto middle = sample.begin() + std::ssize(sample) / 2;
  std::nth_element(sample.begin(), middle, sample.end());
  typical_weight_ = sample.empty() ? 1 : *middle;
}

bool ErrorModel::float32_suffices(const Problem& problem, double tolerance) const {
  double squares = 0;
  for (Index v = 0; v < problem.size(); ++v) {
    const double term = problem.largest_size(v) * weights_[v];
    squares += term * term;
  }
  constexpr double longest_tail = 60;   // beyond it, the heaviest rows keep too few digits
  constexpr double widest_range = 1e6;  // products of weights must stay well within float32's
  const bool in_range = heaviest_ < longest_tail * typical_weight_ && heaviest_ < widest_range &&
                        typical_weight_ > 1 / widest_range && squares > 1e-30;
  // This supposes that every variable reaches its bound, so the real error is far smaller, and
  // whatever remains of it is corrected afterwards.
  constexpr double overestimate = 30;
  constexpr double tolerable_share_of_scale = 0.05;
  const double noise = roundoff<float> * typical_weight_ * std::sqrt(squares);
  return in_range &&
         noise < std::min(overestimate * tolerance, tolerable_share_of_scale * problem.scale);
}

double ErrorModel::float64_noise(const Variables& variables) const {
  // A bounded kernel is flat wherever its argument is large, so huge weights do not come true.
  const double cap = bounded_ ? 2 * std::sqrt(far_from_centre) : infinity;
  double squares = 0;
  double sum = 0;
  double deciding = typical_weight_;
  for (Index v = 0; v < variables.size(); ++v) {
    const double term = roundoff<double> * variables.beta()[v] * std::min(weights_[v], cap);
    squares += term * term;
    sum += std::abs(term);
    deciding = std::max(deciding, variables.is_free(v) ? weights_[v] : 0);
  }
  // Each term is rounded, and so is each partial sum. In a long sum, the second error is larger.
  return 2 * std::min(deciding, cap) * std::max(std::sqrt(squares), sum / 8);
}

double ErrorModel::size_for_noise(Index v, double noise) const {
  const double weight = bounded_ ? 1 : std::max(weights_[v], typical_weight_);
  return std::min(noise / roundoff<double> / (weight * weight), 1e290);
}

void recompute(const Problem& problem, const KernelMatrix& matrix, IndexSpan points,
               IndexSpan chosen, Variables& variables) {
  const Indices support =
      indices_where(variables.size(), [&](Index v) { return variables.beta()[v] != 0; });
  const BoundedSums sums = matrix.product<double>(take(points, chosen), take(points, support),
                                                  take(variables.beta(), support));
  for (Index k = 0; k < std::ssize(chosen); ++k) {
    variables.residuals.values[chosen[k]] = problem.target[chosen[k]] - sums.values[k];
    variables.residuals.errors[chosen[k]] = 0;
  }
}

void certify(const Problem& problem, const KernelMatrix& matrix, IndexSpan points,
             double negligible, Variables& variables) {
  // Recomputing moves the extremes a little. The first turn allows for that, and is seldom short.
  constexpr double first_allowance = 1.0 / 16;
  for (double allowance = first_allowance;; allowance = 0) {
    const Extremes extremes = variables.extremes();
    const Indices near = indices_where(variables.size(), [&](Index v) {
      const int g = variables.group(v);
      const double lead = std::max(variables.highest_up(v) - extremes.up[g],
                                   extremes.down[g] - variables.lowest_down(v));
      return variables.error(v) > negligible && lead > -infinity &&
             !(lead < -allowance * variables.error(v));
    });
    if (near.empty()) return;
    recompute(problem, matrix, points, near, variables);
  }
}

}  // namespace pysvm
