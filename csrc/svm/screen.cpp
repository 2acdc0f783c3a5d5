#include "svm/screen.hpp"

#include "kernel/precision.hpp"

namespace pysvm {
namespace {

/// Within these, float32 neither overflows nor underflows on the way to a decision value.
constexpr double smallest = 1e-6;
constexpr double largest = 1e6;
/// The margin is 1. With a larger error than this, too many rows would be computed twice.
constexpr double largest_useful_error = 0.5;

}  // namespace

Screen::Screen(const Kernel& kernel, const Points& support_vectors, const Expansion& expansion,
               Team& team)
    : kernel_(kernel), classes_(expansion.classes()) {
  const FeatureSpace& space = support_vectors.space();
  if (space.layout == Layout::table) return;
  if (kernel.gamma < smallest * smallest || kernel.gamma > largest * largest) return;

  std::vector<double> weights(expansion.size());
  for (Index s = 0; s < expansion.size(); ++s) weights[s] = weight(support_vectors, s);
  const double typical =
      std::accumulate(weights.begin(), weights.end(), 0.0) / static_cast<double>(weights.size());
  // Errors that all lean one way, those of the sums included, with a wide margin.
  const double growth = 8 + std::sqrt(space.terms) / 2;
  bool useful = true;
  for_each_pair(classes_, [&](Index, ClassPair pair) {
    double mass = smallest;
    expansion.for_each_term(
        pair, [&](Index s, double coefficient) { mass += std::abs(coefficient) * weights[s]; });
    errors_.push_back(roundoff<float> * growth * mass);
    useful = useful && errors_.back() * typical < largest_useful_error;
  });
  if (useful) sums_.emplace(kernel, support_vectors, expansion, team);
}

double Screen::weight(const Points& points, Index i) const {
  const double squared_norm = points.squared_norm(i);
  const double weight = std::max(error_weight(kernel_, squared_norm), smallest);
  const bool in_range = weight < largest && 2 * kernel_.gamma * squared_norm < far_from_centre;
  return in_range ? weight : infinity;
}

void Screen::label(const Points& rows, std::span<const double> intercepts, double* labels) const {
  std::fill_n(labels, rows.size(), unsure);
  if (!sums_) return;
  const std::vector<double> sums = (*sums_)(rows);
  Indices sure_votes(classes_);
  Indices sure_losses(classes_);
  for (Index i = 0; i < rows.size(); ++i) {
    const double row_weight = weight(rows, i);
    const double* row_sums = &sums[i * std::ssize(errors_)];
    std::fill(sure_votes.begin(), sure_votes.end(), 0);
    std::fill(sure_losses.begin(), sure_losses.end(), 0);
    for_each_pair(classes_, [&](Index p, ClassPair pair) {
      const Index won = row_sums[p] + intercepts[p] > errors_[p] * row_weight ? 1 : 0;
      const Index lost = row_sums[p] + intercepts[p] < -errors_[p] * row_weight ? 1 : 0;
      sure_votes[pair.first] += won;
      sure_losses[pair.first] += lost;
      sure_votes[pair.second] += lost;
      sure_losses[pair.second] += won;
    });
    const Index winner =
        std::max_element(sure_votes.begin(), sure_votes.end()) - sure_votes.begin();
    sure_losses[winner] = classes_;
    const Index best_rival =
        classes_ - 1 - *std::min_element(sure_losses.begin(), sure_losses.end());
    if (best_rival < sure_votes[winner]) labels[i] = static_cast<double>(winner);
  }
}

}  // namespace pysvm
