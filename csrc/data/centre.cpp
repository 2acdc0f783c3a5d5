#include "data/centre.hpp"

#include "base/buffer.hpp"
#include "data/survey.hpp"
#include "plan/tuning.hpp"
#include "simd/ops.hpp"

namespace pysvm {
namespace {

double median(double a, double b, double c) {
  return std::max(std::min(a, b), std::min(std::max(a, b), c));
}

/// Tukey's ninther of nine evenly spread rows, for each of `width` places that read(row, out)
/// fills. Unlike the mean it ignores outliers, and it keeps whole numbers whole.
template <class Reader>
Values ninther(const Matrix& matrix, Index width, Reader read) {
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

}  // namespace

Values centre_of_dense(const Matrix& matrix) {
  return ninther(matrix, matrix.columns,
                 [&](Index row, double* out) { matrix.read_row(row, out); });
}

double share_beyond(const Matrix& matrix, double squared_radius) {
  const Values centre = centre_of_dense(matrix);
  const Index count = std::min(matrix.rows, tuning.data.sampled_rows);
  Values row(matrix.columns);
  Index beyond = 0;
  for (Index k = 0; k < count; ++k) {
    matrix.read_row(spread_row(matrix, k, count), row.data());
    simd::target().add_multiple(-1, centre.data(), row.data(), matrix.columns);
    beyond += simd::target().dot(row.data(), row.data(), matrix.columns) > squared_radius ? 1 : 0;
  }
  return real(beyond) / real(count);
}

SparseVector centre_of_sparse(const Matrix& matrix, Team& team) {
  const Vec<Feature> seen = sorted_columns(matrix, 9, team);
  SparseVector centre;
  for (Index k = 8; k < std::ssize(seen); ++k) {
    if (seen[k] == seen[k - 8]) centre.push_back({seen[k], 0});
  }
  const Index width = std::ssize(centre);
  if (width == 0) return centre;
  const Values values = ninther(matrix, width, [&](Index row, double* out) {
    Index next = 0;
    matrix.for_each_entry(row, [&](Feature f, double value) {
      if (next < width && centre[next].feature == f) out[next++] = value;
    });
  });
  for (Index k = 0; k < width; ++k) centre[k].value = values[k];
  return centre;
}

}  // namespace pysvm
