// The training data, planned and prepared once for all the problems that are solved on it.
#pragma once

#include "base/context.hpp"
#include "base/lazy.hpp"
#include "data/cells.hpp"
#include "data/points.hpp"
#include "kernel/kernel.hpp"
#include "kernel/operator.hpp"
#include "plan/fit_plan.hpp"

namespace pysvm {

class TrainingSet {
 public:
  /// Borrows the matrix's data. The kernels differ only in their parameters.
  TrainingSet(const Matrix& matrix, double nonzeros, std::span<const Kernel> kernels,
              const Workload& work, const Resources& resources, Context& context);
  TrainingSet(const TrainingSet&) = delete;
  TrainingSet& operator=(const TrainingSet&) = delete;
  ~TrainingSet() = default;

  const Plan& plan() const { return plan_; }
  const Matrix& matrix() const { return points_->matrix(); }
  /// What has been subtracted from every row.
  const SparseVector& centre() const { return space_.centre; }

  /// The operator, in the plan's form, of one of the kernels.
  std::unique_ptr<KernelOperator> operator_of(const Kernel& kernel, Team& team) const;

 private:
  bool tabulate(Context& context);

  Survey survey_;
  Plan plan_;
  FeatureSpace space_;
  std::unique_ptr<Points> points_;
  std::unique_ptr<Points> factor_;  // what a table of the linear kernel was made from
  Lazy<Cells> cells_;               // for all the narrow kernels
};

}  // namespace pysvm
