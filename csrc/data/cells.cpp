#include "data/cells.hpp"

#include "plan/locality_plan.hpp"

namespace pysvm {

Cells::Cells(const Matrix& matrix, Team& team)
    : tree_(matrix, index_range(0, matrix.rows), {cell_size(matrix.rows, matrix.columns)}, team),
      cell_of_(matrix.rows) {
  for (Place cell = 0; cell < tree_.leaves(); ++cell) {
    for (const Index row : tree_.members(cell)) cell_of_[row] = cell;
  }
}

Indices Cells::sorted(IndexSpan rows) const {
  Indices starts(tree_.leaves() + 1);
  for (const Index row : rows) ++starts[cell_of_[row] + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  Indices order(rows.size());
  for (Place k = 0; k < std::ssize(rows); ++k) order[starts[cell_of_[rows[k]]]++] = k;
  return order;
}

Vec<Indices> Cells::rows_in_reach(const BoxTree& tree, IndexSpan rows, double squared_reach) const {
  Vec<Indices> near(tree.leaves());
  for (Place first = 0, last = 0; first < std::ssize(rows); first = last) {
    const Index cell = cell_of_[rows[first]];
    while (last < std::ssize(rows) && cell_of_[rows[last]] == cell) ++last;
    tree.for_each_in_reach(tree_.box(cell), squared_reach, [&](Index leaf) {
      for (Place k = first; k < last; ++k) near[leaf].push_back(k);
    });
  }
  return near;
}

}  // namespace pysvm
