// A read-only view of the caller's data: dense or CSR, float32 or float64.
#pragma once

#include <algorithm>

#include "base/types.hpp"

namespace pysvm {

struct Matrix {
  Index rows = 0;
  Index columns = 0;
  const void* values = nullptr;  ///< Row-major if dense.
  bool is_float32 = false;
  const std::int64_t* offsets = nullptr;  ///< CSR only.
  const Feature* features = nullptr;      ///< CSR only; strictly increasing within a row.
  const Index* selection = nullptr;       ///< If set, row i of the view is this stored row.

  bool is_csr() const { return offsets != nullptr; }
  Index stored_row(Index row) const { return selection != nullptr ? selection[row] : row; }

  Indices stored_rows(Indices chosen) const {
    for (Index& row : chosen) row = stored_row(row);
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
    if (is_float32) {
      visit(static_cast<const float*>(values) + first, row_features, count);
    } else {
      visit(static_cast<const double*>(values) + first, row_features, count);
    }
  }

  /// Calls visit(feature, value) on each stored entry of a row, in order. Some may be zero.
  template <class Visitor>
  void for_each_entry(Index row, Visitor visit) const {
    visit_row(row, [&](const auto* row_values, const Feature* row_features, Index count) {
      if (row_features != nullptr) {
        for (Index k = 0; k < count; ++k) visit(row_features[k], double{row_values[k]});
      } else {
        for (Index k = 0; k < count; ++k) visit(static_cast<Feature>(k), double{row_values[k]});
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
  std::vector<std::int64_t> offsets{0};
  std::vector<Feature> features;
  std::vector<double> values;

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
