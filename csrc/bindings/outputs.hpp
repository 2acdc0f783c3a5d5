// The several outputs of a fit, as Python gives them.
#pragma once

#include "bindings/arrays.hpp"
#include "svm/outputs.hpp"

namespace pysvm::bindings {

/// A matrix with a row of targets for each output, and the side weights.
using OutputArrays = std::optional<std::pair<py::object, Array<double>>>;

/// Keeps the arrays alive.
class HeldOutputs {
 public:
  HeldOutputs(const OutputArrays& arrays, Index rows) {
    if (!arrays) return;
    const Matrix& targets = *targets_.emplace(arrays->first);
    require(
        targets.rows > 0 && targets.columns == rows && arrays->second.size() == 2 * targets.rows,
        "The outputs do not fit the rows.");
    outputs_ = {targets, view(arrays->second)};
  }

  const std::optional<Outputs>& operator*() const { return outputs_; }

 private:
  std::optional<HeldMatrix> targets_;
  std::optional<Outputs> outputs_;
};

}  // namespace pysvm::bindings
