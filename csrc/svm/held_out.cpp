#include "svm/held_out.hpp"

#include "svm/folds.hpp"

namespace pysvm {
namespace {

constexpr Index most_folds = 5;
/// A few held-out values can show no trend, or the wrong one, by chance. The probabilities must
/// keep the model's order all the same, so the log-odds rise by at least this across its rows.
constexpr double least_rise = 0.25;
/// Decision values that differ by less than this differ by rounding error.
constexpr double least_spread = 1e-12;

Values decisions_of(const CalibrationRows& rows, Index output) {
  Values values(rows.labels.size());
  for (Index k = 0; k < std::ssize(values); ++k) {
    values[k] = rows.decisions[k * rows.outputs + output];
  }
  return values;
}

double spread(ValueSpan values) {
  const auto [lowest, highest] = std::minmax_element(values.begin(), values.end());
  return *highest - *lowest;
}

/// Rows that cannot be held out keep the whole fit's values, though those have seen the labels.
/// So do those of an unfinished fold, whose values are worse.
Status hold_out(CalibrationRows& rows, std::uint64_t seed, const FoldFit& fit_fold) {
  Indices sizes(std::max<Index>(2, rows.outputs));
  for (const Index label : rows.labels) ++sizes[label];
  const Index folds = std::min<Index>(most_folds, *std::max_element(sizes.begin(), sizes.end()));
  const Indices fold_of = stratified_folds(rows.labels, folds, seed);

  Status status = Status::converged;
  for (Index fold = 0; fold < folds && status != Status::time_limit; ++fold) {
    const Indices held_out =
        indices_where(std::ssize(fold_of), [&](Index k) { return fold_of[k] == fold; });
    Indices left = sizes;
    for (const Index k : held_out) --left[rows.labels[k]];
    if (std::count(left.begin(), left.end(), 0) + 2 > std::ssize(left)) continue;
    Values values(held_out.size() * rows.outputs);
    const Status ending = fit_fold(held_out, values);
    if (ending == Status::time_limit || ending == Status::step_limit) {
      status = ending;
      continue;
    }
    for (Index k = 0; k < std::ssize(held_out); ++k) {
      std::copy_n(&values[k * rows.outputs], rows.outputs,
                  &rows.decisions[held_out[k] * rows.outputs]);
    }
  }
  return status;
}

}  // namespace

Status fit_held_out_sigmoids(CalibrationRows rows, std::uint64_t seed, const FoldFit& fit_fold,
                             Sigmoid* sigmoids, Team& team) {
  Values fitted_spreads(rows.outputs);
  for (Index o = 0; o < rows.outputs; ++o) fitted_spreads[o] = spread(decisions_of(rows, o));
  const Status status = hold_out(rows, seed, fit_fold);
  try {
    for (Index o = 0; o < rows.outputs; ++o) {
      LabelledDecisions one{decisions_of(rows, o), rows.labels, rows.weights};
      for (Place& side : one.sides) side = side == o ? 0 : 1;
      const double widest = std::max(fitted_spreads[o], spread(one.decisions));
      sigmoids[o] =
          fit_sigmoid(std::move(one), least_rise / (widest > least_spread ? widest : 1), team);
    }
  } catch (const OutOfTime&) {
    return Status::time_limit;
  }
  return status;
}

}  // namespace pysvm
