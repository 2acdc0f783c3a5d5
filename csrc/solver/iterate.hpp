// Where the solver starts and ends.
#pragma once

#include "base/bounded_sums.hpp"

namespace pysvm {

/// A point at which the solver ended. If it is empty, it stands for zero.
struct Iterate {
  Values beta;
  BoundedSums product;  ///< K beta. It is empty if the solver was cut off.
  /// That of the coarsest kernel values that went into `product`.
  Precision precision = Precision::float64;
};

struct Start {
  /// The solver starts from the feasible point nearest to this. If it is empty, it makes its own.
  Values guess;
  /// This saves work if it is close to that point.
  Iterate known;
  /// The variables that are most likely to be wrong, in order. They are solved for first.
  Indices doubtful{};
};

}  // namespace pysvm
