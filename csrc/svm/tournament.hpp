// The label among very many classes, from only the pairs that can decide it.
//
// The winner is the class that loses the fewest pairs. So a class is out once it has lost more than
// the leader, which against strong opponents takes only a few pairs.
#pragma once

#include "kernel/evaluator.hpp"
#include "svm/support_vectors.hpp"

namespace pysvm {

class Tournament {
 public:
  /// Borrows the support vectors and the expansion.
  Tournament(const SupportVectors& support_vectors, const Expansion& expansion, Team& team);

  /// Writes each row's class number, or `unsure` where all the pairs must be summed after all.
  void label(const Points& rows, ValueSpan intercepts, double* labels) const;

 private:
  const Expansion* expansion_;
  KernelColumns<double> columns_;
};

}  // namespace pysvm
