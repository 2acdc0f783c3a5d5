#include "kernel/operator.hpp"

#include "plan/tuning.hpp"
#include "simd/ops.hpp"

namespace pysvm {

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
