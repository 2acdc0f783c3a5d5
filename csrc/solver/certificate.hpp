// Makes the KKT gap certain, whatever precision the residuals were updated in.
//
// Only the extreme scores make the gap. So it is enough to recompute the residuals that are within
// their own error bound of an extreme.
#pragma once

#include "kernel/operator.hpp"
#include "solver/variables.hpp"

namespace pysvm {

enum class Recheck : std::uint8_t { float64, precise };

/// Borrows all that it is given. Variable v belongs to points[v].
struct Certifier {
  const KernelOperator& matrix;
  IndexSpan points;
  Team& team;

  /// Sets the `chosen` sums to their targets less K beta, afresh.
  void recompute(Recheck how, IndexSpan chosen, const Repeats& targets, ValueSpan beta,
                 BoundedSums& sums) const;

  /// Recomputes each residual whose error could decide the gap, unless that error is `negligible`.
  void certify(Recheck how, const Problem& problem, double negligible, Variables& variables) const;
};

}  // namespace pysvm
