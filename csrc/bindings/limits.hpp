// The limits on a fit, in the units that users give them.
#pragma once

#include "base/context.hpp"
#include "bindings/arrays.hpp"
#include "plan/facts.hpp"
#include "solver/options.hpp"

namespace pysvm::bindings {

struct Limits {
  double tolerance;
  bool shrinking;
  Index most_steps;
  double seconds;
  double cache_megabytes;

  Options options() const {
    return {.tolerance = tolerance,
            .shrinking = shrinking,
            .most_steps = most_steps >= 0 ? most_steps : unlimited};
  }

  Context::Clock::time_point deadline() const {
    constexpr double forever = 1e9;
    if (!(seconds < forever)) return Context::Clock::time_point::max();
    const std::chrono::duration<double> left(std::max(seconds, 0.0));
    return Context::Clock::now() + std::chrono::duration_cast<Context::Clock::duration>(left);
  }

  Resources resources(const HeldMatrix& matrix, Index threads) const {
    constexpr double all_memory = 1e9;
    return {.threads = std::max<Index>(1, threads),
            .cache_bytes = static_cast<Index>(std::min(cache_megabytes, all_memory) * megabyte),
            .data_allowance = matrix.allowance()};
  }
};

}  // namespace pysvm::bindings
