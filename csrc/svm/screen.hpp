// Labels from float32 kernel values, for the rows whose label cannot depend on the precision.
//
// A pair's vote is sure if its decision value is further from zero than the bound of
// kernel/error_bound.hpp. A label is sure if the unsure votes could not overturn it.
#pragma once

#include "svm/kernel_sums.hpp"
#include "svm/output.hpp"

namespace pysvm {

class Screen {
 public:
  /// Borrows the support vectors and the expansion.
  Screen(const SupportVectors& support_vectors, const Expansion& expansion, Team& team);

  /// False if too few labels would be sure.
  bool is_useful() const { return sums_.has_value(); }

  /// Writes each row's label or signs, or `unsure`.
  void write(const Points& rows, ValueSpan intercepts, Output output, double* out) const;

 private:
  const Expansion* expansion_;
  std::optional<KernelSums<float>> sums_;
};

}  // namespace pysvm
