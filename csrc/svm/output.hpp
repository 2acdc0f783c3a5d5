// What a prediction gives for each row.
#pragma once

#include <cstdint>

namespace pysvm {

enum class Output : std::uint8_t {
  pair_values,    ///< The decision values themselves.
  label,          ///< The class that wins the vote, or the first of the highest outputs.
  class_scores,   ///< For each class its votes, with the summed decision values to break ties.
  probabilities,  ///< One for each class.
  signs,          ///< Of the decision values: -1, 0 or 1.
};

/// A shortcut starts a row's labels or signs with this, if it cannot be sure of them.
inline constexpr double unsure = -2;

}  // namespace pysvm
