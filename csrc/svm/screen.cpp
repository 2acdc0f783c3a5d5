#include "svm/screen.hpp"

#include "data/layouts.hpp"
#include "plan/tuning.hpp"
#include "svm/votes.hpp"

namespace pysvm {

Screen::Screen(const SupportVectors& support_vectors, const Expansion& expansion, Team& team)
    : expansion_(&expansion) {
  // The bounds of a few support vectors stand for those of the rows to come.
  const Matrix& matrix = support_vectors.points().matrix();
  Indices probes(std::min(matrix.rows, tuning.prediction.screen_probes));
  for (Index k = 0; k < std::ssize(probes); ++k) {
    probes[k] = static_cast<Place>(spread_row(matrix, k, std::ssize(probes)));
  }
  const Indices stored = matrix.stored_rows(probes);
  const KernelSums<float>& sums = sums_.emplace(support_vectors, expansion, team);
  Vec<float> errors;
  sums.with_bounds(*make_points(matrix.select(stored), support_vectors.space(), team), errors);
  const double size = *std::max_element(sums.pair_sizes().begin(), sums.pair_sizes().end());
  const auto is_small = [&](float error) {
    return error * size < tuning.prediction.largest_screened_error;
  };
  if (2 * std::count_if(errors.begin(), errors.end(), is_small) <= std::ssize(errors)) {
    sums_.reset();
  }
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
