#include "linear/quadratics.hpp"

#include <cmath>

#include "plan/tuning.hpp"

namespace pysvm::linear {
namespace {

class DenseQuadratic final : public Quadratic {
 public:
  DenseQuadratic(const Iterate& iterate, const Hessian& hessian, IndexSpan columns)
      : size_(std::ssize(columns)), slopes_(take(iterate.pull, columns)), matrix_(size_ * size_) {
    const double stiffness = 1 / iterate.loss->softness();
    for (Index i = 0; i < size_; ++i) {
      slopes_[i] = -slopes_[i];
      for (Index j = 0; j < size_; ++j) {
        matrix_[i * size_ + j] = stiffness * hessian.at(columns[i], columns[j]);
      }
    }
  }

  double slope(Index j) const override { return slopes_[j]; }
  double curvature(Index j) const override { return matrix_[j * size_ + j]; }
  void move(Index j, double change) override {
    simd::target().add_multiple(change, &matrix_[j * size_], slopes_.data(), size_);
  }
  void fill(IndexSpan variables, Cholesky& matrix) const override {
    for (Index i = 0; i < std::ssize(variables); ++i) {
      const double* source = &matrix_[variables[i] * size_];
      for (Index j = i; j < std::ssize(variables); ++j) matrix.row(i)[j] = source[variables[j]];
    }
  }
  double step_cycles() const override {
    return tuning.linear.coordinate_step + tuning.costs.dense_pass_term * real(size_);
  }
  double entry_cycles() const override { return tuning.costs.gather; }

 private:
  Index size_;
  Values slopes_;
  Buffer<double> matrix_;
};

/// Half the squared norm of residuals, where each row has been scaled by the root of its curvature.
class SparseQuadratic final : public Quadratic {
 public:
  SparseQuadratic(const Iterate& iterate, IndexSpan curved, IndexSpan columns)
      : residuals_(curved.size()), curvatures_(columns.size()) {
    const SparseRows rows = copy_rows(iterate, curved, columns);
    // A counting sort turns the rows into columns.
    Vec<std::int64_t>& starts = columns_.offsets;
    starts.assign(columns.size() + 2, 0);
    for (const Feature j : rows.features) ++starts[j + 2];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    columns_.features.resize(rows.features.size());
    columns_.values.resize(rows.values.size());
    for (Index k = 0; k < std::ssize(curved); ++k) {
      for (Index at = rows.offsets[k]; at < rows.offsets[k + 1]; ++at) {
        const Index to = starts[rows.features[at] + 1]++;
        columns_.features[to] = static_cast<Feature>(k);
        columns_.values[to] = rows.values[at];
        curvatures_[rows.features[at]] += rows.values[at] * rows.values[at];
      }
    }
    starts.pop_back();
    view_ = columns_.view(std::ssize(curved));
  }

  double slope(Index j) const override { return loops().dot(view_, j, residuals_.data()); }
  double curvature(Index j) const override { return curvatures_[j]; }
  void move(Index j, double change) override { add_column(j, change, residuals_); }
  void fill(IndexSpan variables, Cholesky& matrix) const override {
    Values column(residuals_.size());
    for (Index i = 0; i < std::ssize(variables); ++i) {
      add_column(variables[i], 1, column);
      loops().project({view_, &variables[i], 0, std::ssize(variables) - i}, {column.data(), 1, 0},
                      matrix.row(i) + i);
      add_column(variables[i], -1, column);
    }
  }
  double step_cycles() const override { return tuning.linear.coordinate_step + 4 * entry_cycles(); }
  double entry_cycles() const override {
    const double entries = real(std::ssize(columns_.values)) / real(std::max<Index>(1, view_.rows));
    return (tuning.costs.sparse_pass_start + tuning.costs.sparse_pass_term * entries) / 2;
  }

 private:
  void add_column(Index j, double factor, Values& sum) const {
    loops().add({view_, nullptr, j, 1}, &factor, sum.data(), 1, nullptr);
  }

  /// Also sets the residuals.
  SparseRows copy_rows(const Iterate& iterate, IndexSpan curved, IndexSpan columns) {
    const Design& design = *iterate.design;
    Indices places(design.width(), -1);
    for (Index j = 0; j < std::ssize(columns); ++j) places[columns[j]] = static_cast<Place>(j);
    SparseRows rows;
    Vec<Feature> features(columns.size() + 1);
    Values values(columns.size() + 1);
    for (Index k = 0; k < std::ssize(curved); ++k) {
      if ((k + 1) % tuning.stopping.rows_between_check_ins == 0) iterate.team->check_in();
      const double root = std::sqrt(iterate.loss->cost(curved[k]) / iterate.loss->softness());
      residuals_[k] = -iterate.duals[curved[k]] / root;
      Index count = 0;
      design.for_each_entry(curved[k], [&](Feature f, double x) {
        features[count] = places[f];
        values[count] = root * x;
        count += places[f] >= 0 ? 1 : 0;
      });
      rows.features.insert(rows.features.end(), features.begin(), features.begin() + count);
      rows.values.insert(rows.values.end(), values.begin(), values.begin() + count);
      rows.end_row();
    }
    return rows;
  }

  SparseRows columns_;
  Matrix view_;
  Values residuals_;
  Values curvatures_;
};

}  // namespace

std::unique_ptr<Quadratic> from_hessian(const Iterate& iterate, const Hessian& hessian,
                                        IndexSpan columns) {
  note("lasso on a hessian");
  return std::make_unique<DenseQuadratic>(iterate, hessian, columns);
}

std::unique_ptr<Quadratic> from_entries(const Iterate& iterate, IndexSpan curved,
                                        IndexSpan columns) {
  note("lasso on entries");
  return std::make_unique<SparseQuadratic>(iterate, curved, columns);
}

}  // namespace pysvm::linear
