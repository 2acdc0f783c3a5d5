// Z' J Z as a dense matrix, where J is the loss's curvature in each row.
#pragma once

#include "linear/iterate.hpp"

namespace pysvm::linear {

class Hessian {
 public:
  /// Borrows the iterate.
  explicit Hessian(const Iterate& iterate);

  /// What `update` would cost.
  double update_cycles(const Indices& curved) const;
  /// Follows the iterate's duals, which leave these rows curved. With one output, it needs only the
  /// rows that have entered or left.
  void update(const Indices& curved);
  /// Makes the next update start from nothing, which clears the errors of the subtractions.
  void forget() { changed_ = unlimited / 2; }

  /// Only the entries from column i on mean anything.
  const double* row(Index i) const { return sum_.data() + i * stride_; }
  double at(Index i, Index j) const { return row(std::min(i, j))[std::max(i, j)]; }

 private:
  Indices changes(const Indices& curved) const;
  bool starts_afresh(const Indices& curved, Index changes) const;
  void build_blocks(const Indices& curved);

  const Iterate* iterate_;
  Index stride_;
  Buffer<double> sum_;
  Indices curved_;
  Index changed_ = unlimited / 2;  // rows, since it was last built afresh
};

}  // namespace pysvm::linear
