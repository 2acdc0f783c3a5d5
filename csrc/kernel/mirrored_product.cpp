#include "kernel/mirrored_product.hpp"

#include "kernel/weighted_sum.hpp"
#include "plan/tuning.hpp"

namespace pysvm {
namespace {

constexpr const Algorithm& algorithm = tuning.algorithm;

static_assert(2 + simd::rows_in_a_run <= sum_roundings, "the bound must cover a sum down a column");

/// One task's part of the sums down the columns of a strip.
struct SumsDown {
  Values sums;
  Values sizes;
  double total_size = 0;
};

template <class T>
struct MirroredProduct {
  const Kernel& kernel;
  const Points& points;
  IndexSpan chosen;
  ValueSpan coefficients;
  std::span<const float> factors;
  BoundedSums sums{std::ssize(chosen)};

  /// Takes in the columns [left, right), from the top down to the diagonal.
  void add_strip(Index left, Index right, Team& team) {
    const Index width = right - left;
    const KernelColumns<T> columns(kernel, points, chosen.subspan(left, width), team);
    const WeightedSum<T> sum(columns, coefficients.subspan(left, width), factors);
    const Index height =
        round_up(ceil_div(right, algorithm.most_mirrored_tasks), points.plan().task_rows(right));
    Vec<SumsDown> parts(ceil_div(left, height));
    const Index above = std::ssize(parts);
    const double cycles = real(right * width) * points.plan().value_cycles(precision_of<T>);
    team.for_each(above + ceil_div(width, height), cycles, [&](Index task) {
      if (task < above) {
        parts[task] = add_both_ways(sum, width, task * height, std::min(left, (task + 1) * height));
      } else {
        const Index top = left + (task - above) * height;
        add_across(sum, top, std::min(right, top + height), {});
      }
    });
    join(parts, left, right, height + above);
    note_kernel_values(right * width);
  }

  void add_across(const WeightedSum<T>& sum, Index top, Index bottom,
                  const typename WeightedSum<T>::Observer& observe) {
    sum.add(points, chosen.subspan(top, bottom - top), factors, &sums.values[top],
            &sums.errors[top], observe);
  }

  SumsDown add_both_ways(const WeightedSum<T>& sum, Index width, Index top, Index bottom) {
    const Terms<T> terms(chosen.subspan(top, bottom - top), coefficients.subspan(top), factors);
    SumsDown part{Values(padded<T>(width)), Values(padded<T>(width)), terms.total_size};
    add_across(sum, top, bottom, [&](simd::Tile<T> tile, Index row, Index column) {
      simd::ops<T>().accumulate_down(tile, &terms.coefficients[row], &part.sums[column],
                                     &terms.sizes[row], &part.sizes[column]);
    });
    return part;
  }

  /// In a fixed order. No term goes through more than `joinings` float64 additions.
  void join(const Vec<SumsDown>& parts, Index left, Index right, Index joinings) {
    const double floor = kernel.function().error_floor;
    for (Index k = left; k < right; ++k) {
      double sum = 0;
      double size = 0;
      for (const SumsDown& part : parts) {
        sum += part.sums[k - left];
        size += floor * part.total_size + (floor < 1 ? part.sizes[k - left] : 0);
      }
      sums.update(k, sums.values[k] + sum,
                  bound_of_sum<T>(sum, size, factors[chosen[k]], joinings));
    }
  }
};

}  // namespace

template <class T>
BoundedSums mirrored_product(const Kernel& kernel, const Points& points, const Combination& columns,
                             std::span<const float> factors, Team& team) {
  note("mirrored product");
  const Index size = std::ssize(columns.points);
  const Index strip =
      std::min(points.plan().chunk_columns(precision_of<T>),
               round_up(ceil_div(size, algorithm.least_mirrored_strips), simd::panel_width<T>));
  MirroredProduct<T> product{kernel, points, columns.points, columns.coefficients, factors};
  for (Index left = 0; left < size; left += strip) {
    team.check_in();
    product.add_strip(left, std::min(size, left + strip), team);
  }
  return std::move(product.sums);
}

template BoundedSums mirrored_product<float>(const Kernel&, const Points&, const Combination&,
                                             std::span<const float>, Team&);
template BoundedSums mirrored_product<double>(const Kernel&, const Points&, const Combination&,
                                              std::span<const float>, Team&);

}  // namespace pysvm
