#include "svm/binary.hpp"

#include <stdexcept>

namespace pysvm {
namespace {

template <class T>
Vec<T> repeated(std::span<const T> values, Index times) {
  if (std::ssize(values) * times > std::numeric_limits<Place>::max()) {
    throw std::length_error(
        "This estimator has two variables for each row, and so takes at most 1,073,741,823 rows.");
  }
  Vec<T> copies(values.size() * times);
  for (Index k = 0; k < std::ssize(values); ++k) std::fill_n(&copies[k * times], times, values[k]);
  return copies;
}

}  // namespace

double BinaryFit::coefficient(Index position) const {
  return total(ValueSpan(iterate.beta).subspan(position * variables_per_row, variables_per_row)) /
         divisor;
}

double BinaryFit::decision(Index position) const {
  return iterate.product.values[position * variables_per_row] / divisor + intercept;
}

BinaryTrainer::BinaryTrainer(const KernelOperator& matrix, const Formulation& formulation,
                             IndexSpan rows, const SolverPlan& plan, Context& context)
    : formulation_(&formulation),
      variables_per_row_(formulation.traits().variables_per_row),
      repeated_rows_(variables_per_row_ > 1 ? repeated(rows, variables_per_row_) : Indices()),
      solver_(matrix, variables_per_row_ > 1 ? repeated_rows_ : rows, plan, context) {}

PosedProblem BinaryTrainer::pose(const Setting& setting, const Examples& examples) const {
  Index first = 0;
  while (first < examples.size() && !(examples.weight(first) > 0)) ++first;
  if (first == examples.size()) throw std::invalid_argument("no row has a positive weight");
  PosedProblem posed = formulation_->pose(setting, examples);
  if (!std::isfinite(posed.problem.sums[0]) || !std::isfinite(posed.problem.scale)) {
    throw std::overflow_error("C, the weights or the targets are too large");
  }
  posed.problem.target.compact();
  posed.problem.limit.compact();
  return posed;
}

BinaryFit BinaryTrainer::fit(const Setting& setting, const Examples& examples,
                             const Options& options) {
  return solve(pose(setting, examples), options, {});
}

BinaryFit BinaryTrainer::refit(Iterate earlier, double growth, const Setting& setting,
                               const Examples& examples, const Options& options) {
  PosedProblem posed = pose(setting, examples);
  const double factor = growth_factor(posed.problem, earlier.beta, growth);
  return solve(std::move(posed), options, solver_.scaled(std::move(earlier), factor));
}

BinaryFit BinaryTrainer::resume(Values coefficients, double growth, const Setting& setting,
                                const Examples& examples, const Options& options) {
  note("warm start");
  PosedProblem posed = pose(setting, examples);
  // Where a row has two variables, clipping leaves the coefficient with the one that can hold it.
  if (variables_per_row_ > 1) coefficients = repeated<double>(coefficients, variables_per_row_);
  for (double& value : coefficients) value = std::isfinite(value) ? value : 0;
  const double factor = formulation_->restart_factor(posed.problem, coefficients, growth);
  for (double& value : coefficients) value *= factor;
  return solve(std::move(posed), options, {std::move(coefficients), {}});
}

BinaryFit BinaryTrainer::solve(PosedProblem posed, const Options& options, Start start) {
  Outcome outcome = formulation_->solve(solver_, std::move(posed), options, std::move(start));
  BinaryFit fit{std::move(outcome.solution.iterate), variables_per_row_, outcome.divisor,
                outcome.intercept, outcome.solution.summary};
  if (!std::isfinite(fit.intercept) ||
      (fit.has_decisions() && !std::isfinite(fit.summary.objective))) {
    throw std::overflow_error("the objective overflows");
  }
  return fit;
}

void BinaryTrainer::settle_signs(BinaryFit& fit, IndexSpan positions) const {
  Indices unsure;
  for (const Place position : positions) {
    const double error = fit.iterate.product.errors[position] / std::abs(fit.divisor);
    if (!(std::abs(fit.decision(position)) > error)) unsure.push_back(position);
  }
  if (unsure.empty()) return;
  std::sort(unsure.begin(), unsure.end());  // a test fold may repeat a row
  unsure.erase(std::unique(unsure.begin(), unsure.end()), unsure.end());
  note("held-out recheck");
  solver_.recheck(fit.iterate, unsure);
}

}  // namespace pysvm
