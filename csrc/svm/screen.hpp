// Labels from float32 kernel values, for the rows whose label cannot depend on the precision.
//
// A pair's vote is sure if its decision value is further from zero than the bound of
// kernel/error_bound.hpp. A label is sure if the unsure votes could not overturn it.
#pragma once

#include "svm/kernel_sums.hpp"

namespace pysvm {

class Screen {
 public:
  /// Borrows the support vectors and the expansion.
  Screen(const SupportVectors& support_vectors, const Expansion& expansion, Team& team);

  /// False if too few labels would be sure.
  bool is_useful() const { return sums_.has_value(); }

  static constexpr double unsure = -1;
  /// Writes each row's class number, or `unsure`.
  void label(const Points& rows, ValueSpan intercepts, double* labels) const;

 private:
  const Expansion* expansion_;
  std::optional<KernelSums<float>> sums_;
};

}  // namespace pysvm
