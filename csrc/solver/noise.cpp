#include "solver/noise.hpp"

#include <stdexcept>

namespace pysvm {

Noise::Noise(const KernelOperator& matrix, IndexSpan points)
    : scales_(&matrix.error_scales()), points_(points) {
  const Index n = std::ssize(points);
  for (Index v = 0; v < n; ++v) {
    if (!std::isfinite(4 * scale(v) * scale(v))) {
      throw std::overflow_error("kernel values overflow");
    }
    largest_ = std::max(largest_, scale(v));
  }
  if (matrix.neighbours() != nullptr) {
    noisy_share_ = std::min(1.0, tuning.locality.noisy_terms / real(n));
  }
  constexpr Index sampled = 16;  // their median is the typical one
  Values sample;
  sample.reserve(sampled);
  for (Index v = 0; v < n; v += 1 + n / sampled) {
    if (scale(v) > 0) sample.push_back(scale(v));
  }
  const auto middle = sample.begin() + std::ssize(sample) / 2;
  std::nth_element(sample.begin(), middle, sample.end());
  typical_ = sample.empty() ? 1 : *middle;
}

ErrorProfile Noise::profile(const Problem& problem) const {
  double squares = 0;
  for (Index v = 0; v < problem.size(); ++v) {
    const double term = problem.limit[v] * scale(v);
    squares += term * term;
  }
  return {.typical_scale = typical_,
          .largest_scale = largest_,
          .scaled_bounds = std::sqrt(noisy_share_ * squares)};
}

double Noise::of_float64_gap(const Variables& variables) const {
  double squares = 0;
  double sum = 0;
  double deciding = typical_;
  for (Index v = 0; v < variables.size(); ++v) {
    const double term =
        roundoff<double> * variables.beta()[v] * std::min(scale(v), scales_->largest_true);
    squares += term * term;
    sum += std::abs(term);
    deciding = std::max(deciding, variables.is_free(v) ? scale(v) : 0);
  }
  // Each term is rounded, and so is each partial sum. In a long sum, the second error is larger.
  return 2 * std::min(deciding, scales_->largest_true) * std::max(std::sqrt(squares), sum / 8);
}

double Noise::size_for(Index v, double noise) const {
  constexpr double largest_size = 1e290;  // so that sums of sizes stay finite
  const double own = scales_->largest_true < infinity ? 1 : std::max(scale(v), typical_);
  return std::min(noise / roundoff<double> / (own * own), largest_size);
}

}  // namespace pysvm
