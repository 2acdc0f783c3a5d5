#include "data/table.hpp"

namespace pysvm {
namespace {

template <class T>
class TableColumns final : public Columns<T> {
 public:
  using Columns<T>::Columns;
  using typename Columns<T>::Rows;

  void load(Rows& /*rows*/) const override {}

  void dots(Rows& rows, Index first, simd::Tile<T> out) const override {
    const Matrix& table = as<TablePoints>(*rows.source).table();
    const Index count = std::min(out.columns, this->size() - first);
    const Place* columns = this->chosen().data() + first;
    visit_values(table.element, table.values, [&](const auto* values) {
      for (Index k = 0; k < out.rows; ++k) {
        const auto* row = values + table.stored_row(rows.chosen[k]) * table.columns;
        T* target = out.values + k * out.stride;
        for (Index j = 0; j < count; ++j) target[j] = static_cast<T>(row[columns[j]]);
        std::fill(target + count, target + out.columns, T{0});
      }
    });
  }
};

/// Copies the upper triangle to the lower, in bands whose lines stay in cache.
void mirror(simd::Tile<double> table, Team& team) {
  constexpr Index band = padded<double>(1);
  team.for_ranges(table.rows, band, real(table.rows), [&](Index first, Index last) {
    for (Index j = 0; j < last; ++j) {
      for (Index i = std::max(first, j + 1); i < last; ++i) {
        table.values[i * table.stride + j] = table.values[j * table.stride + i];
      }
    }
  });
}

}  // namespace

TablePoints::TablePoints(const Matrix& table) : Points(table, table_layout()), table_(table) {
  for (Index i = 0; i < std::min(table.rows, table.columns); ++i) {
    table.visit_row(i, [&](const auto* row, const Feature*, Index) {
      squared_norms_[i] = static_cast<double>(row[i]);
    });
  }
}

TablePoints::TablePoints(const Vectors& vectors, Team& team)
    : Points(vectors.matrix(), table_layout(vectors.plan().inner)),
      dots_(size() * padded<double>(size())),
      table_{.rows = size(), .columns = padded<double>(size()), .values = dots_.data()} {
  squared_norms_ = vectors.squared_norms();
  most_terms_ = vectors.most_terms();
  const simd::Tile<double> table{dots_.data(), table_.rows, table_.columns, table_.columns};
  vectors.write_dots(table, team);
  mirror(table, team);
  note("dot table");
  note_kernel_values(size() * size() / 2);
}

std::unique_ptr<Columns<float>> TablePoints::pack_as(float /*type*/, IndexSpan chosen,
                                                     Packing /*packing*/, Team& /*team*/) const {
  return std::make_unique<TableColumns<float>>(chosen);
}

std::unique_ptr<Columns<double>> TablePoints::pack_as(double /*type*/, IndexSpan chosen,
                                                      Packing /*packing*/, Team& /*team*/) const {
  return std::make_unique<TableColumns<double>>(chosen);
}

}  // namespace pysvm
