#include "solver/loose_sums.hpp"

namespace pysvm {

Move LooseSums::restore(Variables& variables) {
  Values beta = variables.beta();
  PerGroup sums{-excess_[0], -excess_[1]};
  double mass = std::abs(excess_[0]) + std::abs(excess_[1]);
  for (Index v = 0; v < variables.size(); ++v) {
    sums[variables.group(v)] += beta[v];
    mass += std::abs(beta[v]);
  }

  // Equal steps of all the free variables disturb the scores least.
  const Indices free = variables.free_variables();
  PerGroup takers{};
  PerGroup left = excess_;
  for (const Index v : free) takers[variables.group(v)] += 1;
  for (const Index v : free) {
    const int g = variables.group(v);
    const double before = beta[v];
    beta[v] = std::clamp(before - left[g] / takers[g]--, variables.floor(v), variables.ceiling(v));
    left[g] += beta[v] - before;
  }
  make_feasible(variables.problem(), sums, beta);

  Move move(variables.beta(), beta);
  for (Index k = 0; k < std::ssize(move.steps); ++k) {
    add(variables.group(move.variables[k]), move.steps[k]);
  }
  for (double& excess : excess_) {
    if (std::abs(excess) <= real(variables.size()) * rounding_of_sum(mass)) excess = 0;
  }
  variables.assign(std::move(beta));
  return move;
}

}  // namespace pysvm
