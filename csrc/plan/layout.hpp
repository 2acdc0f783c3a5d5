// The choice of a layout for the points, and what each layout costs.
#pragma once

#include "plan/facts.hpp"

namespace pysvm {

enum class Layout : std::uint8_t {
  dense,        ///< Dense rows against dense panels.
  differences,  ///< The same, but from the differences of the rows as they are, in float64.
  sparse,       ///< Sparse rows against dense panels: few features, mostly zero.
  inverted,     ///< Sparse rows against lists of the points that have each feature: text.
  table,        ///< The products are looked up.
};

const char* name_of(Layout layout);

struct LayoutPlan {
  Layout layout = Layout::table;
  InnerProduct inner = InnerProduct::plain;
  /// The length of a point. In the sparse layouts the last place stands for all unknown columns.
  Index width = 0;
  /// The entries that the layout stores for a point, rounded up from their mean.
  Index entries = 0;
  /// How many of a packed point's features lie in panels, and how many entries in lists.
  Index panel_features = 0;
  Index listed_entries = 0;
  /// What the layout's own copy of the rows takes.
  Index copy_bytes = 0;
  Index tile_rows = 0;
  /// The average number of terms in a dot product.
  double terms = 1;
  // In processor cycles: a float32 dot product, a pass over a row, and a row's outer product.
  double dot_cycles = 0;
  double pass_cycles = 0;
  double outer_cycles = 0;

  /// Rows that are not centred would lose their digits in float32.
  bool allows_float32() const { return layout != Layout::differences; }
  double value_cycles(Precision precision) const;
  /// The memory of a point that is packed as a column.
  Index packed_bytes(Precision precision) const;
  /// How many of `rows` a thread should take at a time.
  Index task_rows(Index rows) const;
  /// How many columns to pack at a time. It is a whole number of panels.
  Index chunk_columns(Precision precision) const;
};

/// These three need only a profile's shape and nonzeros, and tell what else is worth measuring.
bool is_dense(const DataProfile& data);
bool needs_vocabulary(const DataProfile& data);
bool may_take_differences(const DataProfile& data);

/// The cheapest layout. Sparse rows get panels only if those hold at most `most_panel_values`.
LayoutPlan plan_layout(const DataProfile& data, InnerProduct inner = InnerProduct::plain,
                       double most_panel_values = infinity);
LayoutPlan dense_layout(Index columns);
LayoutPlan table_layout(InnerProduct inner = InnerProduct::plain);

}  // namespace pysvm
