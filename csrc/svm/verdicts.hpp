// From one row's decision values, one for each pair of classes, to what the caller asked for.
#pragma once

#include "svm/model.hpp"

namespace pysvm {

enum class Output : std::uint8_t {
  pair_values,    ///< The decision values themselves.
  label,          ///< The class with the most votes; the first one among equals.
  class_scores,   ///< For each class its votes, with the summed decision values to break ties.
  probabilities,  ///< One for each class.
};

/// Holds scratch memory, so each thread needs its own.
class Verdicts {
 public:
  Verdicts(const Expansion& expansion, std::span<const Sigmoid> sigmoids)
      : expansion_(&expansion),
        classes_(expansion.classes()),
        sigmoids_(sigmoids),
        votes_(classes_) {}

  void write(Output output, const double* decisions, double* result);

 private:
  Index most_voted(const double* decisions);
  Index most_voted_by_precedence(const double* decisions);
  void class_scores(const double* decisions, double* scores);
  double first_wins(Index pair, const double* decisions) const;
  void couple(const double* decisions, double* probabilities);

  const Expansion* expansion_;
  Index classes_;
  std::span<const Sigmoid> sigmoids_;
  Indices votes_;
  std::vector<double> q_;
  std::vector<double> q_times_p_;
};

}  // namespace pysvm
