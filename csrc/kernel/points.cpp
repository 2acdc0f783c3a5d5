#include "kernel/points.hpp"

#include <cmath>

namespace pysvm {
namespace {

/// Calls visit(feature, a - b) for each feature of either of two sorted sparse rows.
template <class EntryA, class EntryB, class Visitor>
void for_each_difference(Index size_a, EntryA a, Index size_b, EntryB b, Visitor visit) {
  Index j = 0;
  for (Index i = 0; i < size_a; ++i) {
    const Entry entry = a(i);
    for (; j < size_b && b(j).feature < entry.feature; ++j) visit(b(j).feature, -b(j).value);
    const bool both = j < size_b && b(j).feature == entry.feature;
    visit(entry.feature, both ? entry.value - b(j++).value : entry.value);
  }
  for (; j < size_b; ++j) visit(b(j).feature, -b(j).value);
}

}  // namespace

/// Calls body(rows, place of the first) on runs of `points`, in a form that the loops can read.
template <class Body>
void Points::for_each_run(IndexSpan points, Body body) const {
  const double* centre = space_->dense_centre.data();
  if (space_->layout != Layout::dense) {
    body({sparse_.view(space_->width), points.data(), std::ssize(points), nullptr}, 0);
  } else if (!matrix_.is_csr()) {
    body({matrix_, points.data(), std::ssize(points), centre}, 0);
  } else {
    const Buffer<double> row(matrix_.columns);
    const Matrix single{.rows = 1, .columns = matrix_.columns, .values = row.data()};
    const Index only = 0;
    for (Index k = 0; k < std::ssize(points); ++k) {
      matrix_.read_row(points[k], row.data());
      body({single, &only, 1, centre}, k);
    }
  }
}

Points::Points(const Matrix& matrix, const FeatureSpace& space, Team& team)
    : matrix_(matrix), space_(&space), squared_norms_(matrix.rows) {
  if (space.layout == Layout::table) {
    table_ = matrix;
    for (Index i = 0; i < std::min(matrix.rows, matrix.columns); ++i) {
      matrix.visit_row(i,
                       [&](const auto* row, const Feature*, Index) { squared_norms_[i] = row[i]; });
    }
  } else if (space.layout == Layout::dense) {
    team.for_ranges(size(), 4, pass_cycles(), [&](Index first, Index last) {
      for_each_run(index_range(first, last), [&](simd::ChosenRows rows, Index offset) {
        simd::target().squared_norms(rows, &squared_norms_[first + offset]);
      });
    });
  } else {
    copy_sparse_rows(team);
  }
}

void Points::copy_sparse_rows(Team& team) {
  const SparseVector& centre = space_->centre;
  const auto unknown = static_cast<Feature>(space_->width - 1);
  SparseVector row;
  sparse_.offsets.reserve(size() + 1);
  for (Index i = 0; i < size(); ++i) {
    if (i % 256 == 255) team.check_in();
    read_nonzeros(matrix_, i, row);
    double known_norm = 0;
    double unknown_norm = 0;
    for_each_difference(
        std::ssize(row), [&](Index k) { return row[k]; }, std::ssize(centre),
        [&](Index k) { return centre[k]; },
        [&](Feature column, double value) {
          const Feature place = space_->place_of(column);
          if (place == unknown) {
            unknown_norm += value * value;
          } else if (value != 0) {
            known_norm += value * value;
            sparse_.append(place, value);
          }
        });
    // Columns that the space lacks meet only zeros, so just their length matters.
    if (unknown_norm != 0) sparse_.append(unknown, std::sqrt(unknown_norm));
    sparse_.end_row();
    squared_norms_[i] = known_norm + unknown_norm;
  }
}

double Points::pass_cycles() const {
  // No value is used twice, so memory sets the pace.
  if (space_->layout == Layout::dense) return 10 + static_cast<double>(space_->width) / 3;
  return 15 + 2 * static_cast<double>(sparse_.values.size()) / static_cast<double>(1 + size());
}

template <class T>
void Points::load(IndexSpan points, simd::Slice slice, PointTile<T>& tile) const {
  const Index count = std::ssize(points);
  const Index length = padded<T>(slice.count);
  const double* centre = space_->dense_centre.data();
  tile.dense = {tile.values.reserve(count * length), count, length, length};
  if (!matrix_.is_csr()) {
    simd::ops<T>().load_rows(matrix_, points.data(), centre, slice, tile.dense);
    return;
  }
  for (Index k = 0; k < count; ++k) {
    T* row = tile.dense.values + k * length;
    for (Index f = 0; f < slice.count; ++f) row[f] = static_cast<T>(0 - centre[slice.first + f]);
    std::fill(row + slice.count, row + length, T{0});
    matrix_.visit_row(points[k], [&](const auto* values, const Feature* features, Index stored) {
      Index at = std::lower_bound(features, features + stored, slice.first) - features;
      for (; at < stored && features[at] < slice.first + slice.count; ++at) {
        row[features[at] - slice.first] = static_cast<T>(values[at] - centre[features[at]]);
      }
    });
  }
}

template <class T>
void Points::load(IndexSpan points, PointTile<T>& tile) const {
  if (space_->layout == Layout::dense) {
    load(points, {0, space_->width}, tile);
    return;
  }
  const Index count = std::ssize(points);
  Index* offsets = tile.offsets.reserve(count + 1);
  offsets[0] = 0;
  for (Index k = 0; k < count; ++k) {
    offsets[k + 1] = offsets[k] + sparse_.offsets[points[k] + 1] - sparse_.offsets[points[k]];
  }
  const Index room = round_up(offsets[count] + 1, 1024);  // so that it seldom has to grow
  Feature* features = tile.features.reserve(room);
  T* values = tile.values.reserve(room);
  for (Index k = 0; k < count; ++k) {
    const Index shift = sparse_.offsets[points[k]] - offsets[k];
    for (Index at = offsets[k]; at < offsets[k + 1]; ++at) {
      features[at] = sparse_.features[at + shift];
      values[at] = static_cast<T>(sparse_.values[at + shift]);
    }
  }
  tile.sparse = {offsets, features, values};
}

template void Points::load(IndexSpan, simd::Slice, PointTile<float>&) const;
template void Points::load(IndexSpan, simd::Slice, PointTile<double>&) const;
template void Points::load(IndexSpan, PointTile<float>&) const;
template void Points::load(IndexSpan, PointTile<double>&) const;

double Points::squared_distance(Index i, const Points& others, Index j) const {
  SparseVector x;
  SparseVector y;
  read_nonzeros(matrix_, i, x);
  read_nonzeros(others.matrix_, j, y);
  double sum = 0;
  for_each_difference(
      std::ssize(x), [&](Index k) { return x[k]; }, std::ssize(y), [&](Index k) { return y[k]; },
      [&](Feature, double difference) { sum += difference * difference; });
  return sum;
}

void Points::add_to(double* w, IndexSpan points, std::span<const double> weights) const {
  // With large C or unscaled columns, the terms are far larger than their sum.
  const Buffer<double> lost = zero_vectors(1);
  for_each_run(points, [&](simd::ChosenRows rows, Index offset) {
    simd::target().add_rows(rows, weights.data() + offset, w, lost.data());
  });
}

void Points::project(IndexSpan points, const double* w, double* out) const {
  for_each_run(points, [&](simd::ChosenRows rows, Index offset) {
    simd::target().project(rows, w, out + offset);
  });
}

}  // namespace pysvm
