// The matrix Z of a linear fit: the caller's rows, and a constant column for the intercept.
#pragma once

#include <functional>

#include "base/prefetch.hpp"
#include "base/team.hpp"
#include "linear/heavy_columns.hpp"
#include "linear/loops.hpp"
#include "plan/linear_plan.hpp"

namespace pysvm::linear {

/// Some rows: those in a list, or all.
struct RowSet {
  Index count;
  const Place* listed = nullptr;

  explicit RowSet(Index all) : count(all) {}
  RowSet(const Indices& list) : count(std::ssize(list)), listed(list.data()) {}
  Index operator[](Index k) const { return listed != nullptr ? listed[k] : k; }
};

class Design {
 public:
  /// Borrows the matrix's arrays. Its bounds leave out any rows of zero weight.
  /// It throws std::overflow_error if a row's norm is not finite.
  Design(const Matrix& matrix, ValueSpan weights, double constant, LossFacts loss,
         const Resources& resources, Team& team);
  Design(const Design&) = delete;
  Design& operator=(const Design&) = delete;
  ~Design() = default;

  const LinearPlan& plan() const { return plan_; }
  const Matrix& matrix() const { return matrix_; }
  Index rows() const { return matrix_.rows; }
  Index width() const { return matrix_.columns + 1; }
  Index outputs() const { return outputs_; }
  double constant() const { return constant_; }
  /// The caller's number for a column, which differs if unused ones were left out.
  Index source_column(Index column) const { return used_.empty() ? column : used_[column]; }

  /// The length of a vector of coefficients, and where it has that of a column for an output.
  Index order() const { return width() * outputs_; }
  Index place(Index output, Index column) const {
    return matrix_.is_csr() ? column * outputs_ + output : output * width() + column;
  }

  /// The size of the largest value in the column of each place.
  ValueSpan largest() const { return largest_; }
  /// The rows' squared norms, less the constant. These two are only for coordinate descent.
  ValueSpan norms() const { return norms_; }
  const HeavyColumns& heavy_columns() const { return heavy_columns_; }
  /// No score of `v` is larger than this, and none that `project` gives is further off than that.
  double reach(ValueSpan v) const;
  double score_error(double reach) const;

  /// Calls visit(column, value) on a row's entries, the constant included.
  template <class Visitor>
  void for_each_entry(Index row, Visitor visit) const {
    matrix_.for_each_entry(row, visit);
    visit(static_cast<Feature>(matrix_.columns), constant_);
  }

  /// Hints that a row will soon be read.
  void request(Index row) const {
    matrix_.visit_row(row, [](const auto* values, const Feature* features, Index count) {
      request_memory(values, values + count);
      if (features != nullptr) request_memory(features, features + count);
    });
  }
  void project_row(Index row, const double* v, double* scores) const {
    if (outputs_ > 1) return project(RowSet(rows()), row, row + 1, v, scores);
    *scores = loops_->dot(matrix_, row, v) + constant_ * v[matrix_.columns];
  }
  void add_row(Index row, Index output, double factor, double* v) const {
    loops_->add_one(matrix_, row, factor, v + place(output, 0), outputs_);
    v[place(output, matrix_.columns)] += factor * constant_;
  }

  /// The scores of the rows from place `first` to below `last` in a set.
  void project(RowSet rows, Index first, Index last, const double* v, double* scores) const;
  /// scores = Z v
  void project(ValueSpan v, Values& scores, Team& team) const;

  /// Returns the factors of some rows, laid out like scores. It may write them to `scratch`.
  using Factors = std::function<const double*(Index first, Index last, double* scratch)>;
  /// sum = Z' factors, over a set of rows. Returns how often a term may have been rounded.
  double combine(RowSet rows, const Factors& factors, Values& sum, Team& team,
                 bool compensated = false) const;

 private:
  void drop_unused_columns();
  LinearFacts count_entries();
  void survey(ValueSpan weights, Team& team);
  void add_block(RowSet rows, Index first, Index last, const double* factors, double* sum,
                 double* lost) const;

  const Loops* loops_ = &loops();
  Matrix matrix_;
  double constant_;
  Index outputs_;
  Vec<Feature> used_;
  Vec<Feature> renumbered_;
  Index longest_row_ = 0;
  LinearPlan plan_;
  Values largest_;
  Values norms_;
  HeavyColumns heavy_columns_;
};

}  // namespace pysvm::linear
