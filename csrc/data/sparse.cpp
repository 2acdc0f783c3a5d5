#include "data/sparse.hpp"

#include <cmath>

#include "base/prefetch.hpp"
#include "plan/tuning.hpp"

namespace pysvm {
namespace {

template <class T>
class SparseColumns final : public Columns<T> {
 public:
  using typename Columns<T>::Rows;

  SparseColumns(const SparsePoints& points, IndexSpan chosen, Team& team)
      : Columns<T>(chosen), features_(points.width()), panels_(points.panels<T>(chosen, {}, team)) {
    note("sparse panels");
  }

  void load(Rows& rows) const override {
    as<SparsePoints>(*rows.source).load(rows.chosen, rows.tile);
  }

  void dots(Rows& rows, Index first, simd::Tile<T> out) const override {
    simd::ops<T>()
        .dots(rows.source->plan().inner)
        .sparse(rows.tile.sparse, {&panels_[first * features_], features_, out.columns}, out);
  }

 private:
  Index features_;
  Buffer<T> panels_;
};

}  // namespace

SparsePoints::SparsePoints(const Matrix& matrix, const FeatureSpace& space, Team& team)
    : Vectors(matrix, space) {
  const auto unknown = static_cast<Feature>(width() - 1);
  // Growing would hold two copies for a moment.
  const Index expected = size() * (plan().entries + std::ssize(space.centre)) + simd::sparse_step;
  rows_.offsets.reserve(size() + 1);
  rows_.features.reserve(expected);
  rows_.values.reserve(expected);
  SparseVector row;
  for (Index i = 0; i < size(); ++i) {
    if ((i + 1) % tuning.stopping.rows_between_check_ins == 0) team.check_in();
    read_nonzeros(matrix, i, row);
    double known_norm = 0;
    double unknown_norm = 0;
    for_each_of_either(row, space.centre, [&](Feature column, double entry, double centre) {
      const double value = entry - centre;
      const Feature place = space.place_of(column);
      if (place == unknown) {
        unknown_norm += norm_term(plan().inner, value);
      } else if (value != 0) {
        known_norm += norm_term(plan().inner, value);
        rows_.append(place, value);
      }
    });
    // Columns that the space lacks meet only zeros, so just their length matters.
    if (unknown_norm != 0) rows_.append(unknown, std::sqrt(unknown_norm));
    rows_.end_row();
    most_terms_ = std::max(most_terms_, std::ssize(row) + std::ssize(space.centre));
    squared_norms_[i] = known_norm + unknown_norm;
  }
  rows_.features.resize(rows_.features.size() + simd::sparse_step);
  rows_.values.resize(rows_.features.size());
}

std::unique_ptr<Columns<float>> SparsePoints::pack_as(float /*type*/, IndexSpan chosen,
                                                      Packing /*packing*/, Team& team) const {
  return std::make_unique<SparseColumns<float>>(*this, chosen, team);
}

std::unique_ptr<Columns<double>> SparsePoints::pack_as(double /*type*/, IndexSpan chosen,
                                                       Packing /*packing*/, Team& team) const {
  return std::make_unique<SparseColumns<double>>(*this, chosen, team);
}

Index SparsePoints::float32_additions(Index i) const {
  return rows_.offsets[i + 1] - rows_.offsets[i];
}

void SparsePoints::request(IndexSpan rows) const {
  for (const Index row : rows) {
    request_memory(&rows_.features[rows_.offsets[row]], simd::sparse_step);
    request_memory(&rows_.values[rows_.offsets[row]], simd::sparse_step);
  }
}

void SparsePoints::for_each_run(IndexSpan rows, const RunVisitor& visit) const {
  visit({rows_.view(width()), rows.data(), std::ssize(rows), nullptr}, 0);
}

template <class T>
void SparsePoints::load(IndexSpan rows, PointTile<T>& tile) const {
  const Index count = std::ssize(rows);
  Index* offsets = tile.offsets.reserve(count + 1);
  offsets[0] = 0;
  for (Index k = 0; k < count; ++k) {
    offsets[k + 1] = offsets[k] + rows_.offsets[rows[k] + 1] - rows_.offsets[rows[k]];
  }
  const Index room = round_up(offsets[count] + simd::sparse_step, tuning.hardware.sparse_tile_step);
  Feature* features = tile.features.reserve(room);
  T* values = tile.values.reserve(room);
  simd::ops<T>().load_sparse_rows(rows_.view(width()), rows.data(), count, offsets, features,
                                  values);
  tile.sparse = {offsets, features, values};
}

template <class T>
Buffer<T> SparsePoints::panels(IndexSpan chosen, std::span<const Feature> features,
                               Team& team) const {
  const Index count = std::ssize(chosen);
  const Index height = plan().panel_features;
  Buffer<T> packed(padded<T>(count) * height);
  team.for_ranges(count, simd::panel_width<T>, real(height), [&](Index first, Index last) {
    for (; first < last; first += simd::panel_width<T>) {
      const Index across = std::min(simd::panel_width<T>, count - first);
      const Index stride = padded<T>(across);
      T* panel = &packed[first * height];
      request(chosen.subspan(first, across));
      std::fill_n(panel, stride * height, T{0});
      for (Index j = 0; j < across; ++j) {
        const Index point = chosen[first + j];
        for (Index at = rows_.offsets[point]; at < rows_.offsets[point + 1]; ++at) {
          const Feature f = features.empty() ? rows_.features[at] : features[rows_.features[at]];
          if (f >= 0) panel[f * stride + j] = static_cast<T>(rows_.values[at]);
        }
      }
    }
  });
  return packed;
}

template void SparsePoints::load(IndexSpan, PointTile<float>&) const;
template void SparsePoints::load(IndexSpan, PointTile<double>&) const;
template Buffer<float> SparsePoints::panels(IndexSpan, std::span<const Feature>, Team&) const;
template Buffer<double> SparsePoints::panels(IndexSpan, std::span<const Feature>, Team&) const;

void SparsePoints::multiply(IndexSpan rows, simd::Panels<double> panels,
                            simd::Tile<double> out) const {
  PointTile<double> tile;
  load(rows, tile);
  simd::ops<double>().sparse_dots(tile.sparse, panels, out);
}

void SparsePoints::add_outer_products(IndexSpan rows, ValueSpan factors, double* sum,
                                      Team& team) const {
  const Index line_length = stride();
  for (Index k = 0; k < std::ssize(rows); ++k) {
    if ((k + 1) % tuning.stopping.rows_between_check_ins == 0) team.check_in();
    const Index end = rows_.offsets[rows[k] + 1];
    for (Index a = rows_.offsets[rows[k]]; a < end; ++a) {
      double* line = sum + rows_.features[a] * line_length;
      const double factor = factors[k] * rows_.values[a];
      for (Index b = a; b < end; ++b) line[rows_.features[b]] += factor * rows_.values[b];
    }
  }
}

}  // namespace pysvm
