#include "data/dense.hpp"

#include "base/prefetch.hpp"
#include "linalg/symmetric.hpp"
#include "plan/tuning.hpp"

namespace pysvm {
namespace {

template <class T>
class DenseColumns final : public Columns<T> {
 public:
  using typename Columns<T>::Rows;

  DenseColumns(const DensePoints& points, IndexSpan chosen, Packing packing, Team& team)
      : Columns<T>(chosen),
        points_(&points),
        features_(points.width()),
        dots_(simd::ops<T>().dots(points.plan().inner).dense) {
    if (points.plan().layout == Layout::differences) {
      note("differences");
      dots_ = simd::ops<T>().dense_differences;
    }
    if (takes_slices()) note("sliced rows");
    if (packing == Packing::at_each_use) {
      note("packing at each use");
      return;
    }
    note("dense panels");
    panels_ = Buffer<T>(this->padded_size() * features_);
    team.for_ranges(this->size(), panel_width, real(features_), [&](Index first, Index last) {
      PointTile<T> tile;
      for (; first < last; first += panel_width) {
        pack(first, {0, features_}, tile, &panels_[first * features_]);
      }
    });
  }

  Index tile_width(Index height) const override {
    // Each slice is loaded once for a tile, so it pays to make that wide.
    return takes_slices() ? tuning.hardware.tile_panels * panel_width
                          : Columns<T>::tile_width(height);
  }

  void load(Rows& rows) const override {
    if (takes_slices()) return;
    as<DensePoints>(*rows.source).load(rows.chosen, {0, features_}, rows.tile);
    rows.lists = {};
    if (dots_ != simd::ops<T>().dense_dots || panels_.data() == nullptr) return;
    if (rows.chosen.size() > 1 && this->size() >= tuning.data.least_listed_columns) list(rows);
  }

  void dots(Rows& rows, Index first, simd::Tile<T> out) const override {
    if (rows.lists.bytes != nullptr) {
      return simd::ops<T>().listed_dots(rows.tile.dense, rows.lists,
                                        {&panels_[first * features_], features_, out.columns}, out);
    }
    if (!takes_slices()) return add_slice({0, features_}, rows, first, out);
    for (Index f = 0; f < features_; f += slice_length) {
      const simd::Slice slice{f, std::min(slice_length, features_ - f)};
      as<DensePoints>(*rows.source).load(rows.chosen, slice, rows.tile);
      add_slice(slice, rows, first, out);
    }
  }

 private:
  static constexpr Index panel_width = simd::panel_width<T>;
  static constexpr Index slice_length = tuning.hardware.slice_bytes / size_of<T>;
  static_assert(slice_length % simd::dot_run == 0, "the error bound counts whole runs");

  bool takes_slices() const { return features_ > 2 * slice_length; }

  /// Centring turns a column's usual value into zero, which a product can pass over. The first
  /// block of rows shows whether that pays.
  void list(Rows& rows) const {
    const simd::Tile<T> tile = rows.tile.dense;
    const Index runs = ceil_div(features_, simd::dot_run);
    const Index bytes =
        ceil_div(tile.rows, simd::block_rows) * runs * simd::FeatureLists::list_bytes;
    const simd::FeatureLists lists{rows.list_bytes.reserve(bytes), runs};
    const Index glanced = std::min<Index>(simd::block_rows, tile.rows);
    const Index listed = simd::ops<T>().list_features(tile, 0, glanced, lists);
    if (real(listed) > tuning.data.most_listed_share * real(features_)) return;
    note("listed features");
    simd::ops<T>().list_features(tile, glanced, tile.rows, lists);
    rows.lists = lists;
  }

  /// Writes some features of the panel that starts at column `first`. `tile` is scratch memory.
  void pack(Index first, simd::Slice features, PointTile<T>& tile, T* panel) const {
    constexpr Index strip = padded<T>(1);
    const Index count = std::min(panel_width, this->size() - first);
    const Index stride = padded<T>(count);
    for (Index f = 0; f < features.count; f += slice_length) {
      const simd::Slice slice{features.first + f, std::min(slice_length, features.count - f)};
      for (Index j = 0; j < count; j += strip) {
        points_->load(this->chosen().subspan(first + j, std::min(strip, count - j)), slice, tile);
        simd::ops<T>().transpose(
            {tile.dense.values, tile.dense.rows, slice.count, tile.dense.stride},
            panel + f * stride + j, stride);
      }
    }
  }

  /// Starts or continues the products, with the slice of the rows that is loaded.
  void add_slice(simd::Slice slice, Rows& rows, Index first, simd::Tile<T> out) const {
    if (panels_.data() != nullptr) {
      dots_(rows.tile.dense, {&panels_[first * features_], features_, out.columns, slice}, out,
            slice.first > 0);
      return;
    }
    T* panel = rows.panel.reserve(slice.count * panel_width);
    for (Index j = 0; j < out.columns; j += panel_width) {
      const Index across = std::min(panel_width, out.columns - j);
      pack(first + j, slice, rows.spare, panel);
      dots_(rows.tile.dense, {panel, slice.count, across},
            {out.values + j, out.rows, across, out.stride}, slice.first > 0);
    }
  }

  const DensePoints* points_;
  Index features_;
  decltype(simd::Ops<T>::dense_dots) dots_;
  Buffer<T> panels_;
};

}  // namespace

DensePoints::DensePoints(const Matrix& matrix, const FeatureSpace& space, Team& team)
    : Vectors(matrix, space) {
  most_terms_ = width();
  team.for_ranges(size(), simd::rows_together, plan().pass_cycles,
                  [&](Index first, Index last) { measure_norms(first, last); });
  if (plan().layout != Layout::differences) return;
  for (double& norm : squared_norms_) norm = 4 * norm < infinity ? 0 : infinity;
}

void DensePoints::measure_norms(Index first, Index last) {
  double* norms = &squared_norms_[first];
  if (plan().inner == InnerProduct::plain) {
    return for_each_run(index_range(first, last), [norms](simd::ChosenRows run, Index offset) {
      simd::target().squared_norms(run, norms + offset);
    });
  }
  Values row(width());
  const Values& centre = space().dense_centre;
  for (Index i = first; i < last; ++i) {
    matrix().read_row(i, row.data());
    double sum = 0;
    for (Index f = 0; f < width(); ++f) sum += norm_term(plan().inner, row[f] - centre[f]);
    squared_norms_[i] = sum;
  }
}

std::unique_ptr<Columns<float>> DensePoints::pack_as(float /*type*/, IndexSpan chosen,
                                                     Packing packing, Team& team) const {
  return std::make_unique<DenseColumns<float>>(*this, chosen, packing, team);
}

std::unique_ptr<Columns<double>> DensePoints::pack_as(double /*type*/, IndexSpan chosen,
                                                      Packing packing, Team& team) const {
  return std::make_unique<DenseColumns<double>>(*this, chosen, packing, team);
}

Index DensePoints::float32_additions(Index i) const {
  const Index terms = space().counts_terms ? space().terms_of(matrix(), i) : width();
  return std::min(terms, simd::dot_run) + width() / simd::dot_run;
}

void DensePoints::request(IndexSpan rows) const {
  const Matrix& source = matrix();
  if (source.is_csr()) return;
  visit_values(source.element, source.values, [&](const auto* values) {
    for (const Index row : rows) {
      request_memory(values + source.stored_row(row) * source.columns, source.columns);
    }
  });
}

void DensePoints::for_each_run(IndexSpan rows, const RunVisitor& visit) const {
  const double* centre = space().dense_centre.data();
  if (!matrix().is_csr() && matrix().is_floating()) {
    return visit({matrix(), rows.data(), std::ssize(rows), centre}, 0);
  }
  const Buffer<double> row(width());
  const Matrix single{.rows = 1, .columns = width(), .values = row.data()};
  const Place only = 0;
  for (Index k = 0; k < std::ssize(rows); ++k) {
    matrix().read_row(rows[k], row.data());
    visit({single, &only, 1, centre}, k);
  }
}

template <class T>
void DensePoints::load(IndexSpan rows, simd::Slice slice, PointTile<T>& tile) const {
  const Index count = std::ssize(rows);
  const Index length = padded<T>(slice.count);
  tile.dense = {tile.values.reserve(count * length), count, length, length};
  write(rows, slice, tile.dense);
}

template <class T>
void DensePoints::write(IndexSpan rows, simd::Slice slice, simd::Tile<T> tile) const {
  const double* centre = space().dense_centre.data();
  if (!matrix().is_csr()) {
    return simd::ops<T>().load_rows(matrix(), rows.data(), centre, slice, tile);
  }
  for (Index k = 0; k < tile.rows; ++k) {
    T* row = tile.values + k * tile.stride;
    for (Index f = 0; f < slice.count; ++f) row[f] = static_cast<T>(0 - centre[slice.first + f]);
    std::fill(row + slice.count, row + tile.columns, T{0});
    matrix().visit_row(rows[k], [&](const auto* values, const Feature* features, Index stored) {
      Index at = std::lower_bound(features, features + stored, slice.first) - features;
      for (; at < stored && features[at] < slice.first + slice.count; ++at) {
        row[features[at] - slice.first] = static_cast<T>(values[at] - centre[features[at]]);
      }
    });
  }
}

void DensePoints::multiply(IndexSpan rows, simd::Panels<double> panels,
                           simd::Tile<double> out) const {
  PointTile<double> tile;
  load(rows, {0, width()}, tile);
  simd::ops<double>().dense_dots(tile.dense, panels, out, false);
}

void DensePoints::add_outer_products(IndexSpan rows, ValueSpan factors, double* sum,
                                     Team& team) const {
  const auto load = [&](IndexSpan some, simd::Tile<double> tile) {
    write(some, {0, width()}, tile);
  };
  pysvm::add_outer_products(load, rows, factors, {sum, width(), stride(), stride()}, team);
}

/// Sets `table` to the dot products over some of the features.
void DensePoints::write_some_dots(simd::Slice features, simd::Tile<double> table,
                                  Team& team) const {
  constexpr Index depth = tuning.hardware.product_depth;
  const Indices all = index_range(0, size());
  SymmetricProducts products(team);
  PointTile<double> tile;
  team.for_ranges(table.rows, 1, real(table.stride), [&](Index first, Index last) {
    std::fill(table.values + first * table.stride, table.values + last * table.stride, 0.0);
  });
  for (Index f = 0; f < features.count; f += depth) {
    team.check_in();
    load(all, {features.first + f, std::min(depth, features.count - f)}, tile);
    products.add_dots(tile.dense, table);
  }
}

void DensePoints::write_dots(simd::Tile<double> table, Team& team) const {
  if (plan().inner != InnerProduct::plain) return Vectors::write_dots(table, team);
  const Index values = table.rows * table.stride;
  const Index fitting = tuning.memory.partial_table_bytes / (values * size_of<double>);
  const Index worthwhile =
      width() / (tuning.data.partial_table_depths * tuning.hardware.product_depth);
  const Index parts =
      std::clamp<Index>(std::min(fitting, worthwhile), 1, tuning.data.most_partial_tables);
  const Buffer<double> others((parts - 1) * values);
  const auto edge = [&](Index part) { return part * width() / parts; };
  team.for_each(parts, real(values) * plan().value_cycles(Precision::float64), [&](Index part) {
    simd::Tile<double> own = table;
    if (part > 0) own.values = &others[(part - 1) * values];
    write_some_dots({edge(part), edge(part + 1) - edge(part)}, own, team);
  });
  for (Index part = 1; part < parts; ++part) {
    for (Index k = 0; k < values; ++k) table.values[k] += others[(part - 1) * values + k];
  }
}

}  // namespace pysvm
