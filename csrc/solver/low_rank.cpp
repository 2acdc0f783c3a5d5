#include "solver/low_rank.hpp"

namespace pysvm {
namespace {

constexpr const Algorithm& algorithm = tuning.algorithm;

/// The rounding errors of a factor leave about this much of the diagonal.
constexpr double finest_accuracy = 200 * roundoff<double>;

}  // namespace

LowRank::LowRank(const KernelOperator& matrix, IndexSpan points, const SolverPlan& plan)
    : matrix_(&matrix),
      points_(points),
      plan_(&plan),
      most_rank_(matrix.neighbours() != nullptr ? 0 : plan.most_rank(std::ssize(points))),
      rank_(std::min(most_rank_, algorithm.first_rank)) {}

double LowRank::due(bool seeks_margin) const {
  return rank_ == 0 ? infinity
                    : plan_->steps_before_factoring(std::ssize(points_), rank_, seeks_margin);
}

std::unique_ptr<RowMatrix> LowRank::try_factor(const Problem& problem, double aim, Team& team) {
  note("pivoted cholesky");
  Values diagonal(problem.size());
  double largest = 0;
  double squares = 0;
  for (Index v = 0; v < problem.size(); ++v) {
    diagonal[v] = matrix_->diagonal(points_[v]);
    largest = std::max(largest, diagonal[v]);
    squares += problem.limit[v] * problem.limit[v];
  }
  // A margin may prove far smaller than the aim supposes.
  const double harmless = problem.scale_is_margin ? 0 : aim / (largest * std::sqrt(squares));
  const double accuracy = std::max(finest_accuracy, harmless);

  const auto writer = matrix_->rows_over<double>(points_, true, team);
  const Buffer<double> row(padded<double>(problem.size()));
  const auto column = [&](Index v) {
    double* const out = row.data();
    writer->write(points_.subspan(v, 1), &out, team);
    return out;
  };
  auto factor =
      std::make_unique<PivotedCholesky>(std::move(diagonal), column, rank_, accuracy, team);
  if (factor->remainder() <= accuracy) {
    rank_ = 0;
    return factor;
  }
  // The remainder falls no faster than geometrically.
  const double hope = std::pow(factor->remainder(), real(most_rank_) / real(rank_));
  rank_ = hope <= accuracy ? std::min(2 * rank_, most_rank_) : 0;
  return nullptr;
}

}  // namespace pysvm
