// The training data, prepared once for all the problems that are solved on it.
#pragma once

#include "kernel/kernel.hpp"
#include "kernel/points.hpp"
#include "kernel/statistics.hpp"

namespace pysvm {

class TrainingSet {
 public:
  /// Borrows the matrix's data. `centred` says whether the rows may be translated.
  TrainingSet(const Matrix& matrix, const Statistics& statistics, KernelKind kind, bool centred,
              Team& team);
  TrainingSet(const TrainingSet&) = delete;
  TrainingSet& operator=(const TrainingSet&) = delete;
  ~TrainingSet() = default;

  const Matrix& matrix() const { return matrix_; }
  const Points& points() const { return points_; }
  Index table_bytes() const { return table_.bytes(); }

  /// Computes all dot products in float64 now, if that is likely to be quicker than to leave it
  /// to `uses` problems that each have `problem_rows` rows, and if they fit in `cache_bytes`.
  void share_dot_products(double uses, Index problem_rows, Index cache_bytes, Team& team);

 private:
  Matrix matrix_;
  FeatureSpace space_;
  Points points_;
  Storage table_;
};

}  // namespace pysvm
