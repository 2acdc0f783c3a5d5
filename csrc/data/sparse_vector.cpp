#include "data/sparse_vector.hpp"

namespace pysvm {

void read_nonzeros(const Matrix& matrix, Index row, SparseVector& out) {
  // A bounded scratch array takes every entry and keeps the nonzero ones, with no branch.
  constexpr Index chunk = 256;
  out.clear();
  matrix.visit_row(row, [&](const auto* values, const Feature* features, Index count) {
    Entry kept[chunk];
    for (Index first = 0; first < count; first += chunk) {
      Index size = 0;
      for (Index k = first; k < std::min(count, first + chunk); ++k) {
        kept[size] = {features != nullptr ? features[k] : static_cast<Feature>(k),
                      static_cast<double>(values[k])};
        size += values[k] != 0 ? 1 : 0;
      }
      out.insert(out.end(), kept, kept + size);
    }
  });
}

}  // namespace pysvm
