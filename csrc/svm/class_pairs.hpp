// Pairs of classes, and where each keeps its coefficients: the layout of LIBSVM and scikit-learn.
//
// Pairs run (0, 1), (0, 2), ..., and a positive value favours the first class. In pair (i, j),
// class i's coefficients are in row j - 1 and class j's in row i. Regression and one-class models
// have one "class". So has a model of several outputs, each of which is a "pair" (0, 0) with a row
// of its own.
#pragma once

#include <algorithm>

#include "base/types.hpp"

namespace pysvm {

struct ClassPair {
  Index first;
  Index second;
  Index output = 0;

  /// The row of the coefficients that one of the two classes has in this pair.
  Index coefficient_row(Index own) const {
    if (first == second) return output;
    return own == first ? second - 1 : first;
  }
  /// Its place among all the pairs.
  Index number(Index classes) const {
    return first * (2 * classes - first - 3) / 2 + coefficient_row(first);
  }
};

constexpr Index pair_count(Index classes, Index outputs) {
  return classes == 1 ? outputs : classes * (classes - 1) / 2;
}
constexpr Index coefficient_rows(Index classes, Index outputs) {
  return classes == 1 ? outputs : classes - 1;
}

/// The inverse of ClassPair::number.
inline ClassPair pair_at(Index number, Index classes) {
  if (classes == 1) return {0, 0, number};
  Index low = 0;
  for (Index high = classes - 1; high - low > 1;) {
    const Index middle = (low + high) / 2;
    (ClassPair{middle, middle + 1}.number(classes) <= number ? low : high) = middle;
  }
  return {low, low + 1 + number - ClassPair{low, low + 1}.number(classes)};
}

/// Calls visit(number of the pair, pair) on each pair, in order.
template <class Visitor>
void for_each_pair(Index classes, Index outputs, Visitor visit) {
  for (Index output = 0; output < outputs && classes == 1; ++output) {
    visit(output, ClassPair{0, 0, output});
  }
  for (Index first = 0, number = 0; first < classes; ++first) {
    for (Index second = first + 1; second < classes; ++second) {
      visit(number++, ClassPair{first, second});
    }
  }
}

}  // namespace pysvm
