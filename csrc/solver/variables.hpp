// The state of a problem, or of a part of it while the rest is held fixed.
#pragma once

#include <algorithm>
#include <cmath>
#include <memory>

#include "base/bounded_sums.hpp"
#include "simd/ops.hpp"
#include "solver/problem.hpp"

namespace pysvm {

/// The highest up score and the lowest down score of each group.
struct Extremes {
  PerGroup up{-infinity, -infinity};
  PerGroup down{infinity, infinity};

  double gap() const { return std::max({0.0, up[0] - down[0], up[1] - down[1]}); }

  /// Halfway between the two, or the finite one of them.
  double bias(int group) const {
    if (up[group] == -infinity) return down[group] < infinity ? down[group] : 0;
    return down[group] < infinity ? up[group] / 2 + down[group] / 2 : up[group];
  }
};

/// Which variables have changed, and by how much.
struct Move {
  Indices variables;
  Values steps;

  Move() = default;
  /// An empty `from` stands for zeros.
  Move(ValueSpan from, ValueSpan to);
};

class Variables {
 public:
  /// target - K beta. Whoever changes one adds a worst-case bound on the error to its own.
  BoundedSums residuals;

  /// Borrows the problem, and leaves the residuals to the caller.
  Variables(const Problem& problem, Values beta);
  /// A copy of some variables of `whole`.
  Variables(const Variables& whole, IndexSpan part);
  /// The same, followed by a free variable for each group, which has the given score and can move
  /// by `room` either way. The residuals have no bounds.
  Variables(const Variables& whole, IndexSpan part, const PerGroup& scores, double room);

  const Problem& problem() const { return *problem_; }
  Index size() const { return std::ssize(beta_); }
  int groups() const { return problem_->groups; }
  int group(Index v) const { return problem_->group(v); }
  double epsilon() const { return problem_->epsilon; }
  const Values& beta() const { return beta_; }

  double up_offset(Index v) const { return up_offsets_[states_[v] % 4]; }
  double down_offset(Index v) const { return down_offsets_[states_[v] / 4 % 4]; }
  double up(Index v) const { return residuals.values[v] + up_offset(v); }
  double down(Index v) const { return residuals.values[v] + down_offset(v); }
  /// Strictly between its bounds, and not at the kink of |beta|.
  bool is_free(Index v) const { return up_offset(v) == down_offset(v); }

  /// How far a variable can rise or fall before its score jumps: at a bound, or at the kink.
  double ceiling(Index v) const { return epsilon() > 0 && beta_[v] < 0 ? 0 : problem_->upper(v); }
  double floor(Index v) const { return epsilon() > 0 && beta_[v] > 0 ? 0 : problem_->lower(v); }

  /// Replaces all of beta, or gives it up. The residuals stay as they are.
  void assign(Values beta);
  Values release() { return std::move(beta_); }

  /// Changes a variable, but not the residuals.
  void set(Index v, double value) {
    assert(!(value < problem_->lower(v) || value > problem_->upper(v)));
    beta_[v] = value;
    namespace state = simd::state;
    states_[v] = (value >= 0 ? 0 : state::rises_below_zero) |
                 (value < problem_->upper(v) ? 0 : state::cannot_rise) |
                 (value > 0 ? 0 : state::falls_below_zero) |
                 (value > problem_->lower(v) ? 0 : state::cannot_fall) |
                 (group(v) == 0 ? 0 : state::second_group);
  }

  /// Adds `step`. A variable that ends within rounding error of a stop is put exactly on it.
  void advance(Index v, double step) {
    const double stop = step > 0 ? ceiling(v) : floor(v);
    const double slack = 4 * roundoff<double> * std::max(std::abs(step), std::abs(beta_[v]));
    set(v, std::abs(stop - beta_[v]) <= std::abs(step) + slack ? stop : beta_[v] + step);
  }

  /// A group's only free variable is fixed by the sum. If no more than the sum's rounding error
  /// keeps it off a stop, this puts it there, lest it set the bias. Leaves the residuals alone.
  Move drop_dust();

  /// Rounding lets a group's sum drift. If it is off by more than `harmless`, this puts the
  /// difference on the free variable with the most room. Leaves the residuals alone.
  Move restore_sums(double harmless);

  /// How far the objective has fallen since beta and the residuals had these values.
  double gain_since(ValueSpan beta, ValueSpan old_residual) const;

  Extremes extremes() const;
  /// The largest gap that the residuals' errors could hide.
  double gap_bound() const;
  /// By how much the scores could change before any two variables violate.
  double clearance() const;
  Indices free_variables() const;
  /// The variables whose up score reaches `limits.up`, or whose down score `limits.down`. With an
  /// `error_factor`, so do those that could, if their errors were so many times as large.
  Indices reaching(const Extremes& limits, double error_factor = 0) const;
  Index count_reaching(const Extremes& limits) const;

  /// The multiplier of each group's sum: the mean score of its free variables, if it has any.
  PerGroup biases() const;

 private:
  simd::VariableList list(double error_factor) const;

  std::unique_ptr<Problem> part_;  // only a part owns its problem
  const Problem* problem_;
  Values beta_;
  Vec<std::uint8_t> states_;
  // By the two bits of the state that are about rising, and those about falling.
  std::array<double, 4> up_offsets_{-epsilon(), epsilon(), -infinity, -infinity};
  std::array<double, 4> down_offsets_{-epsilon(), epsilon(), infinity, infinity};
};

}  // namespace pysvm
