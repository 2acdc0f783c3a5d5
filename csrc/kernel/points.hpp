// The rows of a matrix as points of a feature space.
//
// Dense rows are not copied. They are centred and converted a tile at a time, which costs little
// beside the products that a tile takes part in, and lets one object serve both precisions.
#pragma once

#include "base/team.hpp"
#include "kernel/feature_space.hpp"
#include "simd/ops.hpp"

namespace pysvm {

/// A few points in the form that the vector loops read. It reuses its memory.
template <class T>
struct PointTile {
  simd::Tile<T> dense{};
  simd::SparseTile<T> sparse{};

  Buffer<T> values;
  Buffer<Feature> features;
  Buffer<Index> offsets;
};

class Points {
 public:
  /// Borrows the matrix's data and the space.
  Points(const Matrix& matrix, const FeatureSpace& space, Team& team);

  Index size() const { return matrix_.rows; }
  Index columns() const { return matrix_.columns; }
  const FeatureSpace& space() const { return *space_; }
  const SparseRows& sparse() const { return sparse_; }

  /// x.x. For a precomputed kernel, its diagonal.
  double squared_norm(Index i) const { return squared_norms_[i]; }

  /// How often a term of a dot product with point i is rounded at most, its operands included.
  template <class T>
  double dot_roundings(Index i) const {
    // Some float64 products, such as those of a table, are summed in other orders.
    Index depth = std::is_same_v<T, double> ? columns() + 8 : 0;
    if (std::is_same_v<T, float> && space_->layout == Layout::dense) {
      depth = std::min(columns(), simd::dot_run) + columns() / simd::dot_run;
    } else if (std::is_same_v<T, float> && space_->layout != Layout::table) {
      depth = sparse_.offsets[i + 1] - sparse_.offsets[i];
    }
    return static_cast<double>(depth + 3);
  }

  /// Whether the dot products are looked up in `table` rather than computed.
  bool is_tabulated() const { return space_->layout == Layout::table || table_.rows > 0; }
  const Matrix& table() const { return table_; }
  void use_table(const Matrix& table) { table_ = table; }

  static constexpr Index dense_tile_size = 48;
  /// How many points to multiply at a time. Each panel of columns is fetched once for them all.
  Index tile_size() const { return dense_tile_size * (space_->layout == Layout::dense ? 1 : 2); }

  template <class T>
  void load(IndexSpan points, PointTile<T>& tile) const;
  /// The same for some of the features. Dense layout only.
  template <class T>
  void load(IndexSpan points, simd::Slice slice, PointTile<T>& tile) const;

  /// |x_i - y_j|^2 from the differences, free of cancellation. `others` shares this space.
  double squared_distance(Index i, const Points& others, Index j) const;

  /// w += sum of weights[k] * x[points[k]], for a vector from `zero_vectors`.
  void add_to(double* w, IndexSpan points, std::span<const double> weights) const;
  /// out[k] = x[points[k]] . w
  void project(IndexSpan points, const double* w, double* out) const;
  /// The rough cost of either for one point, in processor cycles.
  double pass_cycles() const;
  /// `count` adjacent vectors of this space, `vector_length` apart.
  Buffer<double> zero_vectors(Index count) const { return {count * vector_length(), 0.0}; }
  Index vector_length() const { return padded<double>(space_->width); }

 private:
  void copy_sparse_rows(Team& team);
  template <class Body>
  void for_each_run(IndexSpan points, Body body) const;

  Matrix matrix_;
  const FeatureSpace* space_;
  SparseRows sparse_;
  std::vector<double> squared_norms_;
  Matrix table_;
};

}  // namespace pysvm
