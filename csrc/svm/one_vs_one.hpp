// Splits a task into binary problems, one for each pair of classes, and joins their results.
#pragma once

#include "kernel/training_set.hpp"
#include "svm/binary.hpp"
#include "svm/model.hpp"

namespace pysvm {

/// What is to be learnt from a matrix.
struct Task {
  Formulation formulation = Formulation::c_svc;
  /// Class numbers from zero, or regression targets. One-class ignores the values.
  std::span<const double> targets;
  Index classes = 1;
};

/// One pair's share of a model.
struct PairModel {
  Indices rows;
  std::vector<double> coefficients;
  double intercept = 0;
  Summary summary;
  Sigmoid sigmoid;

  PairModel() = default;
  PairModel(IndexSpan all_rows, const BinaryFit& fit);
};

class OneVsOne {
 public:
  /// Only `rows`, which are in order, take part.
  OneVsOne(const Task& task, IndexSpan rows);

  Formulation formulation() const { return task_.formulation; }
  Index size() const { return std::ssize(pairs_); }
  ClassPair pair(Index number) const { return pairs_[number]; }
  /// The numbers of the pairs, largest first, so that no long one is left for last.
  Indices largest_first() const;
  Index largest_size() const;
  Index typical_size() const;

  /// The rows of the first class, then those of the second.
  Indices rows(Index number) const;
  /// +1 and -1 for the two classes, or the regression targets.
  std::vector<double> targets(Index number, IndexSpan rows) const;

  /// If a class has no weight there is nothing to solve: the other class always wins.
  std::optional<PairModel> walkover(std::span<const double> targets,
                                    std::span<const double> weights) const;

  /// Joins one result for each pair into a model of the uncentred data.
  Model assemble(std::span<const PairModel> results, const Kernel& kernel, const TrainingSet& data,
                 Team& team) const;

 private:
  Index class_of(Index row) const;
  Index pair_size(Index number) const;

  Task task_;
  std::vector<ClassPair> pairs_;
  std::vector<Indices> members_;
};

/// How several binary problems share the threads and the memory.
struct Sharing {
  Index at_once;
  Index cache_bytes_each;
  double cycles;  ///< A low estimate of all their work.

  Sharing(const TrainingSet& data, const OneVsOne& pairs, Index problems, Index cache_bytes,
          const Team& team);
};

/// The memory for kernel values: `cache_bytes`, and a fixed allowance that small problems live in.
inline Index kernel_budget(Index cache_bytes) { return cache_bytes + 12 * megabyte; }

}  // namespace pysvm
