// All the rows of a matrix in small cells, so that one test of a box can stand for many rows.
#pragma once

#include "data/box_tree.hpp"

namespace pysvm {

class Cells {
 public:
  Cells(const Matrix& matrix, Team& team);

  /// The positions of `rows`, cell by cell.
  Indices sorted(IndexSpan rows) const;
  /// As BoxTree::rows_in_reach. It is quickest on rows that come cell by cell.
  Vec<Indices> rows_in_reach(const BoxTree& tree, IndexSpan rows, double squared_reach) const;

 private:
  BoxTree tree_;
  Indices cell_of_;
};

}  // namespace pysvm
