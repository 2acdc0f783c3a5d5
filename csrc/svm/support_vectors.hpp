// A model's support vectors as points, in the space that its predictions use.
#pragma once

#include "data/points.hpp"
#include "kernel/kernel.hpp"
#include "plan/prediction_plan.hpp"
#include "svm/model.hpp"

namespace pysvm {

/// Coefficients count as summing to zero if their sum is within this share of their sizes.
inline constexpr double zero_sum_slack = 1e-10;

class SupportVectors {
 public:
  /// Borrows the data of `rows`, which a given kernel does not read.
  SupportVectors(const Kernel& kernel, const Matrix& rows, const Expansion& expansion, Team& team);
  SupportVectors(const SupportVectors&) = delete;
  SupportVectors& operator=(const SupportVectors&) = delete;
  ~SupportVectors() = default;

  const Kernel& kernel() const { return kernel_; }
  const PredictionPlan& plan() const { return plan_; }
  const FeatureSpace& space() const { return space_; }
  const Points& points() const { return *points_; }
  /// Which column of a row's dot products each support vector has.
  IndexSpan columns() const { return columns_; }
  /// Whether a row meets only those near it.
  bool is_local() const { return is_local_; }
  /// Threads take rows in multiples of this.
  Index slice_rows(Index rows) const;

 private:
  SupportVectors(const Kernel& kernel, const Matrix& rows, const Survey& survey,
                 const Expansion& expansion, Team& team);

  Kernel kernel_;
  PredictionPlan plan_;
  FeatureSpace space_;
  std::unique_ptr<Points> points_;
  Indices columns_;
  bool is_local_;
};

}  // namespace pysvm
