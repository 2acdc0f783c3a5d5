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

/// The median of three rows, column by column.
SparseVector median(const SparseVector (&rows)[3], bool only_full_columns) {
  constexpr Feature none = std::numeric_limits<Feature>::max();
  SparseVector result;
  result.reserve(rows[0].size());
  for (Index next[3] = {};;) {
    const auto head = [&](int k) {
      return next[k] < std::ssize(rows[k]) ? rows[k][next[k]].feature : none;
    };
    const Feature feature = std::min({head(0), head(1), head(2)});
    if (feature == none) return result;
    const auto pop = [&](int k) { return head(k) == feature ? rows[k][next[k]++].value : 0.0; };
    const double a = pop(0);
    const double b = pop(1);
    const double c = pop(2);
    const double middle = std::max(std::min(a, b), std::min(std::max(a, b), c));
    const bool full = a != 0 && b != 0 && c != 0;
    if (middle != 0 && (full || !only_full_columns)) result.push_back({feature, middle});
  }
}

/// Tukey's ninther of nine evenly spread rows. Unlike the mean it ignores outliers, and it keeps
/// whole numbers whole. Sparse data is centred only where that leaves it sparse.
SparseVector robust_centre(const Matrix& matrix, bool only_full_columns) {
  SparseVector medians[3];
  SparseVector rows[3];
  for (int group = 0; group < 3; ++group) {
    for (int k = 0; k < 3; ++k)
      read_nonzeros(matrix, spread_row(matrix, group + 3 * k, 9), rows[k]);
    medians[group] = median(rows, only_full_columns);
  }
  return median(medians, only_full_columns);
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
  const bool is_sparse = sparse_cycles < dot_cycles;
  if (centred && matrix.rows > 0) centre = robust_centre(matrix, is_sparse);
  if (!is_sparse) {
    dense_centre.assign(width, 0.0);
    for (const Entry& entry : centre) dense_centre[entry.feature] = entry.value;
    return;
  }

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
