// Finds the few columns that outweigh the rest of a row, from a sample of the rows.
#pragma once

#include "base/matrix.hpp"

namespace pysvm::linear {

/// A column, and the share of its weight that would leave it no heavier than is wanted.
struct Lightened {
  Index column;
  double share;
};

class HeavyColumns {
 public:
  HeavyColumns() = default;
  /// A constant column comes after those of the matrix.
  HeavyColumns(const Matrix& matrix, double constant);

  /// `floor` is what a row weighs apart from its entries.
  Vec<Lightened> lighten(double floor) const;

 private:
  struct Weighed {
    double weight;  ///< The mean square.
    Index column;
    auto operator<=>(const Weighed&) const = default;
  };

  Vec<Weighed> heaviest_;  // in falling order
  double rest_ = 0;        // the weight of all the others
};

}  // namespace pysvm::linear
