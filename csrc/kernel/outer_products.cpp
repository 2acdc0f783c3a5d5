#include "kernel/outer_products.hpp"

#include "kernel/symmetric.hpp"

namespace pysvm {
namespace {

void add_sparse(const SparseRows& rows, Index point, double weight, double* sum, Index stride) {
  const Index end = rows.offsets[point + 1];
  for (Index a = rows.offsets[point]; a < end; ++a) {
    double* line = sum + rows.features[a] * stride;
    const double factor = weight * rows.values[a];
    for (Index b = a; b < end; ++b) line[rows.features[b]] += factor * rows.values[b];
  }
}

void add_dense(const Points& points, IndexSpan chosen, std::span<const double> weights, double* sum,
               Team& team) {
  const Index width = points.space().width;
  const Index stride = points.vector_length();
  // Narrow rows are taken few at a time, to stay in the first-level cache.
  const Index height = width <= 128 ? 64 : SymmetricProducts::depth;
  SymmetricProducts products(team);
  PointTile<double> tile;
  for (Index top = 0; top < std::ssize(chosen); top += height) {
    team.check_in();
    points.load(chosen.subspan(top, std::min(height, std::ssize(chosen) - top)), tile);
    products.add_outer(tile.dense, &weights[top], {sum, width, stride, stride});
  }
}

}  // namespace

void add_outer_products(const Points& points, IndexSpan chosen, std::span<const double> weights,
                        double* sum, Team& team) {
  if (points.space().layout == Layout::dense) {
    add_dense(points, chosen, weights, sum, team);
    return;
  }
  for (Index k = 0; k < std::ssize(chosen); ++k) {
    add_sparse(points.sparse(), chosen[k], weights[k], sum, points.vector_length());
  }
}

double outer_product_cycles(const Points& points) {
  const auto width = static_cast<double>(points.space().width);
  if (points.space().layout == Layout::dense) return width * (2 + width / 28);
  const double entries =
      static_cast<double>(points.sparse().values.size()) / static_cast<double>(points.size());
  return entries * (10 + entries);
}

}  // namespace pysvm
