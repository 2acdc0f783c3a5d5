// Momentum across working sets, for when the free variables are too many for one of them.
//
// Successive sets then zigzag along the flat directions of the kernel. After each sweep, in which
// as many variables have moved as are free, this goes on by k / (k + 1) of that sweep's change
// (Nesterov 1983). The count k starts again once that direction leads uphill (O'Donoghue and
// Candes 2015). The residuals are linear in beta, so they are carried along at no cost.
// A step that the next sweep does not make good is taken back, so the objective keeps falling.
#pragma once

#include "solver/variables.hpp"

namespace pysvm {

class Momentum {
 public:
  /// Notes a round in which `moved` variables of a working set of `set_size` moved.
  bool ends_sweep(const Variables& variables, Index moved, Index set_size);

  /// To be called after each sweep. Where bounds get in the way, beta ends off the straight line
  /// that the residuals follow. The caller must apply the returned difference to those.
  Move extrapolate(Variables& variables);

 private:
  void take_back(Variables& variables);

  // At the end of the last sweep, before going on from there.
  Values beta_;
  Values residual_;
  Index moved_ = 0;
  Index sweeps_ = 0;
  Index pause_ = 1;
  Index sweep_length_ = 0;
  double streak_ = 0;
};

}  // namespace pysvm
