#include "kernel/training_set.hpp"

#include "kernel/kernel_matrix.hpp"
#include "kernel/symmetric.hpp"

namespace pysvm {
namespace {

void write_dense_dots(const Points& points, simd::Slice features, simd::Tile<double> table,
                      Team& team) {
  const Indices all = index_range(0, points.size());
  SymmetricProducts products(team);
  PointTile<double> tile;
  std::fill_n(table.values, table.rows * table.stride, 0.0);
  for (Index f = 0; f < features.count; f += SymmetricProducts::depth) {
    team.check_in();
    const Index count = std::min(SymmetricProducts::depth, features.count - f);
    points.load(all, {features.first + f, count}, tile);
    products.add_dots(tile.dense, table);
  }
}

/// A small table is too little to share, so threads take ranges of features and sum their tables.
void write_dense_dots(const Points& points, simd::Tile<double> table, Team& team) {
  constexpr Index most_parts = 8;
  constexpr Index least_features = 4 * SymmetricProducts::depth;
  const Index width = points.space().width;
  const Index values = table.rows * table.stride;
  const Index fitting = 6 * megabyte / (values * size_of<double>);
  const Index parts = std::clamp<Index>(std::min(fitting, width / least_features), 1, most_parts);
  const Buffer<double> others((parts - 1) * values);
  const auto edge = [&](Index part) { return part * width / parts; };
  team.for_each(parts, static_cast<double>(values) * points.space().dot_cycles * 2,
                [&](Index part) {
                  simd::Tile<double> own = table;
                  if (part > 0) own.values = &others[(part - 1) * values];
                  write_dense_dots(points, {edge(part), edge(part + 1) - edge(part)}, own, team);
                });
  for (Index part = 1; part < parts; ++part) {
    for (Index k = 0; k < values; ++k) table.values[k] += others[(part - 1) * values + k];
  }
}

void write_sparse_dots(const Points& points, simd::Tile<double> table, Team& team) {
  constexpr Index strip = 6 * simd::panel_width<double>;
  const KernelMatrix dots({.kind = KernelKind::linear}, points, team);
  std::vector<double*> rows(table.rows);
  for (Index left = 0; left < table.rows; left += strip) {
    const Index right = std::min(table.rows, left + strip);
    for (Index i = 0; i < right; ++i) rows[i] = table.values + i * table.stride + left;
    dots.write_rows(index_range(0, right),
                    Columns<double>(dots.kernel(), points, index_range(left, right), team),
                    rows.data());
  }
}

/// Copies the upper triangle to the lower, in bands whose lines stay in cache.
void mirror(simd::Tile<double> table, Team& team) {
  constexpr Index band = padded<double>(1);
  team.for_ranges(table.rows, band, static_cast<double>(table.rows), [&](Index first, Index last) {
    for (Index j = 0; j < last; ++j) {
      for (Index i = std::max(first, j + 1); i < last; ++i) {
        table.values[i * table.stride + j] = table.values[j * table.stride + i];
      }
    }
  });
}

}  // namespace

TrainingSet::TrainingSet(const Matrix& matrix, const Statistics& statistics, KernelKind kind,
                         bool centred, Team& team)
    : matrix_(matrix),
      space_(kind == KernelKind::precomputed ? FeatureSpace()
                                             : FeatureSpace(matrix, statistics.nonzeros, centred)),
      points_(matrix_, space_, team) {}

void TrainingSet::share_dot_products(double uses, Index problem_rows, Index cache_bytes,
                                     Team& team) {
  const Index n = points_.size();
  const Index stride = padded<double>(n);
  if (space_.layout == Layout::table || n > cache_bytes / size_of<double> / stride) return;

  // A problem needs the rows of its support vectors, and more features make more of those. It
  // computes them in float32 and checks the free ones in float64. The table costs n^2 such values.
  const auto rows = static_cast<double>(problem_rows);
  const double support = std::clamp(space_.terms / rows, 0.2, 1.0);
  const double values = uses * rows * rows * support;
  constexpr double lookup_cycles = 4;  // to store a value, to gather it, and for float64 after that
  const double unshared = values * (1 + 2 * support) * space_.dot_cycles;
  const double shared =
      static_cast<double>(n * n) * (space_.dot_cycles + lookup_cycles) + values * lookup_cycles;
  if (shared >= unshared) return;

  table_ = Storage(n * stride * size_of<double>);
  const simd::Tile<double> table{static_cast<double*>(table_.data()), n, stride, stride};
  if (space_.layout == Layout::dense) {
    write_dense_dots(points_, table, team);
  } else {
    write_sparse_dots(points_, table, team);
  }
  mirror(table, team);
  points_.use_table({.rows = n, .columns = stride, .values = table.values});
}

}  // namespace pysvm
