#include "linear/solver.hpp"

#include "linear/coordinates.hpp"
#include "linear/newton.hpp"
#include "linear/proximal_newton.hpp"

namespace pysvm::linear {

void solve(const Design& design, const Loss& loss, const Goal& goal, Solution& solution,
           Context& context) {
  const bool is_cold = solution.v.empty();
  Iterate iterate(design, loss, context.team, solution.v);
  Referee referee(goal, solution, context);
  if (goal.penalty == Penalty::l1) return take_proximal_steps(iterate, referee);
  const bool has_trial = is_cold && design.plan().trial_cycles > 0 && goal.most_iterations > 1;
  if (has_trial && descend_coordinates(iterate, referee)) return;
  take_newton_steps(iterate, referee);
}

}  // namespace pysvm::linear
