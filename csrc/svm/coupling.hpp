// From one row's decision values, one for each pair of classes, to the classes' probabilities.
#pragma once

#include "svm/model.hpp"
#include "svm/sigmoid.hpp"

namespace pysvm {

/// Holds scratch memory, so each thread needs its own.
class Coupling {
 public:
  // LIBSVM's values. No pair is ever certain, and the tolerance is shared among the classes.
  static constexpr double least_probability = 1e-7;
  static constexpr double tolerance = 0.005;
  static constexpr Index least_sweeps = 100;

  /// Borrows both.
  Coupling(const Expansion& expansion, std::span<const Sigmoid> sigmoids);

  void write(const double* decisions, double* probabilities);

 private:
  double first_wins(Index pair, const double* decisions) const;
  void couple(const double* decisions, double* probabilities);

  Index classes_;
  std::span<const Sigmoid> sigmoids_;
  Indices present_;
  Values q_;
  Values q_times_p_;
};

}  // namespace pysvm
