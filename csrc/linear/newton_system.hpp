// Solves (I + stiffness Z' J Z) step = side, for Newton's method.
//
// Conjugate gradients need no matrix, and get what a Cholesky factor would cost. Once they have
// fallen short, the factor is used: it minds neither unscaled columns nor a large C.
#pragma once

#include <optional>

#include "linalg/cholesky.hpp"
#include "linear/hessian.hpp"

namespace pysvm::linear {

class NewtonSystem {
 public:
  /// Borrows the iterate.
  explicit NewtonSystem(const Iterate& iterate) : iterate_(&iterate), hessian_(iterate) {}

  /// Overwrites `side` with the step. J is that of the iterate's duals.
  void solve(double stiffness, Values& side);

 private:
  bool iterate_towards(const Indices& curved, double stiffness, Index most_steps,
                       Values& side) const;
  Values inverse_diagonal(const Indices& curved, double stiffness) const;
  void factor(const Indices& curved, double stiffness);

  const Iterate* iterate_;
  Hessian hessian_;
  std::optional<Cholesky> factor_;
};

}  // namespace pysvm::linear
