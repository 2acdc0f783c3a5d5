#include "svm/predictor.hpp"

#include "kernel/statistics.hpp"
#include "svm/linear_weights.hpp"

namespace pysvm {
namespace {

constexpr Index panel = simd::panel_width<double>;

FeatureSpace space_for(const Kernel& kernel, const Matrix& support_vectors,
                       const Expansion& expansion, Team& team) {
  if (kernel.kind == KernelKind::precomputed) return {};
  const bool zero_sum = kernel.kind == KernelKind::linear && sums_to_zero(expansion);
  const double nonzeros = measure(support_vectors, team).nonzeros;
  FeatureSpace space(support_vectors, nonzeros, kernel.ignores_translation(zero_sum));
  // All the support vectors are packed at once, so dense panels of sparse ones must stay modest.
  const auto panel_values = static_cast<double>(support_vectors.rows * space.width);
  if (space.layout == Layout::sparse && panel_values > std::max(4e6, 4 * nonzeros)) {
    space.layout = Layout::inverted;
  }
  return space;
}

bool is_finite(const Matrix& rows, const Points& points) {
  // A norm is finite only if its row is. A table has no norms.
  bool surely = !points.is_tabulated();
  for (Index i = 0; i < points.size() && surely; ++i) surely = points.squared_norm(i) < infinity;
  Team alone(1);
  return surely || all_finite(rows, measure(rows, alone));
}

}  // namespace

Predictor::Predictor(const Kernel& kernel, const Matrix& support_vectors, Expansion expansion,
                     Team& team)
    : expansion_(std::move(expansion)),
      pairs_(pair_count(expansion_.classes())),
      space_(space_for(kernel, support_vectors, expansion_, team)),
      points_(support_vectors, space_, team),
      centring_terms_(pairs_) {
  if (kernel.kind == KernelKind::linear) {
    centring_terms_ = normals_dot(expansion_, points_, space_.centre);
    // With very many classes the normals can be larger than the support vectors that they sum.
    const Index packed_bytes = points_.size() * Columns<double>::bytes_each(points_);
    if (pairs_ * points_.vector_length() * size_of<double> <=
        std::max(32 * megabyte, packed_bytes)) {
      normals_ = points_.zero_vectors(pairs_);
      for_each_pair(expansion_.classes(), [&](Index number, ClassPair pair) {
        add_normal(expansion_, pair, points_, &normals_[number * points_.vector_length()]);
      });
      return;
    }
  }
  const bool given = kernel.kind == KernelKind::precomputed;
  columns_.emplace(kernel, points_, given ? expansion_.support : index_range(0, expansion_.size()),
                   team);
  pack_coefficients();
}

/// One pair takes a plain vector. More take panels in which a support vector's coefficients lie
/// side by side, so that applying them is one more matrix product.
void Predictor::pack_coefficients() {
  const Index size = expansion_.size();
  const Index rows = coefficient_rows(expansion_.classes());
  coefficients_ =
      Buffer<double>(padded<double>(size) * (pairs_ == 1 ? 1 : padded<double>(rows)), 0.0);
  for (Index row = 0; row < rows; ++row) {
    const Index first = row / panel * panel;
    const Index width = pairs_ == 1 ? 1 : std::min(panel, padded<double>(rows) - first);
    for (Index s = 0; s < size; ++s) {
      coefficients_[first * size + s * width + row - first] =
          expansion_.coefficients[row * size + s];
    }
  }
}

Index Predictor::output_width(Output output) const {
  if (output == Output::pair_values) return pairs_;
  return output == Output::label ? 1 : expansion_.classes();
}

double Predictor::cycles_per_row() const {
  const auto pairs = static_cast<double>(pairs_);
  const double reading = 20 + 30 * space_.dot_cycles + 5 * pairs;
  if (!columns_) return reading + pairs * 8 * space_.dot_cycles;
  const double weighting = static_cast<double>(expansion_.classes()) / 16;
  return reading +
         static_cast<double>(expansion_.size()) * (cycles_per_value<double>(points_) + weighting);
}

void Predictor::sums_through_normals(const Points& rows, double* sums) const {
  std::vector<double> by_pair(rows.size() * pairs_);
  rows.project(index_range(0, rows.size()), normals_.data(), pairs_, by_pair.data());
  for (Index i = 0; i < rows.size(); ++i) {
    for (Index p = 0; p < pairs_; ++p) sums[i * pairs_ + p] = by_pair[p * rows.size() + i];
  }
}

void Predictor::sums_for_one_pair(const Points& rows, double* sums) const {
  Evaluator<double>(rows, columns_.value())
      .add_weighted_sums(index_range(0, rows.size()), coefficients_.data(), sums);
}

void Predictor::sums_for_many_pairs(const Points& rows, double* sums) const {
  const Indices& starts = expansion_.class_starts;
  const Index classes = expansion_.classes();
  const Index width = padded<double>(classes - 1);
  const Index stride = classes * width;
  // For each row, class and coefficient row: the sum over that class's support vectors.
  const Buffer<double> parts(rows.size() * stride, 0.0);
  const auto add_tile = [&](simd::Tile<double> tile, Index row, Index column) {
    Index c = std::upper_bound(starts.begin(), starts.end(), column) - starts.begin() - 1;
    for (; c < classes && starts[c] < column + tile.columns; ++c) {
      const Index begin = std::max(starts[c], column);
      const Index count = std::min(starts[c + 1], column + tile.columns) - begin;
      for (Index first = 0; first < width; first += panel) {
        const Index across = std::min(panel, width - first);
        simd::ops<double>().dense_dots(
            {tile.values + begin - column, tile.rows, count, tile.stride},
            {&coefficients_[first * expansion_.size() + begin * across], count, across},
            {&parts[row * stride + c * width + first], tile.rows, across, stride}, true);
      }
    }
  };
  Evaluator<double>(rows, columns_.value())
      .for_each_tile(index_range(0, rows.size()), 0, expansion_.size(), add_tile);
  for (Index i = 0; i < rows.size(); ++i) {
    const double* part = &parts[i * stride];
    for_each_pair(classes, [&](Index number, ClassPair pair) {
      sums[i * pairs_ + number] =
          part[pair.first * width + pair.second - 1] + part[pair.second * width + pair.first];
    });
  }
}

bool Predictor::predict(const Matrix& rows, std::span<const double> intercepts,
                        std::span<const Sigmoid> sigmoids, Output output, double* out,
                        Team& team) const {
  const Index width = output_width(output);
  const Index rows_fitting = std::max<Index>(1, megabyte / (pairs_ * size_of<double>));
  std::atomic<bool> finite = true;
  team.for_ranges(rows.rows, std::min(points_.tile_size(), rows_fitting), cycles_per_row(),
                  [&](Index first, Index last) {
                    Indices chosen = index_range(first, last);
                    for (Index& row : chosen) row = rows.stored_row(row);
                    const Matrix slice = rows.select(chosen);
                    Team alone(1);
                    const Points points(slice, space_, alone);
                    if (!is_finite(slice, points)) finite = false;
                    if (!finite) return;

                    std::vector<double> sums(points.size() * pairs_);
                    if (!columns_) {
                      sums_through_normals(points, sums.data());
                    } else if (pairs_ == 1) {
                      sums_for_one_pair(points, sums.data());
                    } else {
                      sums_for_many_pairs(points, sums.data());
                    }

                    Verdicts verdicts(expansion_, sigmoids);
                    for (Index i = 0; i < points.size(); ++i) {
                      double* decisions = &sums[i * pairs_];
                      for (Index p = 0; p < pairs_; ++p)
                        decisions[p] += centring_terms_[p] + intercepts[p];
                      verdicts.write(output, decisions, out + (first + i) * width);
                    }
                  });
  return finite;
}

}  // namespace pysvm
