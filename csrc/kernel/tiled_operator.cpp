#include "kernel/tiled_operator.hpp"

#include <optional>

#include "kernel/mirrored_product.hpp"
#include "kernel/precise_product.hpp"
#include "kernel/weighted_sum.hpp"
#include "plan/tuning.hpp"

namespace pysvm {
namespace {

template <class T>
class TiledRows final : public RowWriter<T> {
 public:
  TiledRows(const Kernel& kernel, const Points& points, IndexSpan columns, bool keep, Team& team)
      : kernel_(kernel),
        points_(&points),
        columns_(columns),
        chunk_(points.plan().chunk_columns(precision_of<T>)) {
    if (keep || std::ssize(columns) <= chunk_) {
      evaluator_.emplace(points, kept_.emplace(kernel, points, columns, team));
    }
  }

  void write(IndexSpan rows, T* const* out, Team& team) override {
    const Index size = std::ssize(columns_);
    note_kernel_values(std::ssize(rows) * size);
    if (evaluator_ && rows.size() == 1) return copy_tiles(*evaluator_, rows, 0, size, out, 0);
    if (kept_) return write_packed(*kept_, rows, out, 0, team);
    note("rows in chunks");
    for (Index first = 0; first < size; first += chunk_) {
      team.check_in();
      write_packed(
          {kernel_, *points_, columns_.subspan(first, std::min(chunk_, size - first)), team}, rows,
          out, first, team);
    }
  }

 private:
  static void copy_tiles(Evaluator<T>& evaluator, IndexSpan rows, Index first, Index last,
                         T* const* out, Index offset) {
    evaluator.for_each_tile(rows, first, last, [&](simd::Tile<T> tile, Index row, Index column) {
      simd::ops<T>().copy_rows(tile, out + row, offset + column);
    });
  }

  /// Neighbouring tasks read the same columns.
  void write_packed(const KernelColumns<T>& columns, IndexSpan rows, T* const* out, Index offset,
                    Team& team) const {
    const bool whole = columns.packed->whole_rows_only();
    const Index count = std::ssize(rows);
    const Index height = whole ? tuning.hardware.index_task_rows : points_->plan().tile_rows;
    const Index width = whole
                            ? columns.size()
                            : std::max(chunk_, tuning.hardware.task_panels * simd::panel_width<T>);
    const Index down = ceil_div(count, height);
    const double cycles =
        real(count * columns.size()) * points_->plan().value_cycles(precision_of<T>);
    team.for_each(down * ceil_div(columns.size(), width), cycles, [&](Index task) {
      const Index top = task % down * height;
      const Index left = task / down * width;
      Evaluator<T> evaluator(*points_, columns);
      copy_tiles(evaluator, rows.subspan(top, std::min(height, count - top)), left,
                 std::min(left + width, columns.size()), out + top, offset);
    });
  }

  Kernel kernel_;
  const Points* points_;
  IndexSpan columns_;
  Index chunk_;
  std::optional<KernelColumns<T>> kept_;
  std::optional<Evaluator<T>> evaluator_;  // for single rows
};

}  // namespace

TiledOperator::TiledOperator(const Kernel& kernel, const Points& points, const FeatureSpace& space,
                             double least_norm)
    : kernel_(kernel),
      points_(&points),
      space_(&space),
      scales_{Values(points.size()), kernel.function().largest_error_scale} {
  for (Index i = 0; i < points.size(); ++i) {
    const double squared_norm = std::max(std::abs(points.squared_norm(i)), least_norm);
    const bool overflows = !std::isfinite(4 * squared_norm);  // as a squared distance could
    scales_.of_points[i] =
        overflows ? infinity : kernel.function().error_scale(kernel.parameters(), squared_norm);
  }
}

double TiledOperator::diagonal(Index point) const {
  return kernel_.function().diagonal(kernel_.parameters(), points_->squared_norm(point));
}

std::span<const float> TiledOperator::error_factors(Precision precision) const {
  return factors_[static_cast<int>(precision)].get(
      [&] { return pysvm::error_factors(precision, kernel_, *points_); });
}

std::unique_ptr<RowWriter<float>> TiledOperator::make_writer(float /*type*/, IndexSpan columns,
                                                             bool keep, Team& team) const {
  return std::make_unique<TiledRows<float>>(kernel_, *points_, columns, keep, team);
}

std::unique_ptr<RowWriter<double>> TiledOperator::make_writer(double /*type*/, IndexSpan columns,
                                                              bool keep, Team& team) const {
  return std::make_unique<TiledRows<double>>(kernel_, *points_, columns, keep, team);
}

template <class T>
BoundedSums TiledOperator::multiply_as(IndexSpan rows, const Combination& columns,
                                       Team& team) const {
  const LayoutPlan& plan = points_->plan();
  const std::span<const float> factors = error_factors(precision_of<T>);
  const Index size = std::ssize(columns.points);
  const Index chunk = plan.chunk_columns(precision_of<T>);
  BoundedSums sums(std::ssize(rows));
  for (Index start = 0; start < size && !rows.empty(); start += chunk) {
    team.check_in();
    const Index count = std::min(chunk, size - start);
    const KernelColumns<T> packed(kernel_, *points_,
                                  IndexSpan(columns.points).subspan(start, count), team);
    const WeightedSum<T> sum(packed, ValueSpan(columns.coefficients).subspan(start, count),
                             factors);
    // Loading a row costs about as much as one more vector of columns.
    const double cycles = real(count + padded<float>(1)) * plan.value_cycles(precision_of<T>);
    team.for_ranges(std::ssize(rows), plan.task_rows(std::ssize(rows)), cycles,
                    [&](Index first, Index last) {
                      sum.add(*points_, rows.subspan(first, last - first), factors,
                              &sums.values[first], &sums.errors[first]);
                    });
  }
  note_kernel_values(std::ssize(rows) * size);
  return sums;
}

BoundedSums TiledOperator::multiply(Precision precision, IndexSpan rows, const Combination& columns,
                                    Team& team) const {
  return precision == Precision::float32 ? multiply_as<float>(rows, columns, team)
                                         : multiply_as<double>(rows, columns, team);
}

BoundedSums MirroredOperator::multiply_own(Precision precision, const Combination& columns,
                                           Team& team) const {
  const auto product =
      precision == Precision::float32 ? mirrored_product<float> : mirrored_product<double>;
  return product(kernel(), points(), columns, error_factors(precision), team);
}

BoundedSums TiledOperator::multiply_precisely(IndexSpan rows, const Combination& columns,
                                              Team& team) const {
  return precise_product(kernel_, points_->matrix(), *space_, rows, columns, team);
}

}  // namespace pysvm
