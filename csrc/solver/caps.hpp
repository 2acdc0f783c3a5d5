// Draws in the bounds that lie beyond the reach of float64, so that an unbounded problem still
// ends.
#pragma once

#include <memory>
#include <utility>

#include "solver/noise.hpp"

namespace pysvm {

/// Narrower bounds could leave any other sum out of reach.
inline bool can_be_capped(const Problem& problem) { return problem.sums[0] == 0; }

/// While it lives, no variable may grow until its rounding error is more than `most_noise`.
class Caps {
 public:
  Caps(Problem& problem, const Noise& noise, double most_noise) : problem_(&problem) {
    for (Index v = 0; v < problem.size() && can_be_capped(problem); ++v) {
      const double cap = noise.size_for(v, most_noise);
      if (problem.limit[v] <= cap) continue;
      if (!original_) {
        original_ = std::make_unique<Repeats>(
            std::exchange(problem.limit, Repeats(problem.limit.first(problem.size()))));
      }
      problem.limit.set(v, cap);
    }
    if (original_) note("capped");
  }
  Caps(const Caps&) = delete;
  Caps& operator=(const Caps&) = delete;
  ~Caps() { lift(); }

  /// Restores the bounds, and tells whether any had been drawn in.
  bool lift() {
    if (!original_) return false;
    problem_->limit = std::move(*original_);
    original_.reset();
    return true;
  }

 private:
  Problem* problem_;
  std::unique_ptr<Repeats> original_;
};

}  // namespace pysvm
