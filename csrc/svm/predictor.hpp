// Prediction: from rows to the decision values of all pairs of classes, and on to an output.
//
// Memory does not grow with rows times support vectors, and a row's result is the same alone as in
// any batch.
#pragma once

#include "base/lazy.hpp"
#include "svm/normals.hpp"
#include "svm/screen.hpp"
#include "svm/sigmoid.hpp"
#include "svm/tournament.hpp"

namespace pysvm {

class Predictor {
 public:
  /// Borrows the data of `support_vectors`, which a given kernel does without.
  Predictor(const Kernel& kernel, const Matrix& support_vectors, Expansion expansion, Team& team,
            Packing packing = Packing::now);
  Predictor(const Predictor&) = delete;
  Predictor& operator=(const Predictor&) = delete;
  ~Predictor() = default;

  const Expansion& expansion() const { return expansion_; }
  const SupportVectors& support_vectors() const { return vectors_; }
  Index output_width(Output output) const;

  /// Writes `output_width` values for each row. Returns false if the rows are not all finite.
  bool predict(const Matrix& rows, ValueSpan intercepts, std::span<const Sigmoid> sigmoids,
               Output output, double* out, Team& team) const;

 private:
  /// Writes the outputs of some points, or `unsure`.
  using Shortcut = std::function<void(const Points&, double* out)>;

  Shortcut shortcut_for(Index rows, ValueSpan intercepts, Output output, Team& team) const;
  template <class Body>
  bool for_each_slice(const Matrix& rows, Team& team, Body body) const;
  bool predict_in_float64(const Matrix& rows, ValueSpan intercepts,
                          std::span<const Sigmoid> sigmoids, Output output, double* out,
                          Team& team) const;

  Expansion expansion_;
  Index pairs_;
  SupportVectors vectors_;
  Values centring_terms_;  // w . centre, which centring takes from a linear model
  // Either the normals of a linear model, or its packed support vectors.
  std::optional<PackedNormals> normals_;
  std::optional<KernelSums<double>> sums_;
  Lazy<Screen> screen_;
  Lazy<Tournament> tournament_;
};

}  // namespace pysvm
