#include "data/points.hpp"

#include "plan/tuning.hpp"

namespace pysvm {

double Points::squared_distance(Index i, const Points& others, Index j) const {
  SparseVector x;
  SparseVector y;
  read_nonzeros(matrix_, i, x);
  read_nonzeros(others.matrix_, j, y);
  double sum = 0;
  for_each_of_either(x, y,
                     [&](Feature, double a, double b) { sum += distance_term(plan_.inner, a, b); });
  return sum;
}

void Vectors::add_to(double* w, IndexSpan rows, ValueSpan factors) const {
  // With large C or unscaled columns, the terms are far larger than their sum.
  const Buffer<double> lost = zero_vectors(1);
  const auto add = [&](simd::ChosenRows run, Index first) {
    simd::target().add_rows(run, factors.data() + first, w, lost.data());
  };
  for_each_run(rows, std::ref(add));
}

void Vectors::project(IndexSpan rows, const double* w, double* out) const {
  for_each_run(rows, [w, out](simd::ChosenRows run, Index first) {
    simd::target().project(run, w, out + first);
  });
}

void Vectors::write_dots(simd::Tile<double> table, Team& team) const {
  constexpr Index strip = tuning.data.table_strip_panels * simd::panel_width<double>;
  const Indices all = index_range(0, size());
  for (Index left = 0; left < size(); left += strip) {
    const Index across = std::min(strip, size() - left);
    const auto columns = pack<double>(IndexSpan(all).subspan(left, across), Packing::now, team);
    const Index length = columns->padded_size();
    const double cycles = real(across) * plan().value_cycles(Precision::float64);
    team.for_ranges(
        left + across, columns->tile_height(*this), cycles, [&](Index first, Index last) {
          Columns<double>::Rows rows;
          rows.source = this;
          rows.chosen = IndexSpan(all).subspan(first, last - first);
          columns->load(rows);
          columns->dots(
              rows, 0,
              {table.values + first * table.stride + left, last - first, length, table.stride});
        });
  }
}

}  // namespace pysvm
