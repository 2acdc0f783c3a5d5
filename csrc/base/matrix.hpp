// A read-only view of the caller's data: dense or CSR, of any common type of number.
#pragma once

#include <algorithm>

#include "base/lists.hpp"

namespace pysvm {

/// Wider integers than these take no more room as float64.
enum class Element : std::uint8_t { float64, float32, int32, uint32, int16, uint16, int8, uint8 };

/// Calls visit(values), with the pointer cast to the type of its elements.
template <class Visitor>
void visit_values(Element element, const void* values, Visitor visit) {
  switch (element) {
    case Element::float64:
      return visit(static_cast<const double*>(values));
    case Element::float32:
      return visit(static_cast<const float*>(values));
    case Element::int32:
      return visit(static_cast<const std::int32_t*>(values));
    case Element::uint32:
      return visit(static_cast<const std::uint32_t*>(values));
    case Element::int16:
      return visit(static_cast<const std::int16_t*>(values));
    case Element::uint16:
      return visit(static_cast<const std::uint16_t*>(values));
    case Element::int8:
      return visit(static_cast<const std::int8_t*>(values));
    case Element::uint8:
      return visit(static_cast<const std::uint8_t*>(values));
  }
}

struct Matrix {
  Index rows = 0;
  Index columns = 0;
  const void* values = nullptr;  ///< Row-major if dense.
  Element element = Element::float64;
  const std::int64_t* offsets = nullptr;  ///< CSR only.
  const Feature* features = nullptr;      ///< CSR only; strictly increasing within a row.
  const Place* selection = nullptr;       ///< If set, row i of the view is this stored row.

  bool is_csr() const { return offsets != nullptr; }
  bool is_floating() const { return element == Element::float64 || element == Element::float32; }
  Index stored_row(Index row) const { return selection != nullptr ? selection[row] : row; }

  Indices stored_rows(Indices chosen) const {
    for (Place& row : chosen) row = static_cast<Place>(stored_row(row));
    return chosen;
  }

  /// A view of some stored rows, whose numbers it borrows.
  Matrix select(IndexSpan stored) const {
    Matrix view = *this;
    view.rows = std::ssize(stored);
    view.selection = stored.data();
    return view;
  }

  /// Calls visit(values, features, count) on one row. `features` is null if the row is dense.
  template <class Visitor>
  void visit_row(Index row, Visitor visit) const {
    const Index stored = stored_row(row);
    const Index first = is_csr() ? offsets[stored] : stored * columns;
    const Index count = is_csr() ? offsets[stored + 1] - first : columns;
    const Feature* row_features = is_csr() ? features + first : nullptr;
    visit_values(element, values,
                 [&](const auto* all) { visit(all + first, row_features, count); });
  }

  /// Calls visit(feature, value) on each stored entry of a row, in order. Some may be zero.
  template <class Visitor>
  void for_each_entry(Index row, Visitor visit) const {
    visit_row(row, [&](const auto* row_values, const Feature* row_features, Index count) {
      if (row_features != nullptr) {
        for (Index k = 0; k < count; ++k) {
          visit(row_features[k], static_cast<double>(row_values[k]));
        }
      } else {
        for (Index k = 0; k < count; ++k) {
          visit(static_cast<Feature>(k), static_cast<double>(row_values[k]));
        }
      }
    });
  }

  /// Writes a whole row, zeros included.
  void read_row(Index row, double* out) const {
    if (is_csr()) std::fill_n(out, columns, 0.0);
    for_each_entry(row, [&](Feature f, double value) { out[f] = value; });
  }
};

/// Sparse rows that own their storage.
struct SparseRows {
  Vec<std::int64_t> offsets{0};
  Vec<Feature> features;
  Values values;

  void append(Feature feature, double value) {
    features.push_back(feature);
    values.push_back(value);
  }
  void end_row() { offsets.push_back(std::ssize(values)); }

  Matrix view(Index columns) const {
    return {.rows = std::ssize(offsets) - 1,
            .columns = columns,
            .values = values.data(),
            .offsets = offsets.data(),
            .features = features.data()};
  }
};

}  // namespace pysvm
