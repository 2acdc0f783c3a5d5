// The rows of a matrix as points of a feature space. Each layout has its own kind.
#pragma once

#include <memory>

#include "data/columns.hpp"
#include "data/feature_space.hpp"
#include "linalg/row_matrix.hpp"

namespace pysvm {

class Points {
 public:
  Points(const Points&) = delete;
  Points& operator=(const Points&) = delete;
  virtual ~Points() = default;

  Index size() const { return matrix_.rows; }
  /// The rows as the caller gave them.
  const Matrix& matrix() const { return matrix_; }
  const LayoutPlan& plan() const { return plan_; }

  /// x.x. For a given kernel, its diagonal.
  double squared_norm(Index i) const { return squared_norms_[i]; }
  const Values& squared_norms() const { return squared_norms_; }
  /// |x_i - y_j|^2 from the differences, free of cancellation.
  double squared_distance(Index i, const Points& others, Index j) const;

  /// The most terms that any sum over the features of a point has.
  Index most_terms() const { return most_terms_; }
  /// How many additions a term of a float32 dot product with point i goes through, at most.
  virtual Index float32_additions(Index i) const = 0;

  /// Hints that these points will soon be loaded.
  virtual void request(IndexSpan /*rows*/) const {}

  /// Borrows `chosen`.
  template <class T>
  std::unique_ptr<Columns<T>> pack(IndexSpan chosen, Packing packing, Team& team) const {
    return pack_as(T{}, chosen, packing, team);
  }

 protected:
  /// Borrows the matrix's data.
  Points(const Matrix& matrix, const LayoutPlan& plan)
      : squared_norms_(matrix.rows), matrix_(matrix), plan_(plan) {}

  virtual std::unique_ptr<Columns<float>> pack_as(float type, IndexSpan chosen, Packing packing,
                                                  Team& team) const = 0;
  virtual std::unique_ptr<Columns<double>> pack_as(double type, IndexSpan chosen, Packing packing,
                                                   Team& team) const = 0;

  Values squared_norms_;
  Index most_terms_ = 0;

 private:
  Matrix matrix_;
  LayoutPlan plan_;
};

/// Points that have coordinates, as those of a table do not.
class Vectors : public Points, public RowMatrix {
 public:
  const FeatureSpace& space() const { return *space_; }
  Index width() const final { return plan().width; }

  /// The dot products of some points with vectors of the space that lie side by side in panels.
  virtual void multiply(IndexSpan rows, simd::Panels<double> panels,
                        simd::Tile<double> out) const = 0;
  /// Writes the dot products of all the points to the upper triangle of `table`.
  virtual void write_dots(simd::Tile<double> table, Team& team) const;

  void add_to(double* w, IndexSpan rows, ValueSpan factors) const final;
  void project(IndexSpan rows, const double* w, double* out) const final;

 protected:
  /// Borrows the space.
  Vectors(const Matrix& matrix, const FeatureSpace& space)
      : Points(matrix, space.plan), space_(&space) {}

  using RunVisitor = std::function<void(simd::ChosenRows run, Index first)>;
  /// Visits runs that cover `rows`, in a form that the loops can read.
  virtual void for_each_run(IndexSpan rows, const RunVisitor& visit) const = 0;

 private:
  const FeatureSpace* space_;
};

/// Points that share a space are of one type.
template <class Kind>
const Kind& as(const Points& points) {
  assert(dynamic_cast<const Kind*>(&points) != nullptr);
  return static_cast<const Kind&>(points);
}

}  // namespace pysvm
