// One decision function: a pair of classes, a regression, or a one-class boundary.
#pragma once

#include "solver/solver.hpp"
#include "svm/formulation.hpp"

namespace pysvm {

/// f(x) = the sum over rows of coefficient * K(row, x), plus the intercept.
struct BinaryFit {
  Iterate iterate;
  Index variables_per_row;
  double divisor;  ///< nu-SVC's margin, which brings it to the scale of C-SVC. Otherwise 1.
  double intercept;
  Summary summary;

  /// Both take the position of a row among the trainer's rows.
  double coefficient(Index position) const;
  double decision(Index position) const;
};

/// Fits any number of models on the same rows, with the same kernel values.
class BinaryTrainer {
 public:
  BinaryTrainer(const KernelMatrix& matrix, Formulation formulation, IndexSpan rows,
                std::vector<double> targets, Index cache_bytes);

  const std::vector<double>& targets() const { return targets_; }

  BinaryFit fit(const Setting& setting, std::span<const double> weights, const Options& options);

  /// Starts from an earlier fit by this trainer, whose C was smaller by the factor `growth`.
  BinaryFit refit(const BinaryFit& earlier, double growth, const Setting& setting,
                  std::span<const double> weights, const Options& options);

  /// The same from bare coefficients, one for each row. Any values are safe.
  BinaryFit resume(std::span<const double> coefficients, double growth, const Setting& setting,
                   std::span<const double> weights, const Options& options);

  /// Recomputes those of a classifier's decision values whose sign their error could change.
  void settle_signs(BinaryFit& fit, IndexSpan positions) const;

 private:
  BinaryFit solve(const PosedProblem& posed, const Options& options, std::vector<double> guess,
                  Iterate known);

  Formulation formulation_;
  std::vector<double> targets_;
  Index variables_;
  Solver solver_;
};

}  // namespace pysvm
