#include "kernel/outer_products.hpp"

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

/// X' (weights * X) as a block of dot products: the features are the rows and columns here, and the
/// points are the terms of the sums.
void add_dense(const Points& points, IndexSpan chosen, std::span<const double> weights, double* sum,
               Team& team) {
  constexpr Index strip = padded<double>(1);
  constexpr Index panel_width = simd::panel_width<double>;
  constexpr Index height = 8 * strip;
  const simd::Ops<double>& ops = simd::ops<double>();
  const Index width = points.space().width;
  const Index stride = points.vector_length();
  const Buffer<double> transposed(width * height);
  const Buffer<double> panel(height * panel_width);
  PointTile<double> tile;
  for (Index top = 0; top < std::ssize(chosen); top += height) {
    team.check_in();
    const Index count = std::min(height, std::ssize(chosen) - top);
    points.load(chosen.subspan(top, count), tile);
    const double* rows = tile.dense.values;
    for (Index k = 0; k < count; k += strip) {
      ops.transpose({tile.dense.values + k * stride, count - k, width, stride}, &transposed[k],
                    height);
    }
    for (Index left = 0; left < stride; left += panel_width) {
      const Index across = std::min(panel_width, stride - left);
      for (Index k = 0; k < count; ++k) {
        for (Index f = 0; f < across; ++f) {
          panel[k * across + f] = weights[top + k] * rows[k * stride + left + f];
        }
      }
      const Index down = std::min(width, left + across);
      ops.dense_dots({transposed.data(), down, count, height}, {panel.data(), count, across},
                     {sum + left, down, across, stride}, true);
    }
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
