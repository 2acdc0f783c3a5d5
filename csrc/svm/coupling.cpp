#include "svm/coupling.hpp"

#include <cmath>

#include "simd/ops.hpp"

namespace pysvm {

Coupling::Coupling(const Expansion& expansion, std::span<const Sigmoid> sigmoids)
    : classes_(expansion.classes()), sigmoids_(sigmoids) {
  // A class that had no weight has no support vectors, and keeps a probability of all but zero.
  const Indices& starts = expansion.class_starts;
  present_ = indices_where(
      classes_, [&](Index c) { return starts[c] < starts[c + 1] || starts.back() == 0; });
  // The order of the updates decides where they stop.
  const Indices& places = expansion.precedence;
  if (!places.empty()) {
    std::sort(present_.begin(), present_.end(),
              [&](Index a, Index b) { return places[a] < places[b]; });
  }
}

void Coupling::write(const double* decisions, double* probabilities) {
  if (classes_ > 2) return couple(decisions, probabilities);
  probabilities[0] = first_wins(0, decisions);
  probabilities[1] = 1 - probabilities[0];
}

double Coupling::first_wins(Index pair, const double* decisions) const {
  const double z = sigmoids_[pair].slope * decisions[pair] + sigmoids_[pair].offset;
  return std::clamp(1 / (1 + std::exp(z)), least_probability, 1 - least_probability);
}

/// Pairwise coupling (Wu, Lin and Weng 2004, second method): minimise p'Qp, the sum over pairs of
/// (r_ji p_i - r_ij p_j)^2, with p summing to 1, one coordinate at a time. It stops where LIBSVM
/// and scikit-learn stop, so that a converted model keeps its probabilities.
void Coupling::couple(const double* decisions, double* probabilities) {
  const simd::Target& loops = simd::target();
  const Index k = classes_;
  const Indices& present = present_;
  const auto count = static_cast<double>(present.size());

  q_.assign(k * k, 0.0);
  for_each_pair(k, 1, [&](Index number, ClassPair pair) {
    const double r = first_wins(number, decisions);
    q_[pair.first * (k + 1)] += (1 - r) * (1 - r);
    q_[pair.second * (k + 1)] += r * r;
    q_[pair.first * k + pair.second] = q_[pair.second * k + pair.first] = -r * (1 - r);
  });
  const std::span p(probabilities, k);
  std::fill(p.begin(), p.end(), std::numeric_limits<double>::min());
  for (const Index c : present) p[c] = 1 / count;

  Values& qp = q_times_p_;
  qp.resize(k);
  for (Index sweep = 0; sweep < std::max(least_sweeps, k); ++sweep) {
    for (Index c = 0; c < k; ++c) qp[c] = loops.dot(&q_[c * k], p.data(), k);
    double pqp = loops.dot(p.data(), qp.data(), k);
    const auto settled = [&](Index c) { return std::abs(qp[c] - pqp) < tolerance / count; };
    if (std::all_of(present.begin(), present.end(), settled)) return;
    // p is left unnormalised during a sweep, with `sum` to make up for that.
    double sum = 1;
    for (const Index c : present) {
      const double step = (pqp / sum - qp[c]) / q_[c * (k + 1)];
      pqp += step * (2 * qp[c] + step * q_[c * (k + 1)]);
      loops.add_multiple(step, &q_[c * k], qp.data(), k);
      p[c] += step;
      sum += step;
    }
    for (const Index c : present) p[c] /= sum;
  }
}

}  // namespace pysvm
