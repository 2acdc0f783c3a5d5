// The state of a problem, or of a part of it while the rest is held fixed.
#pragma once

#include <algorithm>
#include <cmath>

#include "solver/problem.hpp"

namespace pysvm {

/// The highest up score and the lowest down score of each group.
struct Extremes {
  PerGroup up{-infinity, -infinity};
  PerGroup down{infinity, infinity};

  double gap() const { return std::max({0.0, up[0] - down[0], up[1] - down[1]}); }

  /// Halfway between the two, or the finite one of them.
  double level(int group) const {
    if (up[group] == -infinity) return down[group] < infinity ? down[group] : 0;
    return down[group] < infinity ? up[group] / 2 + down[group] / 2 : up[group];
  }
};

/// Which variables have changed, and by how much.
struct Move {
  Indices variables;
  std::vector<double> steps;

  Move() = default;
  Move(std::span<const double> from, std::span<const double> to);
};

class Variables {
 public:
  std::vector<double> residual;

  Variables(const Problem& problem, std::vector<double> beta, std::vector<double> residual);
  /// A copy of some variables of `whole`.
  Variables(const Variables& whole, IndexSpan part);

  Index size() const { return std::ssize(beta_); }
  int groups() const { return groups_; }
  int group(Index v) const { return group_[v]; }
  double epsilon() const { return epsilon_; }
  const std::vector<double>& beta() const { return beta_; }

  double up_offset(Index v) const { return up_offset_[v]; }
  double down_offset(Index v) const { return down_offset_[v]; }
  double up(Index v) const { return residual[v] + up_offset_[v]; }
  double down(Index v) const { return residual[v] + down_offset_[v]; }
  /// Strictly between its bounds, and not at the kink of |beta|.
  bool is_free(Index v) const { return up_offset_[v] == down_offset_[v]; }

  /// How far a variable can rise or fall before its score jumps: at a bound, or at the kink.
  double ceiling(Index v) const { return epsilon_ > 0 && beta_[v] < 0 ? 0 : upper_[v]; }
  double floor(Index v) const { return epsilon_ > 0 && beta_[v] > 0 ? 0 : lower_[v]; }

  /// Changes a variable, but not the residuals.
  void set(Index v, double value) {
    beta_[v] = value;
    const double up = value >= 0 ? -epsilon_ : epsilon_;
    const double down = value > 0 ? -epsilon_ : epsilon_;
    up_offset_[v] = value < upper_[v] ? up : -infinity;
    down_offset_[v] = value > lower_[v] ? down : infinity;
  }

  /// Adds `step`. A variable that ends within rounding error of a stop is put exactly on it.
  void advance(Index v, double step) {
    const double stop = step > 0 ? ceiling(v) : floor(v);
    const double slack = 4 * roundoff<double> * std::max(std::abs(step), std::abs(beta_[v]));
    set(v, std::abs(stop - beta_[v]) <= std::abs(step) + slack ? stop : beta_[v] + step);
  }

  /// A group's only free variable is fixed by the sum. If no more than the sum's rounding error
  /// keeps it off a stop, this puts it there, lest it set the level. Leaves the residuals alone.
  Move drop_dust();

  /// How far the objective has fallen since beta and the residuals had these values.
  double gain_since(std::span<const double> beta, std::span<const double> old_residual) const;

  Extremes extremes() const;
  /// By how much the scores could change before any two variables violate.
  double clearance() const;
  Indices free_variables() const;

  /// The multiplier of each group's sum: the mean score of its free variables, if it has any.
  PerGroup levels() const;

 private:
  std::vector<double> beta_;
  std::vector<double> lower_;
  std::vector<double> upper_;
  std::vector<double> up_offset_;
  std::vector<double> down_offset_;
  std::vector<std::uint8_t> group_;
  int groups_;
  double epsilon_;
};

}  // namespace pysvm
