// The kernel matrix of a training set. It is never formed, only multiplied or read in blocks.
#pragma once

#include <atomic>

#include "base/lazy.hpp"
#include "kernel/error_bound.hpp"
#include "kernel/evaluator.hpp"

namespace pysvm {

/// target -= weights[k] * rows[k], for each k.
template <class T>
void subtract_rows(std::span<const T* const> rows, const double* weights, std::span<double> target,
                   Team& team) {
  constexpr Index least_length = 512;  // so that the processor's prefetcher gets going
  team.for_ranges(std::ssize(target), least_length, static_cast<double>(rows.size()) / 4,
                  [&](Index first, Index last) {
                    simd::ops<T>().subtract_rows(rows.data(), weights, std::ssize(rows), first,
                                                 last - first, &target[first]);
                  });
}

class KernelMatrix {
 public:
  KernelMatrix(const Kernel& kernel, const Points& points, Team& team)
      : kernel_(kernel), points_(&points), team_(&team) {}

  const Kernel& kernel() const { return kernel_; }
  const Points& points() const { return *points_; }
  Team& team() const { return *team_; }
  double diagonal(Index point) const { return kernel_.diagonal(points_->squared_norm(point)); }

  /// Whether a product can go through w = sum of weight * point, with no kernel values at all.
  bool has_explicit_weights() const {
    return kernel_.kind == KernelKind::linear && !points_->is_tabulated();
  }

  /// K[rows, columns] * weights, with kernel values of type T. A point that repeats its
  /// neighbour in either list costs nothing more.
  template <class T>
  BoundedSums product(IndexSpan rows, IndexSpan columns, std::span<const double> weights) const;

  /// The factors of kernel/error_bound.hpp, one for each point.
  template <class T>
  const std::vector<double>& factors() const {
    return factors_[std::is_same_v<T, double>].get(
        [&] { return error_factors<T>(kernel_, *points_); });
  }

  /// target -= K[rows, columns] * weights for a precomputed kernel, by symmetry from its own rows.
  void subtract_given(IndexSpan rows, IndexSpan columns, std::span<const double> weights,
                      double* target) const;

  /// Writes K[rows[k], columns], padded, to out[k].
  template <class T>
  void write_rows(IndexSpan rows, const Columns<T>& columns, T* const* out) const;

  /// The same for one row, on this thread, with the caller's scratch memory.
  template <class T>
  void write_row(Index row, Evaluator<T>& evaluator, Index columns, T* out) const;

  /// How many kernel values have been computed so far.
  Index values_computed() const { return values_computed_; }

 private:
  BoundedSums product_through_weights(IndexSpan rows, IndexSpan columns,
                                      std::span<const double> weights) const;
  template <class T>
  BoundedSums product_through_tiles(IndexSpan rows, IndexSpan columns,
                                    std::span<const double> weights) const;

  Kernel kernel_;
  const Points* points_;
  Team* team_;
  Lazy<std::vector<double>> factors_[2];
  mutable std::atomic<Index> values_computed_{0};
};

}  // namespace pysvm
