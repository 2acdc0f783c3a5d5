// Gathers the results of the pairs, from any threads, into a model.
#pragma once

#include "kernel/training_set.hpp"
#include "svm/binary.hpp"
#include "svm/model.hpp"
#include "svm/one_vs_one.hpp"
#include "svm/sigmoid.hpp"

namespace pysvm {

class ModelBuilder {
 public:
  /// Borrows the pairs. Until it is set, a pair counts as one that there was no time for.
  ModelBuilder(const OneVsOne& pairs, const Plan& plan, bool has_sigmoids);

  void set_fit(ClassPair pair, const BinaryFit& fit);
  void set_walkover(ClassPair pair, double intercept);
  /// The status replaces the pair's own if that says that all went well.
  void set_sigmoid(ClassPair pair, Sigmoid sigmoid, Status status);
  /// One for each of the pair's rows. It leaves the pair unset.
  void set_coefficients(ClassPair pair, ValueSpan coefficients);
  bool is_set(ClassPair pair) const { return is_set_[pair.number(pairs_->classes())] != 0; }

  /// The model of the data as the caller gave it. It ends the builder.
  Model finish(const Kernel& kernel, const TrainingSet& data, Team& team);

 private:
  struct Term {
    Place member;  ///< A position in the pairs' list of all the rows.
    double coefficient;
  };

  template <class Coefficient>
  void store(ClassPair pair, Index count, Coefficient coefficient);
  void set_summary(ClassPair pair, double intercept, const Summary& summary);
  Indices choose_support();
  void write_coefficients(IndexSpan places, Team& team);

  const OneVsOne* pairs_;
  Model model_;
  Vec<std::uint8_t> is_set_;
  /// For each pair. If this is empty, the model's matrix has a column for every member instead.
  Vec<Vec<Term>> terms_;
};

}  // namespace pysvm
