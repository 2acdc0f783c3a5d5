// Folds for cross-validation.
#pragma once

#include "base/lists.hpp"

namespace pysvm {

/// Each row's fold. The rows are shuffled, grouped by label and dealt out in turn, so the folds
/// are as even as can be, both in size and in each label.
Indices stratified_folds(IndexSpan labels, Index folds, std::uint64_t seed);

}  // namespace pysvm
