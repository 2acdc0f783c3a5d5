#include "kernel/training_set.hpp"

#include "kernel/evaluator.hpp"

namespace pysvm {
namespace {

/// Fills the symmetric table of dot products. Each value below the diagonal is computed once.
void tabulate(const Points& points, double* table, Team& team) {
  constexpr Index strip = 6 * simd::panel_width<double>;
  const Index n = points.size();
  const Kernel linear{.kind = KernelKind::linear};
  for (Index left = 0; left < n; left += strip) {
    const Columns<double> columns(linear, points, index_range(left, std::min(n, left + strip)),
                                  team);
    const auto store = [&](simd::Tile<double> tile, Index top, Index first) {
      for (Index k = 0; k < tile.rows; ++k) {
        for (Index j = 0; j < std::min(tile.columns, n - first); ++j) {
          const double dot = tile.values[k * tile.stride + j];
          table[(top + k) * n + first + j] = dot;
          if (top + k >= left + strip) table[(first + j) * n + top + k] = dot;
        }
      }
    };
    team.for_ranges(n - left, points.tile_size() / 2, strip * cycles_per_value<double>(points),
                    [&](Index first, Index last) {
                      Evaluator<double>(points, columns)
                          .for_each_tile(index_range(left + first, left + last), 0, columns.size(),
                                         [&](simd::Tile<double> tile, Index row, Index column) {
                                           store(tile, left + first + row, left + column);
                                         });
                    });
  }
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
  if (space_.layout == Layout::table || n > cache_bytes / size_of<double> / n) return;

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

  table_ = Storage(n * n * size_of<double>);
  tabulate(points_, static_cast<double*>(table_.data()), team);
  points_.use_table({.rows = n, .columns = n, .values = table_.data()});
}

}  // namespace pysvm
