#include "data/box_tree.hpp"

#include "plan/tuning.hpp"

namespace pysvm {

BoxTree::BoxTree(const Matrix& matrix, IndexSpan rows, const LeafShape& shape, Team& team)
    : length_(padded<double>(matrix.columns)), members_(index_range(0, std::ssize(rows))) {
  assert(!rows.empty());
  grow(matrix, rows, shape, team);
  leaves_ = indices_where(std::ssize(nodes_), [&](Index node) { return nodes_[node].is_leaf; });
  std::sort(leaves_.begin(), leaves_.end(),
            [&](Index a, Index b) { return nodes_[a].first < nodes_[b].first; });
  for (Place leaf = 0; leaf < leaves(); ++leaf) nodes_[leaves_[leaf]].link = leaf;
  measure_boxes(matrix, rows, team);
}

/// A level at a time, whose nodes are cut side by side.
void BoxTree::grow(const Matrix& matrix, IndexSpan rows, const LeafShape& shape, Team& team) {
  nodes_.push_back({0, static_cast<Place>(rows.size())});
  for (Index level = 0; level < std::ssize(nodes_);) {
    team.check_in();
    Indices cuts(nodes_.size() - level);
    const double cycles = real(std::ssize(rows)) * tuning.costs.scattered_read;
    team.for_each(std::ssize(cuts), cycles, [&](Index k) {
      const Node& node = nodes_[level + k];
      const auto own = std::span(members_).subspan(node.first, node.last - node.first);
      cuts[k] = node.first + static_cast<Place>(cut(matrix, rows, own, shape, team));
    });
    for (const Place middle : cuts) {
      Node& node = nodes_[level++];
      node.is_leaf = middle == node.first;
      node.link = static_cast<Place>(nodes_.size());
      if (!node.is_leaf) nodes_.insert(nodes_.end(), {{node.first, middle}, {middle, node.last}});
    }
  }
}

void BoxTree::measure_boxes(const Matrix& matrix, IndexSpan rows, Team& team) {
  boxes_ = Buffer<double>(2 * std::ssize(nodes_) * length_);
  team.for_each(leaves(), real(std::ssize(rows) * length_), [&](Index leaf) {
    enclose(matrix, take(rows, members(leaf)), corners(leaves_[leaf]));
  });
  for (Index node = std::ssize(nodes_) - 1; node >= 0; --node) {
    if (nodes_[node].is_leaf) continue;
    const double* second_child = corners(nodes_[node].link + 1);
    std::copy_n(corners(nodes_[node].link), 2 * length_, corners(node));
    loops_->widen_box(corners(node), second_child, length_);
    loops_->widen_box(corners(node), second_child + length_, length_);
  }
}

Vec<Indices> BoxTree::rows_in_reach(const Matrix& matrix, IndexSpan rows,
                                    double squared_reach) const {
  const Buffer<double> row(length_, 0.0);
  Vec<Indices> near(leaves_.size());
  for (Place k = 0; k < std::ssize(rows); ++k) {
    matrix.read_row(rows[k], row.data());
    for_each_in_reach({row.data(), row.data()}, squared_reach,
                      [&](Index leaf) { near[leaf].push_back(k); });
  }
  return near;
}

}  // namespace pysvm
