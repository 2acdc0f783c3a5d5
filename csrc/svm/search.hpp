// Cross-validation over a grid of kernels and settings, sharing what the fits have in common.
//
// All the folds and settings of one kernel use the same kernel values. A held-out row stays in the
// problem with both bounds at zero, so its decision value comes free with the residual. Each fit
// starts from the last one of its own fold, never another's: not even the starting point has seen
// a held-out label.
#pragma once

#include "base/matrix.hpp"
#include "svm/model.hpp"
#include "svm/one_vs_one.hpp"

namespace pysvm {

struct Fold {
  ValueSpan weights;         ///< For every row; zero outside the training part.
  ValueSpan sample_weights;  ///< The same, without the class weights.
  Indices test_rows;
};

struct SearchRequest {
  Vec<Kernel> kernels;    ///< All of one function.
  Vec<Setting> settings;  ///< Neighbours should be alike, and C should mostly rise.
  Vec<Fold> folds;
  Options options;
  Resources resources;
  bool keep_models = false;
  std::optional<std::uint64_t> calibration_seed;  ///< Kept models get probabilities if it is set.
};

/// One for each kernel, setting and fold, in that order of nesting.
struct Trial {
  Values predictions;  ///< Class numbers or values for the test rows, or else:
  Model model;         ///< the model, if the request keeps those.
  Summary worst;       ///< Of the pair that was furthest from converging.
  double seconds = 0;
};

/// `nonzeros` is the number of those in the matrix.
Vec<Trial> search(const Matrix& matrix, double nonzeros, const Task& task,
                  const SearchRequest& request, Context& context);

}  // namespace pysvm
