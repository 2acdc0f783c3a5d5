#include "linear/lasso.hpp"

#include <cmath>

#include "linear/newton_system.hpp"
#include "plan/tuning.hpp"

namespace pysvm::linear {
namespace {

constexpr const LinearTuning& settings = tuning.linear;

double violation_of(double slope, double x) {
  return x == 0 ? std::abs(slope) - 1 : std::abs(slope + std::copysign(1.0, x));
}

/// Returns the largest violation that it met.
double sweep(Quadratic& quadratic, Values& x, IndexSpan variables) {
  double largest = 0;
  for (const Index j : variables) {
    const double slope = quadratic.slope(j);
    const double violation = violation_of(slope, x[j]);
    if (violation <= 0) continue;
    largest = std::max(largest, violation);
    const double curvature = quadratic.curvature(j);
    const double pull = curvature * x[j] - slope;
    const bool stays = std::abs(pull) > 1 && curvature > 0;
    const double next = stays ? (pull - std::copysign(1.0, pull)) / curvature : 0;
    quadratic.move(j, next - x[j]);
    x[j] = next;
  }
  return largest;
}

/// Heads for the minimum among the points with the same signs. A variable that reaches zero on the
/// way stays there, and the rest go on.
void step_on_support(Quadratic& quadratic, Values& x, const Indices& support, Team& team) {
  note("support step");
  const Index count = std::ssize(support);
  Cholesky factor(count);
  factor_with_ridge(factor, team, [&](double ridge) {
    quadratic.fill(support, factor);
    for (Index i = 0; i < count; ++i) factor.row(i)[i] *= 1 + settings.support_ridge * ridge;
  });
  Values here = take(x, support);
  Values downhill(count);
  for (Index i = 0; i < count; ++i) {
    downhill[i] = -quadratic.slope(support[i]) - std::copysign(1.0, here[i]);
  }
  for (double length = 0; length < 1;) {
    team.check_in();
    Values step = downhill;
    factor.solve(step.data());
    length = 1;
    Index blocker = -1;
    for (Index i = 0; i < count; ++i) {
      if (here[i] * step[i] < 0 && -here[i] / step[i] < length) {
        length = -here[i] / step[i];
        blocker = i;
      }
    }
    for (Index i = 0; i < count; ++i) {
      here[i] += length * step[i];
      downhill[i] *= 1 - length;
    }
    if (blocker < 0) break;
    here[blocker] = downhill[blocker] = 0;
    factor.remove(blocker);
  }
  for (Index i = 0; i < count; ++i) {
    quadratic.move(support[i], here[i] - x[support[i]]);
    x[support[i]] = here[i];
  }
}

}  // namespace

void solve_lasso(Quadratic& quadratic, Values& x, Index largest_factor, Team& team) {
  const Index size = std::ssize(x);
  Indices order = index_range(0, size);
  double wanted = 0;
  for (Index j = 0; j < size; ++j)
    wanted = std::max(wanted, violation_of(quadratic.slope(j), x[j]));
  wanted *= settings.lasso_forcing;

  std::uint64_t draws = 0;
  double credit = 0;  // sweeps and Newton steps get equal shares of the time
  for (Index done = 0, steps = 0;
       done < settings.most_lasso_sweeps && steps < settings.most_support_steps; ++done) {
    team.check_in();
    shuffle(order, draws);
    if (sweep(quadratic, x, order) <= wanted) return;
    credit += real(size) * quadratic.step_cycles();
    const Indices support =
        indices_where(size, [&](Index j) { return x[j] != 0 && quadratic.curvature(j) > 0; });
    const double count = real(std::ssize(support));
    const double cost =
        count * count * (count * tuning.costs.factor_term + quadratic.entry_cycles());
    if (count > 0 && count <= real(largest_factor) && cost < credit) {
      step_on_support(quadratic, x, support, team);
      credit = 0;
      ++steps;
    }
  }
}

}  // namespace pysvm::linear
