// How the rows of a data set are represented: their layout, their origin and their columns.
//
// All of it is chosen from the numbers, never from the container, so an array and a CSR matrix
// with the same values give the same model to the bit.
#pragma once

#include "base/matrix.hpp"
#include "base/team.hpp"

namespace pysvm {

enum class Layout : std::uint8_t {
  dense,     ///< Dense rows against dense panels.
  sparse,    ///< Sparse rows against dense panels: few features, mostly zero.
  inverted,  ///< Sparse rows against lists of the points that have each feature: text.
  table,     ///< The products are given.
};

struct Entry {
  Feature feature;
  double value;
};
using SparseVector = std::vector<Entry>;

/// The nonzero entries of a row. `out` is reused, to spare allocations.
void read_nonzeros(const Matrix& matrix, Index row, SparseVector& out);

/// Counts the nonzero entries, but may stop once they are enough to make the layout dense.
double nonzeros_for_layout(const Matrix& matrix, Team& team);

struct FeatureSpace {
  Layout layout = Layout::table;
  /// The length of a point. In the sparse layouts the last place stands for all unknown columns.
  Index width = 0;
  /// The rough cost of one float32 dot product, in processor cycles.
  double dot_cycles = 1;
  /// The average number of terms in the sum for a dot product.
  double terms = 1;

  /// Subtracted from every row, so that a common offset does not use up the precision.
  SparseVector centre;
  std::vector<double> dense_centre;  ///< The same, for the dense layout.
  /// The columns in use, in order, if they are a small part of all. Otherwise empty.
  std::vector<Feature> vocabulary;

  /// In the inverted layout, the columns that many rows have go in panels rather than in lists.
  /// This gives each place its feature in those, or `uncommon`. It is empty if there are none.
  std::vector<Feature> common_slots;
  Index common_count = 0;
  static constexpr Feature uncommon = -1;

  FeatureSpace() = default;
  FeatureSpace(const Matrix& matrix, double nonzeros, bool centred);

  /// Where a column of the matrix lies in a point, and back.
  Feature place_of(Feature column) const;
  Feature column_at(Index place) const;

  /// How many features the panels of columns have, and which of them a place is, if any.
  Index panel_features() const { return layout == Layout::inverted ? common_count : width; }
  Feature panel_feature(Feature place) const {
    if (layout != Layout::inverted) return place;
    return common_slots.empty() ? uncommon : common_slots[place];
  }

 private:
  double plan_index(const Matrix& matrix, double nonzeros);
};

}  // namespace pysvm
