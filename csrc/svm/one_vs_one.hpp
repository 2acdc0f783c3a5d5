// Splits a task into binary problems, one for each pair of classes.
#pragma once

#include <optional>

#include "kernel/kernel.hpp"
#include "svm/class_pairs.hpp"
#include "svm/formulation.hpp"

namespace pysvm {

/// What is to be learnt from a matrix.
struct Task {
  SvmType type = SvmType::c_svc;
  /// Class numbers from zero, or regression targets. One-class ignores the values.
  ValueSpan targets;
  Index classes = 1;
};

class OneVsOne {
 public:
  /// Only `rows`, which are in order, take part. Throws std::overflow_error if the kernel leaves
  /// the task without a solution.
  OneVsOne(const Task& task, IndexSpan rows, std::span<const Kernel> kernels);

  const Formulation& formulation() const { return *formulation_; }
  Index classes() const { return task_.classes; }
  Index size() const { return pair_count(classes()); }
  Workload workload() const;

  /// The pairs of the largest classes take the first turns, so that no long one is left for last.
  ClassPair pair_for_turn(Index turn) const;

  /// All the rows, grouped by class. Class c has [class_starts()[c], class_starts()[c + 1]).
  const Indices& members() const { return members_; }
  const Indices& class_starts() const { return class_starts_; }
  Index class_size(Index c) const { return class_starts_[c + 1] - class_starts_[c]; }

  /// The rows of the first class, then those of the second. They lie in `spare` if need be.
  IndexSpan rows(ClassPair pair, Indices& spare) const;
  Examples examples(ClassPair pair, IndexSpan rows, ValueSpan weights) const {
    return {rows, task_.targets, weights, pair.first};
  }

  /// If a class has no weight there is nothing to solve. This is then the intercept, with which the
  /// other class always wins.
  std::optional<double> walkover(const Examples& examples) const;

 private:
  Task task_;
  const Formulation* formulation_;
  Indices members_;
  Indices class_starts_;
  Indices by_size_;
};

}  // namespace pysvm
