// The factor U of a positive definite matrix A = U'U, which can lose a row and column cheaply.
#pragma once

#include "base/buffer.hpp"
#include "base/team.hpp"

namespace pysvm {

class Cholesky {
 public:
  explicit Cholesky(Index size)
      : size_(size), stride_(padded<double>(size)), values_(size * stride_, 0.0) {}

  /// Row i of A before `factor`, of U after it. Only the entries from column i on are used.
  double* row(Index i) const { return values_.data() + i * stride_; }

  /// Returns false, and leaves nothing of use, if A is not positive definite.
  bool factor(Team& team);

  /// Overwrites b with the solution of A x = b.
  void solve(double* b) const;

  /// Replaces row and column k of A by those of the identity.
  void remove(Index k);

 private:
  bool factor_rows(Index top, Index bottom);

  Index size_;
  Index stride_;
  Buffer<double> values_;
};

}  // namespace pysvm
