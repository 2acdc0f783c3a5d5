#include "linear/solver.hpp"

#include "linear/coordinates.hpp"
#include "linear/newton.hpp"
#include "linear/proximal_newton.hpp"

namespace pysvm::linear {
namespace {

/// Returns whether the fit has ended. If not, it leaves the iterate at the best point so far.
bool try_coordinates(Iterate& iterate, Referee& referee, const Solution& best, Context& context) {
  if (best.v.empty()) return descend_coordinates(iterate, referee, context.deadline);

  // Coefficients do not tell the duals, so the trial starts from zero all the same. It leaves half
  // of the time to the warm start, so that a run of short fits still gets somewhere.
  if (iterate.loss->softness() > 0) iterate.respond({});
  if (referee.ends(iterate, false)) return true;
  if (best.summary.gap <= referee.goal().tolerance) return false;
  const auto now = Context::Clock::now();
  const auto deadline =
      context.has_deadline() ? now + (context.deadline - now) / 2 : context.deadline;
  if (now >= deadline) return false;
  iterate.restart({});
  if (descend_coordinates(iterate, referee, deadline)) return true;
  if (best.summary.objective < referee.certificate().objective) iterate.restart(best.v);
  return false;
}

}  // namespace

void solve(const Design& design, const Loss& loss, const Goal& goal, Solution& solution,
           Context& context) {
  Iterate iterate(design, loss, context.team, solution.v);
  Referee referee(goal, solution, context);
  if (goal.penalty == Penalty::l1) return take_proximal_steps(iterate, referee);
  const bool has_trial = design.plan().trial_cycles > 0 && goal.most_iterations > 1;
  if (has_trial && try_coordinates(iterate, referee, solution, context)) return;
  take_newton_steps(iterate, referee);
}

}  // namespace pysvm::linear
