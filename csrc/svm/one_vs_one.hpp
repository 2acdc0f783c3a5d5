// Splits a task into binary problems, one for each pair of classes or for each output.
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
  /// If it is set, it stands for the targets, and there is one class.
  std::optional<Outputs> outputs{};
};

class OneVsOne {
 public:
  /// Only `rows`, which are in order, take part. Throws std::overflow_error if the kernel leaves
  /// the task without a solution.
  OneVsOne(const Task& task, IndexSpan rows, std::span<const Kernel> kernels);

  const Formulation& formulation() const { return *formulation_; }
  Index classes() const { return task_.classes; }
  Index outputs() const { return task_.outputs ? task_.outputs->size() : 1; }
  Index size() const { return pair_count(classes(), outputs()); }
  Index coefficient_rows() const { return pysvm::coefficient_rows(classes(), outputs()); }
  template <class Visitor>
  void for_each_pair(Visitor visit) const {
    pysvm::for_each_pair(classes(), outputs(), visit);
  }
  Workload workload() const;

  /// The pairs of the largest classes take the first turns, so that no long one is left for last.
  ClassPair pair_for_turn(Index turn) const;

  /// All the rows, grouped by class. Class c has [class_starts()[c], class_starts()[c + 1]).
  const Indices& members() const { return members_; }
  const Indices& class_starts() const { return class_starts_; }
  Index class_size(Index c) const { return class_starts_[c + 1] - class_starts_[c]; }

  /// The rows of the first class, then those of the second. They lie in `spare` if need be.
  IndexSpan rows(ClassPair pair, Indices& spare) const;
  /// An output's targets lie in `spare`.
  Examples examples(ClassPair pair, IndexSpan rows, ValueSpan weights, Values& spare) const;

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
