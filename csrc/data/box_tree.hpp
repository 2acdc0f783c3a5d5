// A k-d tree over some rows of a matrix, in which each node has a bounding box.
//
// It reads the caller's own numbers, so its distances hold for any layout and any centre, and an
// array and a CSR matrix with the same values give the same tree.
#pragma once

#include "data/cut.hpp"
#include "simd/ops.hpp"

namespace pysvm {

/// Two corners, padded. Those of a point are the same.
struct Box {
  const double* low;
  const double* high;
};

class BoxTree {
 public:
  /// `rows` must not be empty.
  BoxTree(const Matrix& matrix, IndexSpan rows, const LeafShape& shape, Team& team);

  Index leaves() const { return std::ssize(leaves_); }
  /// Positions in `rows`, in order.
  IndexSpan members(Index leaf) const {
    const Node& node = nodes_[leaves_[leaf]];
    return IndexSpan(members_).subspan(node.first, node.last - node.first);
  }
  Box box(Index leaf) const { return {corners(leaves_[leaf]), corners(leaves_[leaf]) + length_}; }

  /// Calls visit(leaf) unless all of that leaf is further from all of `box` than the reach.
  template <class Visitor>
  void for_each_in_reach(Box box, double squared_reach, Visitor&& visit, Index node = 0) const {
    if (loops_->box_distance(corners(node), box.low, box.high, length_) > squared_reach) return;
    if (nodes_[node].is_leaf) return visit(nodes_[node].link);
    for_each_in_reach(box, squared_reach, visit, nodes_[node].link);
    for_each_in_reach(box, squared_reach, visit, nodes_[node].link + 1);
  }

  /// For each leaf, the positions of those `rows` that it may be in reach of.
  Vec<Indices> rows_in_reach(const Matrix& matrix, IndexSpan rows, double squared_reach) const;

 private:
  struct Node {
    Place first;  ///< It has the members [first, last).
    Place last;
    bool is_leaf = false;
    Place link = 0;  ///< Its number as a leaf, or else the first of its two children.
  };

  double* corners(Index node) const { return &boxes_[2 * node * length_]; }
  void grow(const Matrix& matrix, IndexSpan rows, const LeafShape& shape, Team& team);
  void measure_boxes(const Matrix& matrix, IndexSpan rows, Team& team);

  const simd::Target* loops_ = &simd::target();
  Index length_;  // of a corner
  Indices members_;
  Vec<Node> nodes_;
  Indices leaves_;  // from left to right
  Buffer<double> boxes_;
};

}  // namespace pysvm
