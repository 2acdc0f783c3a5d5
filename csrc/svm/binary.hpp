// One decision function: a pair of classes, a regression, or a one-class boundary.
#pragma once

#include "svm/formulation.hpp"

namespace pysvm {

/// f(x) = the sum over rows of coefficient * K(row, x), plus the intercept.
struct BinaryFit {
  Iterate iterate;
  Index variables_per_row;
  double divisor;
  double intercept;
  Summary summary;

  Index size() const { return std::ssize(iterate.beta) / variables_per_row; }
  /// A fit that was cut off has no decision values.
  bool has_decisions() const { return iterate.product.size() > 0; }

  /// Both take the position of a row among the trainer's rows.
  double coefficient(Index position) const;
  double decision(Index position) const;
};

/// Fits any number of models on the same rows, with the same kernel values.
class BinaryTrainer {
 public:
  /// Borrows all its arguments. The examples of each fit must have these rows.
  BinaryTrainer(const KernelOperator& matrix, const Formulation& formulation, IndexSpan rows,
                const SolverPlan& plan, Context& context);

  BinaryFit fit(const Setting& setting, const Examples& examples, const Options& options);

  /// Starts from an earlier fit by this trainer, whose C was smaller by the factor `growth`.
  BinaryFit refit(Iterate earlier, double growth, const Setting& setting, const Examples& examples,
                  const Options& options);

  /// The same from bare coefficients, one for each row. Any values are safe.
  BinaryFit resume(Values coefficients, double growth, const Setting& setting,
                   const Examples& examples, const Options& options);

  /// Recomputes those of a classifier's decision values whose sign their error could change.
  void settle_signs(BinaryFit& fit, IndexSpan positions) const;

 private:
  PosedProblem pose(const Setting& setting, const Examples& examples) const;
  BinaryFit solve(PosedProblem posed, const Options& options, Start start);

  const Formulation* formulation_;
  Index variables_per_row_;
  Indices repeated_rows_;  // empty if each row is one variable
  Solver solver_;
};

}  // namespace pysvm
