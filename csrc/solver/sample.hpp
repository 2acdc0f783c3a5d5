// A start for a large problem, most of whose variables end at zero or at a bound.
//
// A sample of the variables, with bounds grown to match, has nearly the same decision function. Its
// scores tell at which stop most variables will end, so that each of those moves only once.
#pragma once

#include "kernel/operator.hpp"
#include "solver/iterate.hpp"
#include "solver/problem.hpp"

namespace pysvm {

class Sample {
 public:
  /// Borrows its arguments. Variable v belongs to points[v].
  Sample(const Problem& whole, IndexSpan points);

  /// False if it missed so much weight that it cannot stand for the whole.
  bool is_usable() const { return growth_ < infinity; }
  Problem& problem() { return problem_; }
  IndexSpan points() const { return points_; }

  /// A start for the whole from the sample's solution. It is empty if that leaves too much in
  /// doubt.
  Start extend(ValueSpan beta, const PerGroup& biases, const KernelOperator& matrix,
               Precision precision, Index most_doubtful, Team& team) const;

 private:
  Iterate share_of_whole(ValueSpan beta, const KernelOperator& matrix, Precision precision,
                         Team& team) const;

  const Problem* whole_;
  IndexSpan whole_points_;
  Indices chosen_;
  Indices points_;
  Problem problem_;
  double growth_ = 1;  // of the bounds
};

}  // namespace pysvm
