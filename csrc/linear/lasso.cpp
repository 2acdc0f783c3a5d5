#include "linear/lasso.hpp"

#include <cmath>
#include <utility>

#include "linear/line_search.hpp"
#include "linear/ridge.hpp"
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

/// Goes on along the way that the variables in use have come from `way`, which it overwrites.
void extrapolate(Quadratic& quadratic, Values& x, Values& way) {
  for (Index j = 0; j < std::ssize(x); ++j) way[j] = x[j] == 0 ? 0 : x[j] - way[j];
  const Slope start = quadratic.along(way);
  const auto objective = [&](double length) {
    Slope sum{0, start.first + length * start.second, start.second};
    add_norm(x, way, length, sum);
    return sum;
  };
  const double slope = objective(0).first;
  if (!(slope < 0)) return;
  const double length = search_line(objective, slope, objective(1));
  for (Index j = 0; j < std::ssize(x); ++j) {
    if (way[j] == 0) continue;
    quadratic.move(j, length * way[j]);
    x[j] += length * way[j];
  }
}

}  // namespace

void add_norm(ValueSpan x, ValueSpan step, double length, Slope& sum) {
  for (Index j = 0; j < std::ssize(x); ++j) {
    const double moved = x[j] + length * step[j];
    sum.value += std::abs(moved);
    sum.first += moved == 0 ? -std::abs(step[j]) : std::copysign(1.0, moved) * step[j];
  }
}

void solve_lasso(Quadratic& quadratic, Values& x, const LassoLimits& limits, Team& team) {
  const Index size = std::ssize(x);
  Indices order = index_range(0, size);
  double wanted = 0;
  for (Index j = 0; j < size; ++j) {
    wanted = std::max(wanted, violation_of(quadratic.slope(j), x[j]));
  }
  const double enough =
      std::min(wanted * settings.lasso_forcing,
               std::max(limits.enough_violation, wanted * settings.cheap_lasso_forcing));
  wanted *= settings.lasso_forcing;

  const double sweep_cycles = real(size) * quadratic.step_cycles();
  std::uint64_t draws = 0;
  double credit = 0;  // sweeps and Newton steps get equal shares of the time
  Values earlier = x;
  Values earliest;
  for (Index done = 1, steps = 0;
       done <= settings.most_lasso_sweeps && steps < settings.most_support_steps; ++done) {
    team.check_in();
    shuffle(order, draws);
    const bool is_cheap = real(done) * sweep_cycles < limits.cheap_cycles;
    if (sweep(quadratic, x, order) <= (is_cheap ? enough : wanted)) return;
    credit += sweep_cycles;
    const Indices support =
        indices_where(size, [&](Index j) { return x[j] != 0 && quadratic.curvature(j) > 0; });
    const double count = real(std::ssize(support));
    const double cost =
        count * count * (count * tuning.costs.factor_term + quadratic.entry_cycles());
    if (count > 0 && count <= real(limits.largest_factor) && cost < credit) {
      step_on_support(quadratic, x, support, team);
      credit = 0;
      ++steps;
    } else if (done % settings.lasso_tangent_sweeps == 0) {
      Values way = std::exchange(earliest, std::exchange(earlier, x));
      if (!way.empty()) extrapolate(quadratic, x, way);
    }
  }
}

}  // namespace pysvm::linear
