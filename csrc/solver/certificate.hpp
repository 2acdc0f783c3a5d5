// Makes the KKT gap true in float64, whatever precision the residuals were updated in.
//
// Only the extreme scores make the gap. So it is enough to recompute the residuals that are within
// their own rounding error of an extreme: the free variables and a few others.
#pragma once

#include "kernel/kernel_matrix.hpp"
#include "solver/variables.hpp"

namespace pysvm {

/// Estimates rounding errors from the error weights of kernel/precision.hpp.
class ErrorModel {
 public:
  /// Variable v belongs to points[v]. Throws std::overflow_error if kernel values cannot be finite.
  ErrorModel(const KernelMatrix& matrix, IndexSpan points);

  /// Whether float32 kernel values can bring a problem near enough to `tolerance` to be worth it.
  bool float32_suffices(const Problem& problem, double tolerance) const;

  double typical_value() const { return typical_weight_ * typical_weight_; }

  /// The likely error of the gap when it is computed afresh in float64.
  double float64_noise(const Variables& variables) const;

  /// The size at which variable v adds a rounding error of `noise` to the scores.
  double size_for_noise(Index v, double noise) const;

 private:
  std::vector<double> weights_;
  double typical_weight_ = 0;
  double heaviest_ = 0;
  bool bounded_;  // no kernel value exceeds one
};

/// Sets the residuals of some variables to what float64 makes of them.
void recompute(const Problem& problem, const KernelMatrix& matrix, IndexSpan points,
               IndexSpan chosen, Variables& variables);

/// Recomputes each residual whose error could decide the gap, unless that error is `negligible`.
void certify(const Problem& problem, const KernelMatrix& matrix, IndexSpan points,
             double negligible, Variables& variables);

}  // namespace pysvm
