#include "linalg/symmetric.hpp"

#include "plan/tuning.hpp"

namespace pysvm {
namespace {

constexpr Index strip = padded<double>(1);
constexpr Index panel_width = simd::panel_width<double>;

/// Calls body(first column, width) on each panel of `columns`, which have `terms` values each.
template <class Body>
void for_each_panel(Index columns, Index terms, Team& team, Body body) {
  team.for_ranges(columns, panel_width, static_cast<double>(terms), [&](Index first, Index last) {
    for (; first < last; first += panel_width) body(first, std::min(panel_width, last - first));
  });
}

}  // namespace

void SymmetricProducts::add_dots(simd::Tile<double> rows, simd::Tile<double> sum) {
  double* panels = panels_.reserve(sum.columns * rows.columns);
  for_each_panel(sum.columns, rows.columns, *team_, [&](Index first, Index across) {
    for (Index j = first; j < first + across; j += strip) {
      simd::ops<double>().transpose(
          {rows.values + j * rows.stride, rows.rows - j, rows.columns, rows.stride},
          panels + first * rows.columns + j - first, across);
    }
  });
  multiply(rows, sum);
}

void SymmetricProducts::add_outer(simd::Tile<double> rows, const double* factors,
                                  simd::Tile<double> sum) {
  const Index stride = padded<double>(rows.rows) | strip;  // odd, lest rows share their cache sets
  double* transposed = transposed_.reserve(sum.columns * stride);
  double* panels = panels_.reserve(sum.columns * rows.rows);
  for_each_panel(sum.columns, 2 * rows.rows, *team_, [&](Index first, Index across) {
    for (Index k = 0; k < rows.rows; ++k) {
      double* row = rows.values + k * rows.stride + first;
      if (k % strip == 0) {
        simd::ops<double>().transpose({row, rows.rows - k, across, rows.stride},
                                      transposed + first * stride + k, stride);
      }
      double* line = panels + first * rows.rows + k * across;
      for (Index f = 0; f < across; ++f) line[f] = factors[k] * row[f];
    }
  });
  multiply({transposed, sum.rows, rows.rows, stride}, sum);
}

/// sum += left * panels, in bands of rows that each start at the diagonal.
void SymmetricProducts::multiply(simd::Tile<double> left, simd::Tile<double> sum) const {
  constexpr const Hardware& hardware = tuning.hardware;
  const Index height =
      sum.rows > hardware.rows_for_tall_bands ? hardware.tall_band : hardware.short_band;
  const auto products = static_cast<double>(sum.rows * sum.columns * left.columns) / 2;
  team_->for_each(
      ceil_div(sum.rows, height), products * tuning.costs.product_term, [&](Index band) {
        const Index top = band * height;
        const Index first = top - top % panel_width;
        const Index count = std::min(height, sum.rows - top);
        simd::ops<double>().dense_dots(
            {left.values + top * left.stride, count, left.columns, left.stride},
            {panels_.data() + first * left.columns, left.columns, sum.columns - first},
            {sum.values + top * sum.stride + first, count, sum.columns - first, sum.stride}, true);
      });
}

void add_outer_products(const std::function<void(IndexSpan, simd::Tile<double>)>& load,
                        IndexSpan rows, ValueSpan factors, simd::Tile<double> sum, Team& team) {
  constexpr const Hardware& hardware = tuning.hardware;
  const Index height =
      sum.rows <= hardware.narrow_row ? hardware.narrow_outer_rows : hardware.product_depth;
  SymmetricProducts products(team);
  const Buffer<double> values(std::min(height, std::ssize(rows)) * sum.columns);
  for (Index top = 0; top < std::ssize(rows); top += height) {
    team.check_in();
    const Index count = std::min(height, std::ssize(rows) - top);
    const simd::Tile<double> tile{values.data(), count, sum.columns, sum.columns};
    load(rows.subspan(top, count), tile);
    products.add_outer(tile, &factors[top], sum);
  }
}

}  // namespace pysvm
