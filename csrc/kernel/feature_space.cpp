#include "kernel/feature_space.hpp"

#include <algorithm>

#include "base/buffer.hpp"
#include "kernel/statistics.hpp"

namespace pysvm {
namespace {

// Cycles for each term of a dot product. They only rank the layouts, so one set serves all
// processors, and a model does not depend on the processor more than rounding makes it.
constexpr double dense_term_cycles = 1.0 / 32;
constexpr double sparse_term_cycles = 1.0 / 10;
constexpr double inverted_term_cycles = 1.5;
/// Beside an index, panels are read for few rows at a time, and so from further away.
constexpr double common_term_cycles = 2 * sparse_term_cycles;
/// What a sparse dot product costs before its first term.
constexpr double sparse_overhead_cycles = 0.4;
/// A panel of wider points would not stay in the second-level cache.
constexpr Index widest_sparse_panel = 2048;

double per_row(const Matrix& matrix, double nonzeros) {
  return nonzeros / static_cast<double>(std::max<Index>(1, matrix.rows));
}

double sparse_cycles(const Matrix& matrix, double nonzeros) {
  return sparse_overhead_cycles + per_row(matrix, nonzeros) * sparse_term_cycles;
}

bool is_dense(const Matrix& matrix, double nonzeros) {
  // Wide sparse panels are slower still, but at lower densities dense ones take too much memory.
  const double slowdown = matrix.columns > widest_sparse_panel ? 2 : 1;
  return slowdown * sparse_cycles(matrix, nonzeros) >=
         static_cast<double>(matrix.columns) * dense_term_cycles;
}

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

/// How often the columns occur in a sample of the rows.
struct ColumnCounts {
  Index rows;
  std::vector<std::pair<Index, Feature>> counts;  ///< Those that recur, the most common first.

  explicit ColumnCounts(const Matrix& matrix) : rows(std::clamp<Index>(matrix.rows, 0, 64)) {
    const std::vector<Feature> columns = sorted_columns(matrix, rows);
    for (Index first = 0, last = 0; first < std::ssize(columns); first = last) {
      while (last < std::ssize(columns) && columns[last] == columns[first]) ++last;
      if (last - first > 1) counts.emplace_back(last - first, columns[first]);
    }
    std::sort(counts.begin(), counts.end(), std::greater());
  }

  /// The chance that a row has the k-th column, and that two rows both have it.
  double in_one(Index k) const {
    return static_cast<double>(counts[k].first) / static_cast<double>(rows);
  }
  double in_both(Index k) const {
    return in_one(k) * static_cast<double>(counts[k].first - 1) / static_cast<double>(rows - 1);
  }
};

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

double nonzeros_for_layout(const Matrix& matrix, Team& team) {
  Matrix head = matrix;
  head.rows = matrix.is_csr() ? 0 : ceil_div(matrix.rows, 3);  // enough, if they have no zeros
  const double found = measure(head, team).nonzeros;
  return is_dense(matrix, found) ? found : measure(matrix, team).nonzeros;
}

FeatureSpace::FeatureSpace(const Matrix& matrix, double nonzeros, bool centred)
    : layout(Layout::dense),
      width(matrix.columns),
      dot_cycles(static_cast<double>(width) * dense_term_cycles),
      terms(static_cast<double>(width)) {
  centred = centred && matrix.rows > 0;
  if (is_dense(matrix, nonzeros)) {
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
  const double inverted_cycles = plan_index(matrix, nonzeros);
  const double panel_cycles =
      sparse_cycles(matrix, nonzeros) * (width <= widest_sparse_panel ? 1 : 3);
  // Panels hold the zeros too, so very sparse data never gets them.
  const bool fills_panels =
      width <= widest_sparse_panel || per_row(matrix, nonzeros) * 32 > static_cast<double>(width);
  layout = fills_panels && panel_cycles < inverted_cycles ? Layout::sparse : Layout::inverted;
  dot_cycles = layout == Layout::sparse ? panel_cycles : inverted_cycles;
}

/// Counts the terms, and chooses the common columns. Returns the cycles of a product by the index.
double FeatureSpace::plan_index(const Matrix& matrix, double nonzeros) {
  const ColumnCounts sample(matrix);
  // The panels must not outgrow the data itself, and must save more than they cost to pack.
  const auto most_common = static_cast<Index>(2 * per_row(matrix, nonzeros));
  constexpr double least_saving = 0.5;
  double saving = 0;
  terms = 0;
  for (Index k = 0; k < std::ssize(sample.counts); ++k) {
    terms += sample.in_both(k);
    const double gain =
        sample.in_both(k) * inverted_term_cycles - sample.in_one(k) * common_term_cycles;
    if (gain <= 0 || k >= most_common) continue;
    saving += gain;
    common_count = k + 1;
  }
  if (saving < least_saving) {
    common_count = 0;
    saving = 0;
  }
  common_slots.assign(common_count > 0 ? width : 0, uncommon);
  for (Feature k = 0; k < common_count; ++k) common_slots[place_of(sample.counts[k].second)] = k;
  return sparse_overhead_cycles + terms * inverted_term_cycles - saving;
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
