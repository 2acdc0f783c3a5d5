#include "svm/verdicts.hpp"

#include <cmath>

#include "simd/ops.hpp"

namespace pysvm {
namespace {

constexpr double least_pair_probability = 1e-7;

}  // namespace

void Verdicts::write(Output output, const double* decisions, double* result) {
  if (output == Output::pair_values) {
    std::copy_n(decisions, pair_count(classes_), result);
  } else if (output == Output::label) {
    *result = static_cast<double>(most_voted(decisions));
  } else if (output == Output::class_scores) {
    class_scores(decisions, result);
  } else if (classes_ == 2) {
    result[0] = first_wins(0, decisions);
    result[1] = 1 - result[0];
  } else {
    couple(decisions, result);
  }
}

/// A decision value of exactly zero votes for the second class.
Index Verdicts::most_voted(const double* decisions) {
  if (!expansion_->precedence.empty()) return most_voted_by_precedence(decisions);
  if (classes_ == 2) return *decisions > 0 ? 0 : 1;
  std::fill(votes_.begin(), votes_.end(), 0);
  const Index classes = classes_;
  for (Index first = 0; first < classes; ++first) {
    Index wins = 0;
    for (Index second = first + 1; second < classes; ++second) {
      const Index won = *decisions++ > 0 ? 1 : 0;
      wins += won;
      votes_[second] += 1 - won;
    }
    votes_[first] += wins;
  }
  return std::max_element(votes_.begin(), votes_.end()) - votes_.begin();
}

Index Verdicts::most_voted_by_precedence(const double* decisions) {
  const Indices& places = expansion_->precedence;
  std::fill(votes_.begin(), votes_.end(), 0);
  for_each_pair(classes_, [&](Index number, ClassPair pair) {
    const bool in_order = places[pair.first] < places[pair.second];
    const bool won = in_order ? decisions[number] > 0 : !(decisions[number] < 0);
    ++votes_[won ? pair.first : pair.second];
  });
  Index best = 0;
  for (Index c = 1; c < classes_; ++c) {
    if (std::pair(votes_[c], places[best]) > std::pair(votes_[best], places[c])) best = c;
  }
  return best;
}

/// scikit-learn's "ovr" scores. Here a decision value of exactly zero votes for the first class.
void Verdicts::class_scores(const double* decisions, double* scores) {
  std::fill(votes_.begin(), votes_.end(), 0);
  std::fill_n(scores, classes_, 0.0);
  for_each_pair(classes_, [&](Index number, ClassPair pair) {
    const Index lost = decisions[number] < 0 ? 1 : 0;
    votes_[pair.first] += 1 - lost;
    votes_[pair.second] += lost;
    scores[pair.first] += decisions[number];
    scores[pair.second] -= decisions[number];
  });
  for (Index c = 0; c < classes_; ++c) {
    scores[c] = static_cast<double>(votes_[c]) + scores[c] / (3 * (std::abs(scores[c]) + 1));
  }
}

double Verdicts::first_wins(Index pair, const double* decisions) const {
  const double z = sigmoids_[pair].slope * decisions[pair] + sigmoids_[pair].offset;
  return std::clamp(1 / (1 + std::exp(z)), least_pair_probability, 1 - least_pair_probability);
}

/// Pairwise coupling (Wu, Lin and Weng 2004, second method): minimise p'Qp, the sum over pairs of
/// (r_ji p_i - r_ij p_j)^2, with p summing to 1, one coordinate at a time. It stops where LIBSVM
/// and scikit-learn stop, so that a converted model keeps its probabilities.
void Verdicts::couple(const double* decisions, double* probabilities) {
  const simd::Target& loops = simd::target();
  const Index k = classes_;
  // A class that had no weight has no support vectors, and keeps a probability of all but zero.
  const Indices& starts = expansion_->class_starts;
  const Indices present =
      indices_where(k, [&](Index c) { return starts[c] < starts[c + 1] || starts[k] == 0; });
  const auto count = static_cast<double>(present.size());

  q_.assign(k * k, 0.0);
  for_each_pair(k, [&](Index number, ClassPair pair) {
    const double r = first_wins(number, decisions);
    q_[pair.first * (k + 1)] += (1 - r) * (1 - r);
    q_[pair.second * (k + 1)] += r * r;
    q_[pair.first * k + pair.second] = q_[pair.second * k + pair.first] = -r * (1 - r);
  });
  const std::span p(probabilities, k);
  std::fill(p.begin(), p.end(), std::numeric_limits<double>::min());
  for (const Index c : present) p[c] = 1 / count;

  std::vector<double>& qp = q_times_p_;
  qp.resize(k);
  for (Index sweep = 0; sweep < std::max<Index>(100, k); ++sweep) {
    for (Index c = 0; c < k; ++c) qp[c] = loops.dot(&q_[c * k], p.data(), k);
    double pqp = loops.dot(p.data(), qp.data(), k);
    const auto settled = [&](Index c) { return std::abs(qp[c] - pqp) < 0.005 / count; };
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
