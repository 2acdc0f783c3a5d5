#include "svm/screen.hpp"

#include "data/layouts.hpp"
#include "plan/tuning.hpp"
#include "svm/votes.hpp"

namespace pysvm {

namespace {

void write_signs(ValueSpan decisions, double error, const double* pair_sizes, double* signs) {
  bool is_sure = true;
  for (Index p = 0; p < std::ssize(decisions); ++p) {
    is_sure &= is_sure_lead(std::abs(decisions[p]), error * pair_sizes[p]);
    signs[p] = std::copysign(1.0, decisions[p]);
  }
  if (!is_sure) signs[0] = unsure;
}

}  // namespace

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

void Screen::write(const Points& rows, ValueSpan intercepts, Output output, double* out) const {
  const Index pairs = std::ssize(intercepts);
  std::fill_n(out, rows.size() * (output == Output::signs ? pairs : 1), unsure);
  if (!sums_) return;
  const double* sizes = sums_->pair_sizes().data();
  Vec<float> errors;
  Values sums = sums_->with_bounds(rows, errors);
  Ballot ballot(*expansion_);
  for (Index i = 0; i < rows.size(); ++i) {
    double* decisions = &sums[i * pairs];
    for (Index p = 0; p < pairs; ++p) decisions[p] += intercepts[p];
    if (output == Output::signs) {
      write_signs({decisions, intercepts.size()}, errors[i], sizes, out + i * pairs);
    } else if (const auto winner = ballot.sure_winner(decisions, errors[i], sizes)) {
      out[i] = real(*winner);
    }
  }
}

}  // namespace pysvm
