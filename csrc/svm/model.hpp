// A fitted model, laid out as LIBSVM and scikit-learn lay it out.
//
// Support vectors are grouped by class. Pairs run (0, 1), (0, 2), ..., and a positive value
// favours the first class. In pair (i, j), class i's coefficients are in row j - 1 and class j's
// in row i. Regression and one-class models have one "class" and the one "pair" (0, 0).
#pragma once

#include <algorithm>

#include "base/matrix.hpp"
#include "solver/options.hpp"
#include "svm/sigmoid.hpp"

namespace pysvm {

struct ClassPair {
  Index first;
  Index second;

  /// The row of the coefficients that one of the two classes has in this pair.
  Index coefficient_row(Index own) const {
    return own == first ? std::max<Index>(second - 1, 0) : first;
  }
};

constexpr Index pair_count(Index classes) {
  return std::max<Index>(1, classes * (classes - 1) / 2);
}
constexpr Index coefficient_rows(Index classes) { return std::max<Index>(1, classes - 1); }

/// Calls visit(number of the pair, pair) on each pair, in order.
template <class Visitor>
void for_each_pair(Index classes, Visitor visit) {
  if (classes == 1) visit(Index{0}, ClassPair{0, 0});
  for (Index first = 0, number = 0; first < classes; ++first) {
    for (Index second = first + 1; second < classes; ++second) {
      visit(number++, ClassPair{first, second});
    }
  }
}

/// The part of a model that multiplies kernel values.
struct Expansion {
  Indices support;       ///< Rows of the training data.
  Indices class_starts;  ///< Class c has support vectors [class_starts[c], class_starts[c + 1]).
  std::vector<double> coefficients;  ///< Row-major, with one column for each support vector.

  /// Each class's place in the order that settles ties. If empty, that is their own order.
  Indices precedence{};

  Index classes() const { return std::ssize(class_starts) - 1; }
  Index size() const { return std::ssize(support); }

  /// Calls visit(support vector, coefficient) on those that take part in a pair.
  template <class Visitor>
  void for_each_term(ClassPair pair, Visitor visit) const {
    for (const Index own : {pair.first, pair.second}) {
      const double* row = coefficients.data() + pair.coefficient_row(own) * size();
      for (Index s = class_starts[own]; s < class_starts[own + 1]; ++s) {
        if (row[s] != 0) visit(s, row[s]);
      }
      if (pair.first == pair.second) return;
    }
  }
};

struct Model {
  Expansion expansion;
  // One for each pair.
  std::vector<double> intercepts;
  std::vector<Summary> summaries;
  std::vector<Sigmoid> sigmoids;
};

}  // namespace pysvm
