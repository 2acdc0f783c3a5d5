#include "solver/direct.hpp"

#include "solver/newton.hpp"
#include "solver/smo.hpp"

namespace pysvm {
namespace {

constexpr const Algorithm& algorithm = tuning.algorithm;

/// Runs `change`, which alters beta, then updates the residuals. Returns how far the objective
/// fell.
template <class T, class Change>
double with_update(Variables& variables, Block<T>& block, Change change) {
  const Values before = variables.beta();
  change();
  const Move move(before, variables.beta());
  const Values old_residual = variables.residuals.values;
  block.subtract_cached(move.variables, move.steps, variables.residuals);
  return variables.gain_since(before, old_residual);
}

}  // namespace

template <class T>
void DirectMethod<T>::round(Variables& variables, Block<T>& block, const Extremes& extremes,
                            double tolerance, Index step_limit, Effort& effort) {
  const Index steps_left = step_limit - effort.steps;
  const auto usual_steps =
      static_cast<Index>(real(variables.size()) * algorithm.steps_for_each_variable);
  const Index most_steps = std::min(std::max(usual_steps, algorithm.least_round_steps), steps_left);
  Index steps = 0;
  const double gain = with_update(variables, block, [&] {
    steps = run_smo(variables, block, extremes, tolerance, most_steps);
  });

  const double step_cycles = block.plan().smo_step_cycles(variables.size());
  const double cycles = static_cast<double>(steps) * step_cycles;
  credit_cycles_ += cycles * credit_rate_;
  effort.steps += steps;
  if (steps == most_steps && steps < steps_left) {
    effort.newton += try_newton(variables, block, gain / cycles) / step_cycles;
  }
}

/// Returns the cycles spent.
template <class T>
double DirectMethod<T>::try_newton(Variables& variables, Block<T>& block,
                                   double smo_gain_per_cycle) {
  const Indices free = variables.free_variables();
  const Index count = std::min(std::ssize(free), algorithm.most_newton_variables);
  if (count < algorithm.least_newton_variables || credit_cycles_ < newton_start_cycles(count)) {
    return 0;
  }

  const IndexSpan chosen =
      IndexSpan(free).subspan(scramble(++turns_) % (free.size() - count + 1), count);
  double cycles = 0;
  const double gain = with_update(variables, block, [&] {
    cycles = run_newton(variables, block, chosen, algorithm.newton_overdraft * credit_cycles_);
  });
  credit_cycles_ -= cycles;
  credit_rate_ = std::clamp(credit_rate_ * (gain / cycles > smo_gain_per_cycle ? 2 : 0.5),
                            1 / algorithm.newton_share_range, algorithm.newton_share_range);
  return cycles;
}

template <class T>
void DirectMethod<T>::polish(Variables& variables, Block<T>& block, double tolerance) {
  note("polish");
  for (Index round = 0; round < algorithm.polish_rounds; ++round) {
    if (variables.extremes().gap() < tolerance) return;
    const Indices free = variables.free_variables();
    if (std::ssize(free) > algorithm.most_polished) return;
    if (free.size() > 1) {
      with_update(variables, block, [&] { run_newton(variables, block, free, infinity); });
    }
    const Extremes extremes = variables.extremes();
    if (extremes.gap() < tolerance) return;
    with_update(variables, block,
                [&] { run_smo(variables, block, extremes, tolerance, algorithm.polish_steps); });
  }
}

template class DirectMethod<float>;
template class DirectMethod<double>;

}  // namespace pysvm
