// The nonzero entries of a row, whatever container it is in.
#pragma once

#include "base/matrix.hpp"

namespace pysvm {

struct Entry {
  Feature feature;
  double value;
};
using SparseVector = Vec<Entry>;

/// `out` is reused, to spare allocations.
void read_nonzeros(const Matrix& matrix, Index row, SparseVector& out);

/// Calls visit(feature, its value in a, its value in b) for each feature of either, in order.
template <class Visitor>
void for_each_of_either(const SparseVector& a, const SparseVector& b, Visitor visit) {
  auto next = b.begin();
  for (const Entry& entry : a) {
    for (; next != b.end() && next->feature < entry.feature; ++next) {
      visit(next->feature, 0.0, next->value);
    }
    const bool both = next != b.end() && next->feature == entry.feature;
    visit(entry.feature, entry.value, both ? next++->value : 0.0);
  }
  for (; next != b.end(); ++next) visit(next->feature, 0.0, next->value);
}

}  // namespace pysvm
