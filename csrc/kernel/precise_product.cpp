#include "kernel/precise_product.hpp"

#include <cmath>

#include "base/exact_sum.hpp"
#include "kernel/error_bound.hpp"
#include "plan/tuning.hpp"

namespace pysvm {
namespace {

constexpr Wide unit = roundoff<Wide>;

/// Its length adds no error to speak of: just the products and the result are rounded.
class Sum {
 public:
  /// Adds factor * term.
  void add(Wide factor, Precise term) {
    const Wide product = factor * term.value;
    sum_.add(product);
    error_ += std::abs(factor) * term.error + 2 * unit * std::abs(product);
  }

  Precise result() const { return {sum_.value(), error_}; }

 private:
  ExactSum<Wide> sum_;
  Wide error_ = 0;
};

Precise difference(double a, double b) { return {Wide{a} - b, unit * std::abs(Wide{a} - b)}; }

PairSums pair_sums(InnerProduct inner, const SparseVector& x, const SparseVector& y) {
  Wide dot = 0;
  Wide sizes = 0;
  Wide distance = 0;
  Wide first = 0;
  Wide second = 0;
  for_each_of_either(x, y, [&](Feature, Wide a, Wide b) {
    const Wide term = product_term(inner, a, b);
    dot += term;
    sizes += std::abs(term);
    distance += distance_term(inner, a, b);
    first += norm_term(inner, a);
    second += norm_term(inner, b);
  });
  const Wide share = unit * (real(std::ssize(x) + std::ssize(y) + 2) + term_roundings(inner));
  return {{dot, share * sizes},
          {distance, share * distance},
          {{first, share * first}, {second, share * second}}};
}

/// Sets each row's sum to sum_of(its number).
template <class SumOf>
BoundedSums for_rows(IndexSpan rows, double terms_each, Team& team, SumOf sum_of) {
  BoundedSums sums(std::ssize(rows));
  team.for_ranges(std::ssize(rows), 1, terms_each * tuning.costs.precise_term,
                  [&](Index first, Index last) {
                    for (Index k = first; k < last; ++k) {
                      const Precise sum = sum_of(rows[k]);
                      sums.update(k, static_cast<double>(sum.value),
                                  second_order * static_cast<double>(sum.error));
                    }
                  });
  return sums;
}

BoundedSums through_normal(const Matrix& matrix, const FeatureSpace& space, IndexSpan rows,
                           const Combination& columns, Team& team) {
  Vec<Sum> normal(space.plan.width);
  SparseVector y;
  for (Index j = 0; j < std::ssize(columns.points); ++j) {
    team.check_in();
    read_nonzeros(matrix, columns.points[j], y);
    for_each_of_either(y, space.centre, [&](Feature f, double a, double centre) {
      normal[space.place_of(f)].add(columns.coefficients[j], difference(a, centre));
    });
  }
  return for_rows(rows, space.plan.pass_cycles, team, [&](Index row) {
    SparseVector x;
    read_nonzeros(matrix, row, x);
    Sum sum;
    for_each_of_either(x, space.centre, [&](Feature f, double a, double centre) {
      Precise w = normal[space.place_of(f)].result();
      w.error += unit * std::abs(w.value);  // for the rounding of the entry
      sum.add(difference(a, centre).value, w);
    });
    return sum.result();
  });
}

}  // namespace

BoundedSums precise_product(const Kernel& kernel, const Matrix& matrix, const FeatureSpace& space,
                            IndexSpan rows, const Combination& columns, Team& team) {
  note("precise recheck");
  if (kernel.traits().is_dot_product) return through_normal(matrix, space, rows, columns, team);
  const Index count = std::ssize(columns.points);
  return for_rows(rows, real(count) * (1 + space.plan.pass_cycles), team, [&](Index row) {
    SparseVector x;
    SparseVector y;
    if (!kernel.traits().is_given) read_nonzeros(matrix, row, x);
    Sum sum;
    for (Index j = 0; j < count; ++j) {
      if ((j + 1) % tuning.stopping.rows_between_check_ins == 0) team.check_in();
      PairSums pair;
      if (kernel.traits().is_given) {
        matrix.visit_row(row, [&](const auto* values, const Feature*, Index) {
          pair.dot.value = values[columns.points[j]];
        });
      } else {
        read_nonzeros(matrix, columns.points[j], y);
        pair = pair_sums(kernel.traits().inner, x, y);
      }
      sum.add(columns.coefficients[j], kernel.function().precise(kernel.parameters(), pair));
    }
    return sum.result();
  });
}

}  // namespace pysvm
