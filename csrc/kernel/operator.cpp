#include "kernel/operator.hpp"

#include "plan/tuning.hpp"
#include "simd/ops.hpp"

namespace pysvm {
namespace {

bool may_mirror(Index rows, Index columns) {
  const auto [fewer, more] = std::minmax(rows, columns);
  return fewer >= tuning.algorithm.least_mirrored && more <= 2 * tuning.memory.most_mirrored &&
         fewer <= tuning.memory.most_mirrored &&
         real(fewer) >= tuning.algorithm.least_mirrored_share * real(more);
}

/// A combination, parted by whether a column is also the point of one of some variables.
struct Overlap {
  static constexpr Place absent = -1;

  Indices places;  ///< Of each point in `shared`.
  Combination shared{0};
  Combination rest{0};

  Overlap(const Combination& columns, IndexSpan points, IndexSpan chosen, Index all_points)
      : places(all_points, absent) {
    Vec<bool> is_row(all_points);
    for (const Index v : chosen) is_row[points[v]] = true;
    for (Index j = 0; j < std::ssize(columns.points); ++j) {
      const Place point = columns.points[j];
      if (columns.coefficients[j] == 0) continue;
      (is_row[point] ? shared : rest).add(point, columns.coefficients[j]);
      if (is_row[point]) places[point] = static_cast<Place>(shared.points.size() - 1);
    }
  }
};

}  // namespace

void Combination::add(Place point, double coefficient) {
  if (!points.empty() && points.back() == point) {
    coefficients.back() += coefficient;
  } else if (coefficient != 0) {
    points.push_back(point);
    coefficients.push_back(coefficient);
  }
}

void subtract_product(const Product& product_of, IndexSpan points, IndexSpan chosen,
                      BoundedSums& target) {
  const Index count = std::ssize(chosen);
  const Index slab = std::max(tuning.memory.slab_rows, ceil_div(count, tuning.memory.most_slabs));
  for (Index first = 0; first < count; first += slab) {
    const IndexSpan part = chosen.subspan(first, std::min(slab, count - first));
    Indices rows(part.size());
    Index last = 0;
    rows[0] = points[part[0]];
    for (Place previous = rows[0]; const Index v : part) {
      last += points[v] != previous ? 1 : 0;
      rows[last] = previous = points[v];
    }
    rows.resize(last + 1);
    const BoundedSums product = product_of(rows);
    Index k = 0;
    for (Place previous = rows[0]; const Index v : part) {
      k += points[v] != previous ? 1 : 0;
      previous = points[v];
      target.update(v, target.values[v] - product.values[k], product.errors[k]);
    }
  }
}

void subtract_product(const KernelOperator& matrix, Precision precision, const Combination& columns,
                      IndexSpan points, IndexSpan chosen, BoundedSums& target, Team& team) {
  const auto subtract = [&](const Combination& some, IndexSpan variables) {
    const auto product = [&](IndexSpan rows) {
      return matrix.multiply(precision, rows, some, team);
    };
    if (!some.points.empty()) subtract_product(std::ref(product), points, variables, target);
  };
  const Mirror* mirror = matrix.mirror();
  if (mirror == nullptr || !may_mirror(std::ssize(chosen), std::ssize(columns.points))) {
    return subtract(columns, chosen);
  }
  const Overlap overlap(columns, points, chosen, std::ssize(matrix.error_scales().of_points));
  if (std::ssize(overlap.shared.points) < tuning.algorithm.least_mirrored) {
    return subtract(columns, chosen);
  }
  Indices inside;
  Indices outside;
  for (const Place v : chosen) {
    (overlap.places[points[v]] == Overlap::absent ? outside : inside).push_back(v);
  }
  subtract(columns, outside);
  subtract(overlap.rest, inside);
  const BoundedSums own = mirror->multiply_own(precision, overlap.shared, team);
  for (const Index v : inside) {
    const Index k = overlap.places[points[v]];
    target.update(v, target.values[v] - own.values[k], own.errors[k]);
  }
}

template <class T>
void subtract_rows(std::span<const T* const> rows, const double* coefficients,
                   std::span<double> target, Team& team) {
  const double cycles = real(std::ssize(rows)) * tuning.costs.subtraction;
  team.for_ranges(std::ssize(target), tuning.hardware.least_stream, cycles,
                  [&](Index first, Index last) {
                    simd::ops<T>().subtract_rows(rows.data(), coefficients, std::ssize(rows), first,
                                                 last - first, &target[first]);
                  });
}

template void subtract_rows(std::span<const float* const>, const double*, std::span<double>, Team&);
template void subtract_rows(std::span<const double* const>, const double*, std::span<double>,
                            Team&);

}  // namespace pysvm
