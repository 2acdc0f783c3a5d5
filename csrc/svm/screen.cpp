#include "svm/screen.hpp"

namespace pysvm {
namespace {

/// The margin is 1. With a larger bound than this, too many rows would be computed twice.
constexpr double largest_useful_error = 1;

}  // namespace

Screen::Screen(const Kernel& kernel, const Points& support_vectors, const Expansion& expansion,
               Team& team)
    : classes_(expansion.classes()) {
  if (support_vectors.space().layout == Layout::table) return;
  if (!(sums_.emplace(kernel, support_vectors, expansion, team).typical_bound() <
        largest_useful_error))
    sums_.reset();
}

void Screen::label(const Points& rows, std::span<const double> intercepts, double* labels) const {
  std::fill_n(labels, rows.size(), unsure);
  if (!sums_) return;
  const BoundedSums sums = sums_->with_bounds(rows);
  Indices sure_votes(classes_);
  Indices sure_losses(classes_);
  for (Index i = 0; i < rows.size(); ++i) {
    const double* row_sums = &sums.values[i * pair_count(classes_)];
    const double* errors = &sums.errors[i * pair_count(classes_)];
    std::fill(sure_votes.begin(), sure_votes.end(), 0);
    std::fill(sure_losses.begin(), sure_losses.end(), 0);
    for_each_pair(classes_, [&](Index p, ClassPair pair) {
      // A sum that overflowed says nothing.
      const double error = errors[p] + roundoff<double> * std::abs(row_sums[p]);
      const Index won = row_sums[p] + intercepts[p] > error ? 1 : 0;
      const Index lost = row_sums[p] + intercepts[p] < -error ? 1 : 0;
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
