#include "linear/quadratics.hpp"

#include <cmath>

#include "linear/vectors.hpp"
#include "plan/tuning.hpp"

namespace pysvm::linear {
namespace {

class DenseQuadratic final : public Quadratic {
 public:
  DenseQuadratic(const Iterate& iterate, double stiffness, const Hessian& hessian,
                 IndexSpan columns)
      : size_(std::ssize(columns)), slopes_(take(iterate.pull, columns)), matrix_(size_ * size_) {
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
  Slope along(ValueSpan step) const override {
    double curvature = 0;
    for (Index j = 0; j < size_; ++j) {
      if (step[j] != 0) curvature += step[j] * dot(step, std::span(&matrix_[j * size_], size_));
    }
    return {0, dot(step, slopes_), curvature};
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
  SparseQuadratic(const Iterate& iterate, double stiffness, IndexSpan curved, IndexSpan columns)
      : residuals_(curved.size()), curvatures_(columns.size()) {
    const Design& design = *iterate.design;
    const Index count = std::ssize(columns);
    Indices places(design.width(), -1);
    for (Index j = 0; j < count; ++j) places[columns[j]] = static_cast<Place>(j);
    Vec<Feature> features(count + 1);
    Values values(count + 1);
    // Calls visit(place of a row, place of a column, value). Gathering first spares a branch.
    const auto for_each_entry = [&](auto visit) {
      for (Index k = 0; k < std::ssize(curved); ++k) {
        if ((k + 1) % tuning.stopping.rows_between_check_ins == 0) iterate.team->check_in();
        Index found = 0;
        design.for_each_entry(curved[k], [&](Feature f, double x) {
          features[found] = places[f];
          values[found] = x;
          found += places[f] >= 0 ? 1 : 0;
        });
        for (Index at = 0; at < found; ++at) visit(k, features[at], values[at]);
      }
    };
    Values roots(curved.size());
    for (Index k = 0; k < std::ssize(curved); ++k) {
      roots[k] = std::sqrt(iterate.loss->cost(curved[k]) * stiffness);
      residuals_[k] = -iterate.duals[curved[k]] / roots[k];
    }
    // A counting sort turns the rows into columns.
    Vec<std::int64_t>& starts = columns_.offsets;
    starts.assign(count + 2, 0);
    for_each_entry([&](Index /*row*/, Index j, double /*value*/) { ++starts[j + 2]; });
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    columns_.features.resize(starts.back());
    columns_.values.resize(starts.back());
    for_each_entry([&](Index k, Index j, double x) {
      const Index to = starts[j + 1]++;
      columns_.features[to] = static_cast<Feature>(k);
      const double value = columns_.values[to] = roots[k] * x;
      curvatures_[j] += value * value;
    });
    starts.pop_back();
    view_ = columns_.view(std::ssize(curved));
  }

  double slope(Index j) const override { return loops().dot(view_, j, residuals_.data()); }
  double curvature(Index j) const override { return curvatures_[j]; }
  void move(Index j, double change) override { add_column(j, change, residuals_); }
  Slope along(ValueSpan step) const override {
    Values changes(residuals_.size());
    for (Index j = 0; j < std::ssize(step); ++j) {
      if (step[j] != 0) add_column(j, step[j], changes);
    }
    return {0, dot(changes, residuals_), dot(changes, changes)};
  }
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
    loops().add_one(view_, j, factor, sum.data(), 1);
  }

  SparseRows columns_;
  Matrix view_;
  Values residuals_;
  Values curvatures_;
};

}  // namespace

std::unique_ptr<Quadratic> from_hessian(const Iterate& iterate, double stiffness,
                                        const Hessian& hessian, IndexSpan columns) {
  note("lasso on a hessian");
  return std::make_unique<DenseQuadratic>(iterate, stiffness, hessian, columns);
}

std::unique_ptr<Quadratic> from_entries(const Iterate& iterate, double stiffness, IndexSpan curved,
                                        IndexSpan columns) {
  note("lasso on entries");
  return std::make_unique<SparseQuadratic>(iterate, stiffness, curved, columns);
}

}  // namespace pysvm::linear
