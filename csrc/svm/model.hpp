// A fitted model. Its support vectors are grouped by class, as svm/class_pairs.hpp describes.
#pragma once

#include "base/lists.hpp"
#include "solver/options.hpp"
#include "svm/class_pairs.hpp"

namespace pysvm {

/// The part of a model that multiplies kernel values.
struct Expansion {
  Indices support;       ///< Rows of the training data.
  Indices class_starts;  ///< Class c has support vectors [class_starts[c], class_starts[c + 1]).
  Values coefficients;   ///< Row-major, with one column for each support vector.

  /// Each class's place in the order that settles ties. If empty, that is their own order.
  Indices precedence{};
  Index outputs = 1;  ///< Only with one class can there be more.

  Index classes() const { return std::ssize(class_starts) - 1; }
  Index size() const { return std::ssize(support); }
  Index place(Index c) const { return precedence.empty() ? c : precedence[c]; }
  Index pairs() const { return pair_count(classes(), outputs); }
  Index rows() const { return coefficient_rows(classes(), outputs); }

  template <class Visitor>
  void for_each_pair(Visitor visit) const {
    pysvm::for_each_pair(classes(), outputs, visit);
  }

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

/// Beside the expansion, each list has a value for each pair.
struct Model {
  Expansion expansion;
  Values intercepts;
  /// Of the sigmoids. They are empty if there are none.
  Values slopes;
  Values offsets;
  // The fields of each pair's Summary.
  Vec<Status> statuses;
  Values gaps;
  Values objectives;
  Vec<Index> steps;

  Summary summary(Index pair) const {
    return {statuses[pair], gaps[pair], objectives[pair], steps[pair]};
  }
};

}  // namespace pysvm
