#include "solver/direct.hpp"

#include "solver/newton.hpp"
#include "solver/smo.hpp"

namespace pysvm {
namespace {

/// Runs `change`, which alters beta, then updates the residuals. Returns how far the objective
/// fell.
template <class T, class Change>
double with_update(Variables& variables, Gram<T>& gram, Change change) {
  const std::vector<double> before = variables.beta();
  change();
  const Move move(before, variables.beta());
  const std::vector<double> old_residual = variables.residuals.values;
  gram.subtract_cached(move.variables, move.steps, variables.residuals);
  return variables.gain_since(before, old_residual);
}

}  // namespace

template <class T>
void DirectMethod<T>::round(Variables& variables, Gram<T>& gram, const Extremes& extremes,
                            double tolerance, Index step_limit, Effort& effort) {
  const Index steps_left = step_limit - effort.steps;
  // Long enough to repay the update that follows, short enough to shrink in good time.
  const Index most_steps = std::min(std::max<Index>(variables.size() * 3 / 4, 100), steps_left);
  Index steps = 0;
  const double gain = with_update(
      variables, gram, [&] { steps = run_smo(variables, gram, extremes, tolerance, most_steps); });

  const double step_cycles = 200 + static_cast<double>(variables.size() * size_of<T>) / 10;
  const double cycles = static_cast<double>(steps) * step_cycles;
  credit_cycles_ += cycles * credit_rate_;
  effort.steps += steps;
  if (steps == most_steps && steps < steps_left) {
    effort.newton += try_newton(variables, gram, gain / cycles) / step_cycles;
  }
}

/// Returns the cycles spent.
template <class T>
double DirectMethod<T>::try_newton(Variables& variables, Gram<T>& gram, double smo_gain_per_cycle) {
  constexpr double overdraft = 4;  // a factorisation is wasted if its steps are cut short
  constexpr double rate_range = 16;
  const Indices free = variables.free_variables();
  const Index count = std::min(std::ssize(free), most_newton_variables);
  if (count < 3 || credit_cycles_ < newton_setup_cycles(count)) return 0;

  const IndexSpan chosen =
      IndexSpan(free).subspan(scramble(++turns_) % (free.size() - count + 1), count);
  double cycles = 0;
  const double gain = with_update(variables, gram, [&] {
    cycles = run_newton(variables, gram, chosen, overdraft * credit_cycles_);
  });
  credit_cycles_ -= cycles;
  credit_rate_ = std::clamp(credit_rate_ * (gain / cycles > smo_gain_per_cycle ? 2 : 0.5),
                            1 / rate_range, rate_range);
  return cycles;
}

template <class T>
void DirectMethod<T>::polish(Variables& variables, Gram<T>& gram, double tolerance) {
  constexpr Index most_free = 24;  // the cost grows with their cube
  constexpr int most_rounds = 4;
  constexpr Index steps_each_round = 8;  // enough to free the few variables that should be
  for (int round = 0; round < most_rounds; ++round) {
    const Indices free = variables.free_variables();
    if (std::ssize(free) > most_free || variables.extremes().gap() < tolerance) return;
    if (free.size() > 1) {
      with_update(variables, gram, [&] { run_newton(variables, gram, free, infinity); });
    }
    const Extremes extremes = variables.extremes();
    if (extremes.gap() < tolerance) return;
    with_update(variables, gram,
                [&] { run_smo(variables, gram, extremes, tolerance, steps_each_round); });
  }
}

template class DirectMethod<float>;
template class DirectMethod<double>;

}  // namespace pysvm
