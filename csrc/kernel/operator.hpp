// The seam between the solver and the kernel: a square matrix that is never formed, only
// multiplied or read in rows. Its rows and columns are the points of a training set.
//
// Calls come once for a block or a round, so that they are virtual costs nothing that shows.
#pragma once

#include <memory>

#include "base/bounded_sums.hpp"
#include "linalg/row_matrix.hpp"

namespace pysvm {

/// A weighted sum of columns.
struct Combination {
  Indices points;
  Values coefficients;

  explicit Combination(Index room) {
    points.reserve(room);
    coefficients.reserve(room);
  }

  /// A point that repeats the last one is merged with it.
  void add(Place point, double coefficient);
};

/// Writes rows of the matrix over some columns, padded. A value has the same bits in every call.
template <class T>
class RowWriter {
 public:
  RowWriter() = default;
  RowWriter(const RowWriter&) = delete;
  RowWriter& operator=(const RowWriter&) = delete;
  virtual ~RowWriter() = default;

  /// Row rows[k] goes to out[k].
  virtual void write(IndexSpan rows, T* const* out, Team& team) = 0;
};

/// Estimates of rounding error: K(u, v) is likely to be off by scale(u) * scale(v) roundings.
struct ErrorScales {
  Values of_points;
  /// If finite, no value exceeds 1, and scales beyond this do not come true.
  double largest_true = infinity;
};

/// What an operator knows if each point acts only on those near it. Its values are then positive.
class Neighbours {
 public:
  /// Cuts `chosen` into sets of neighbours, as sorted positions, and deals those into rounds. The
  /// sets of a round barely act on each other. Each seed but zero gives other cuts.
  virtual Vec<Vec<Indices>> rounds(IndexSpan chosen, Index set_size, std::uint64_t seed,
                                   Team& team) const = 0;

 protected:
  ~Neighbours() = default;
};

/// What an operator offers if it gains by using each value for its mirror image too.
class Mirror {
 public:
  /// K[columns.points, :] times the combination.
  virtual BoundedSums multiply_own(Precision precision, const Combination& columns,
                                   Team& team) const = 0;

 protected:
  ~Mirror() = default;
};

class KernelOperator {
 public:
  KernelOperator() = default;
  KernelOperator(const KernelOperator&) = delete;
  KernelOperator& operator=(const KernelOperator&) = delete;
  virtual ~KernelOperator() = default;

  virtual double diagonal(Index point) const = 0;

  /// K[rows, :] times a combination, with kernel values of some precision.
  virtual BoundedSums multiply(Precision precision, IndexSpan rows, const Combination& columns,
                               Team& team) const = 0;

  /// The same in the widest type, for the few rows that float64 leaves in doubt.
  virtual BoundedSums multiply_precisely(IndexSpan rows, const Combination& columns,
                                         Team& team) const = 0;

  /// Borrows `columns`. With `keep`, they stay packed between calls.
  template <class T>
  std::unique_ptr<RowWriter<T>> rows_over(IndexSpan columns, bool keep, Team& team) const {
    return make_writer(T{}, columns, keep, team);
  }

  /// The factors of kernel/error_bound.hpp, one for each point.
  virtual std::span<const float> error_factors(Precision precision) const = 0;
  virtual const ErrorScales& error_scales() const = 0;

  /// If whole rows lie ready in memory, and are worth reading there for so many `rows`: subtracts
  /// K[rows, :] times a combination from `target`, by symmetry, and returns true.
  virtual bool subtract_in_place(IndexSpan /*rows*/, IndexSpan /*columns*/,
                                 ValueSpan /*coefficients*/, double* /*target*/,
                                 Team& /*team*/) const {
    return false;
  }

  /// Z such that K = Z Z', or null if there is none at hand.
  virtual const RowMatrix* factor() const { return nullptr; }
  virtual const Mirror* mirror() const { return nullptr; }
  /// Null unless the kernel is narrow.
  virtual const Neighbours* neighbours() const { return nullptr; }

 private:
  virtual std::unique_ptr<RowWriter<float>> make_writer(float type, IndexSpan columns, bool keep,
                                                        Team& team) const = 0;
  virtual std::unique_ptr<RowWriter<double>> make_writer(double type, IndexSpan columns, bool keep,
                                                         Team& team) const = 0;
};

/// One of the operator's products, for some rows.
using Product = std::function<BoundedSums(IndexSpan rows)>;

/// Subtracts row points[v] of the product from target[v], for each v in `chosen`. A point that
/// repeats its neighbour costs nothing more.
void subtract_product(const Product& product_of, IndexSpan points, IndexSpan chosen,
                      BoundedSums& target);

/// The same for the operator's product with `columns`, by its mirror where that pays.
void subtract_product(const KernelOperator& matrix, Precision precision, const Combination& columns,
                      IndexSpan points, IndexSpan chosen, BoundedSums& target, Team& team);

/// target -= coefficients[k] * rows[k], for each k.
template <class T>
void subtract_rows(std::span<const T* const> rows, const double* coefficients,
                   std::span<double> target, Team& team);

}  // namespace pysvm
