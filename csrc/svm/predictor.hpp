// Prediction: the decision values of all pairs of classes, in float64.
//
// Memory does not grow with rows times support vectors, and a row's result is the same alone as in
// any batch.
#pragma once

#include "base/lazy.hpp"
#include "svm/linear_weights.hpp"
#include "svm/screen.hpp"
#include "svm/verdicts.hpp"

namespace pysvm {

class Predictor {
 public:
  /// Borrows the data of `support_vectors`, which a precomputed kernel does without.
  Predictor(const Kernel& kernel, const Matrix& support_vectors, Expansion expansion, Team& team,
            Packing packing = Packing::now);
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
  const Screen* screen_for(Index rows, Team& team) const;
  double cycles_per_row() const;
  template <class Body>
  bool for_each_slice(const Matrix& rows, Team& team, Body body) const;
  bool predict_in_float64(const Matrix& rows, std::span<const double> intercepts,
                          std::span<const Sigmoid> sigmoids, Output output, double* out,
                          Team& team) const;

  Kernel kernel_;
  Expansion expansion_;
  Index pairs_;
  FeatureSpace space_;
  Points points_;
  std::vector<double> centring_terms_;  // w . centre, which centring takes from a linear model
  // Either the normals of a linear model, or its packed support vectors.
  std::optional<PackedNormals> normals_;
  std::optional<KernelSums<double>> sums_;
  Lazy<Screen> screen_;
};

}  // namespace pysvm
