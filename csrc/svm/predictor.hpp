// Prediction: the decision values of all pairs of classes, in float64.
//
// Each kernel value is computed once, against the union of the pairs' support vectors, and is used
// while it is still in cache. Memory does not grow with the number of rows, and a row's result has
// the same bits alone as in any batch.
#pragma once

#include <optional>

#include "kernel/evaluator.hpp"
#include "svm/verdicts.hpp"

namespace pysvm {

class Predictor {
 public:
  /// Borrows the data of `support_vectors`, which a precomputed kernel does without.
  Predictor(const Kernel& kernel, const Matrix& support_vectors, Expansion expansion, Team& team);
  Predictor(const Predictor&) = delete;
  Predictor& operator=(const Predictor&) = delete;
  ~Predictor() = default;

  const Expansion& expansion() const { return expansion_; }
  const Points& support_vectors() const { return points_; }
  Index output_width(Output output) const;

  /// Writes `output_width` values for each row. Returns false if the rows are not all finite.
  bool predict(const Matrix& rows, std::span<const double> intercepts,
               std::span<const Sigmoid> sigmoids, Output output, double* out, Team& team) const;

 private:
  void pack_coefficients();
  double cycles_per_row() const;
  /// Each writes the pairs' sums, without intercepts, row after row.
  void sums_through_normals(const Points& rows, double* sums) const;
  void sums_for_one_pair(const Points& rows, double* sums) const;
  void sums_for_many_pairs(const Points& rows, double* sums) const;

  Expansion expansion_;
  Index pairs_;
  FeatureSpace space_;
  Points points_;
  std::vector<double> centring_terms_;  // w . centre, which centring takes from a linear model
  // Either the normals of a linear model, or packed support vectors and their coefficients.
  Buffer<double> normals_;
  std::optional<Columns<double>> columns_;
  Buffer<double> coefficients_;
};

}  // namespace pysvm
