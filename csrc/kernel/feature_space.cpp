#include "kernel/feature_space.hpp"

#include <algorithm>

#include "base/buffer.hpp"

namespace pysvm {
namespace {

// Cycles for each term of a dot product. They only rank the layouts, so one set serves all
// processors, and a model does not depend on the processor more than rounding makes it.
constexpr double dense_term_cycles = 1.0 / 32;
constexpr double sparse_term_cycles = 1.0 / 10;
constexpr double inverted_term_cycles = 1.5;
/// What a sparse dot product costs before its first term.
constexpr double sparse_overhead_cycles = 0.4;
/// A panel of wider points would not stay in the second-level cache.
constexpr Index widest_sparse_panel = 2048;

Index spread_row(const Matrix& matrix, Index k, Index count) {
  return (2 * k + 1) * matrix.rows / (2 * count);
}

double median(double a, double b, double c) {
  return std::max(std::min(a, b), std::min(std::max(a, b), c));
}

/// Tukey's ninther of nine evenly spread rows, for each of `width` places that read(row, out)
/// fills. Unlike the mean it ignores outliers, and it keeps whole numbers whole.
template <class Reader>
std::vector<double> ninther(const Matrix& matrix, Index width, Reader read) {
  const Buffer<double> rows(5 * width);
  // Each group's median replaces its first row, and the next group starts just after that.
  const auto merge = [&](double* three) {
    for (Index f = 0; f < width; ++f) {
      three[f] = median(three[f], three[width + f], three[2 * width + f]);
    }
  };
  for (Index group = 0; group < 3; ++group) {
    for (Index k = 0; k < 3; ++k) {
      read(spread_row(matrix, group + 3 * k, 9), &rows[(group + k) * width]);
    }
    merge(&rows[group * width]);
  }
  merge(rows.data());
  return {rows.data(), rows.data() + width};
}

std::vector<double> centre_of_dense(const Matrix& matrix) {
  return ninther(matrix, matrix.columns,
                 [&](Index row, double* out) { matrix.read_row(row, out); });
}

/// The columns of the nonzero entries of `count` evenly spread rows, sorted, with repeats.
std::vector<Feature> sorted_columns(const Matrix& matrix, Index count) {
  std::vector<Feature> columns;
  SparseVector entries;
  for (Index k = 0; k < count; ++k) {
    read_nonzeros(matrix, spread_row(matrix, k, count), entries);
    for (const Entry& entry : entries) columns.push_back(entry.feature);
  }
  std::sort(columns.begin(), columns.end());
  return columns;
}

/// Sparse data is centred only where that leaves it sparse: in columns that nine rows all have.
SparseVector centre_of_sparse(const Matrix& matrix) {
  const std::vector<Feature> seen = sorted_columns(matrix, 9);
  SparseVector centre;
  for (Index k = 8; k < std::ssize(seen); ++k) {
    if (seen[k] == seen[k - 8]) centre.push_back({seen[k], 0});
  }
  const Index width = std::ssize(centre);
  if (width == 0) return centre;
  const std::vector<double> values = ninther(matrix, width, [&](Index row, double* out) {
    Index next = 0;
    matrix.for_each_entry(row, [&](Feature f, double value) {
      if (next < width && centre[next].feature == f) out[next++] = value;
    });
  });
  for (Index k = 0; k < width; ++k) centre[k].value = values[k];
  return centre;
}

/// How many columns two rows have in common, on average.
double shared_columns(const Matrix& matrix) {
  const Index count = std::min<Index>(matrix.rows, 64);
  const std::vector<Feature> columns = sorted_columns(matrix, count);
  double pairs = 0;
  for (Index k = 1, earlier = 0; k < std::ssize(columns); ++k) {
    earlier = columns[k] == columns[k - 1] ? earlier + 1 : 0;
    pairs += static_cast<double>(earlier);
  }
  return 2 * pairs / static_cast<double>(std::max<Index>(1, count * (count - 1)));
}

}  // namespace

void read_nonzeros(const Matrix& matrix, Index row, SparseVector& out) {
  // A bounded scratch array takes every entry and keeps the nonzero ones, with no branch.
  constexpr Index chunk = 256;
  out.clear();
  matrix.visit_row(row, [&](const auto* values, const Feature* features, Index count) {
    Entry kept[chunk];
    for (Index first = 0; first < count; first += chunk) {
      Index size = 0;
      for (Index k = first; k < std::min(count, first + chunk); ++k) {
        kept[size] = {features != nullptr ? features[k] : static_cast<Feature>(k), values[k]};
        size += values[k] != 0 ? 1 : 0;
      }
      out.insert(out.end(), kept, kept + size);
    }
  });
}

FeatureSpace::FeatureSpace(const Matrix& matrix, double nonzeros, bool centred)
    : layout(Layout::dense),
      width(matrix.columns),
      dot_cycles(static_cast<double>(width) * dense_term_cycles),
      terms(static_cast<double>(width)) {
  const double per_row = nonzeros / static_cast<double>(std::max<Index>(1, matrix.rows));
  const double sparse_cycles = sparse_overhead_cycles + per_row * sparse_term_cycles;
  centred = centred && matrix.rows > 0;
  if (sparse_cycles >= dot_cycles) {
    dense_centre = centred ? centre_of_dense(matrix) : std::vector<double>(width);
    read_nonzeros({.rows = 1, .columns = width, .values = dense_centre.data()}, 0, centre);
    return;
  }
  if (centred) centre = centre_of_sparse(matrix);

  // Tables indexed by column must not outgrow the data itself.
  if (static_cast<double>(matrix.columns) > 2 * nonzeros + widest_sparse_panel) {
    vocabulary = sorted_columns(matrix, matrix.rows);
    vocabulary.erase(std::unique(vocabulary.begin(), vocabulary.end()), vocabulary.end());
    if (vocabulary.empty()) vocabulary.push_back(0);
    width = std::ssize(vocabulary);
  }
  ++width;
  terms = shared_columns(matrix);
  const double inverted_cycles = sparse_overhead_cycles + terms * inverted_term_cycles;
  const double panel_cycles = sparse_cycles * (width <= widest_sparse_panel ? 1 : 3);
  // Panels hold the zeros too, so very sparse data never gets them.
  const bool fills_panels =
      width <= widest_sparse_panel || per_row * 32 > static_cast<double>(width);
  layout = fills_panels && panel_cycles < inverted_cycles ? Layout::sparse : Layout::inverted;
  dot_cycles = layout == Layout::sparse ? panel_cycles : inverted_cycles;
}

Feature FeatureSpace::place_of(Feature column) const {
  if (vocabulary.empty()) return column;
  const auto found = std::lower_bound(vocabulary.begin(), vocabulary.end(), column);
  const bool known = found != vocabulary.end() && *found == column;
  return static_cast<Feature>(known ? found - vocabulary.begin() : width - 1);
}

Feature FeatureSpace::column_at(Index place) const {
  return vocabulary.empty() ? static_cast<Feature>(place) : vocabulary[place];
}

}  // namespace pysvm
