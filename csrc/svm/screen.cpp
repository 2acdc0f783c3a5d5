#include "svm/screen.hpp"

#include "plan/tuning.hpp"
#include "svm/votes.hpp"

namespace pysvm {

Screen::Screen(const SupportVectors& support_vectors, const Expansion& expansion, Team& team)
    : expansion_(&expansion) {
  const double bound = sums_.emplace(support_vectors, expansion, team).typical_bound();
  if (!(bound < tuning.prediction.largest_screened_error)) sums_.reset();
}

void Screen::label(const Points& rows, ValueSpan intercepts, double* labels) const {
  std::fill_n(labels, rows.size(), unsure);
  if (!sums_) return;
  const Index pairs = std::ssize(intercepts);
  Vec<float> errors;
  Values sums = sums_->with_bounds(rows, errors);
  Ballot ballot(*expansion_);
  for (Index i = 0; i < rows.size(); ++i) {
    double* decisions = &sums[i * pairs];
    for (Index p = 0; p < pairs; ++p) decisions[p] += intercepts[p];
    if (const std::optional<Index> winner =
            ballot.sure_winner(decisions, errors[i], sums_->pair_sizes().data())) {
      labels[i] = real(*winner);
    }
  }
}

}  // namespace pysvm
