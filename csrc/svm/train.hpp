// Fits one model.
#pragma once

#include "svm/calibration.hpp"

namespace pysvm {

/// An earlier model of the same classes, and of the same rows as far as it goes.
struct WarmStart {
  Expansion expansion;
  double growth = 1;  ///< The new C over the old.
};

struct TrainingPlan {
  Kernel kernel;
  Setting setting;
  Options options;
  Index cache_bytes = 200 * megabyte;
  std::optional<Calibration> calibration;  ///< Probabilities are fitted if it is set.
  std::optional<WarmStart> warm_start;
};

struct Training {
  Model model;
  Index kernel_values = 0;  ///< How many were computed.
};

Training train(const Matrix& matrix, const Statistics& statistics, const Task& task,
               std::span<const double> weights, const TrainingPlan& plan, Team& team);

}  // namespace pysvm
