#include "data/survey.hpp"

#include "data/sparse_vector.hpp"
#include "data/statistics.hpp"
#include "plan/layout.hpp"
#include "plan/tuning.hpp"

namespace pysvm {
namespace {

void count_recurrences(const Matrix& matrix, Survey& found, Team& team) {
  found.profile.sampled_rows = std::min(matrix.rows, tuning.data.sampled_rows);
  const Vec<Feature> columns = sorted_columns(matrix, found.profile.sampled_rows, team);
  Vec<std::pair<Index, Feature>> counts;
  for (Index first = 0, last = 0; first < std::ssize(columns); first = last) {
    while (last < std::ssize(columns) && columns[last] == columns[first]) ++last;
    if (last - first > 1) counts.emplace_back(last - first, columns[first]);
  }
  std::sort(counts.begin(), counts.end(), std::greater());
  for (const auto& [count, column] : counts) {
    found.profile.recurrences.push_back(count);
    found.recurring.push_back(column);
  }
}

}  // namespace

Vec<Feature> sorted_columns(const Matrix& matrix, Index count, Team& team) {
  Vec<Feature> columns;
  SparseVector entries;
  for (Index k = 0; k < count; ++k) {
    if ((k + 1) % tuning.stopping.rows_between_check_ins == 0) team.check_in();
    read_nonzeros(matrix, spread_row(matrix, k, count), entries);
    for (const Entry& entry : entries) columns.push_back(entry.feature);
  }
  // A radix sort, a byte at a time. Unlike std::sort it is linear, and can be interrupted.
  Vec<Feature> sorted(columns.size());
  for (int shift = 0; (matrix.columns - 1) >> shift > 0; shift += 8) {
    team.check_in();
    Index starts[257] = {};
    for (const Feature column : columns) ++starts[1 + (column >> shift & 255)];
    std::partial_sum(std::begin(starts), std::end(starts), starts);
    for (const Feature column : columns) sorted[starts[column >> shift & 255]++] = column;
    columns.swap(sorted);
  }
  return columns;
}

Survey survey(const Matrix& matrix, double nonzeros, Team& team) {
  Survey found{{.rows = matrix.rows,
                .columns = matrix.columns,
                .nonzeros = nonzeros,
                .used_columns = matrix.columns}};
  if (is_dense(found.profile)) return found;
  if (needs_vocabulary(found.profile)) {
    Vec<Feature>& words = found.vocabulary = sorted_columns(matrix, matrix.rows, team);
    words.erase(std::unique(words.begin(), words.end()), words.end());
    if (words.empty()) words.push_back(0);
    found.profile.used_columns = std::ssize(words);
  }
  count_recurrences(matrix, found, team);
  return found;
}

Survey survey(const Matrix& matrix, Team& team) {
  Matrix head = matrix;
  head.rows = matrix.is_csr() ? 0 : ceil_div(matrix.rows, tuning.data.density_probe_divisor);
  const double seen = measure(head, team).nonzeros;
  const bool is_enough =
      is_dense({.rows = matrix.rows, .columns = matrix.columns, .nonzeros = seen});
  return survey(matrix, is_enough ? seen : measure(matrix, team).nonzeros, team);
}

}  // namespace pysvm
