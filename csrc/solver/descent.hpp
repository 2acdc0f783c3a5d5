// The ways down the objective, in one precision. It holds the cache of kernel values.
#pragma once

#include "base/context.hpp"
#include "kernel/operator.hpp"
#include "plan/solver_plan.hpp"
#include "solver/options.hpp"
#include "solver/variables.hpp"

namespace pysvm {

class Descent {
 public:
  Descent() = default;
  Descent(const Descent&) = delete;
  Descent& operator=(const Descent&) = delete;
  virtual ~Descent() = default;

  virtual Precision precision() const = 0;
  /// Brings the gap below `tolerance`, as far as this precision shows it.
  virtual Status minimise(Variables& variables, double tolerance, const Options& options,
                          Effort& effort) = 0;
  /// The same for some of the variables, in order, while the others are held.
  virtual void minimise_part(Variables& variables, IndexSpan part, double tolerance,
                             const Options& options, Effort& effort) = 0;
  /// Tries, briefly, to go from near the optimum to the optimum itself.
  virtual void polish(Variables& variables, double tolerance) = 0;
  /// residuals -= K[:, move.variables] * move.steps
  virtual void apply(const Move& move, BoundedSums& residuals) = 0;
};

/// Variable v belongs to points[v]. It borrows the other arguments.
std::unique_ptr<Descent> make_descent(Precision precision, const KernelOperator& matrix,
                                      IndexSpan points, const SolverPlan& plan, Context& context);

}  // namespace pysvm
