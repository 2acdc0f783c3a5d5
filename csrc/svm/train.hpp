// Fits one model.
#pragma once

#include "base/matrix.hpp"
#include "svm/calibration.hpp"
#include "svm/model.hpp"
#include "svm/one_vs_one.hpp"

namespace pysvm {

/// An earlier model of the same classes, and of the same rows as far as it goes.
struct WarmStart {
  Expansion expansion;
  Values intercepts;
  double growth = 1;  ///< The new C over the old.
};

struct FitRequest {
  Kernel kernel;
  Setting setting{};
  Options options{};
  Resources resources{};
  std::optional<Calibration> calibration{};  ///< Probabilities are fitted if it is set.
  std::optional<WarmStart> warm_start{};
};

/// `nonzeros` is the number of those in the matrix.
Model train(const Matrix& matrix, double nonzeros, const Task& task, ValueSpan weights,
            const FitRequest& request, Context& context);

}  // namespace pysvm
