#include "solver/decomposition.hpp"

namespace pysvm {
namespace {

constexpr const Algorithm& algorithm = tuning.algorithm;

/// The gap that rounding alone can sustain: a score cannot change by less than its last digit, nor
/// by less than the last digit of a free variable changes it.
template <class T>
double resolution(const Variables& variables, const Block<T>& block, const Extremes& extremes) {
  double largest = 0;
  for (const Index v : variables.free_variables()) {
    largest = std::max(largest, std::abs(variables.beta()[v] * block.exact_diagonal(v)));
  }
  const double bias = std::max(std::abs(extremes.bias(0)), std::abs(extremes.bias(1)));
  return 4 * roundoff<double> * (bias + variables.epsilon() + largest);
}

/// Gives `whole` the values of its part, and returns how it has moved.
Move adopt(Variables& whole, IndexSpan part, const Variables& solved) {
  Move move(take(whole.beta(), part), solved.beta());
  for (Place& v : move.variables) {
    whole.set(part[v], solved.beta()[v]);
    v = part[v];
  }
  return move;
}

}  // namespace

template <class T>
void Decomposition<T>::Subproblem::subtract(const Move& move, IndexSpan skipped) {
  if (goal.direct || cached) {
    block.subtract_cached(move.variables, move.steps, variables.residuals);
  } else {
    block.subtract_afresh(move.variables, move.steps, skipped, variables.residuals);
  }
}

template <class T>
Decomposition<T>::Decomposition(const Options& options, Effort& effort, Context& context)
    : options_(&options),
      effort_(&effort),
      context_(&context),
      sweeps_(options, effort,
              [&context](Variables& set, Block<T>& block, double tolerance, const Options& share,
                         Effort& own) {
                const Goal goal{tolerance, true, tuning.locality.set_rounds, 0};
                Decomposition(share, own, context).solve({set, block, goal});
              }) {}

template <class T>
Status Decomposition<T>::minimise(Variables& variables, Block<T>& block, double tolerance,
                                  Index most_copies) {
  const bool direct = block.size() <= block.plan().most_direct;
  if (direct) note("direct");
  if (direct && block.plan().takes_all_rows(block.size())) block.prefetch();
  try {
    while (true) {  // restoring the sums may open the gap again
      const Index restorations = sweeps_.restorations();
      const Status status = solve({variables, block, {tolerance, direct, unlimited, most_copies}});
      restore_sums(variables, block, true);
      if (sweeps_.restorations() == restorations || is_limit(status)) return status;
    }
  } catch (const OutOfTime&) {
    sweeps_.restore_sums(variables, true);
    throw;
  }
}

template <class T>
void Decomposition<T>::minimise_part(Variables& variables, Block<T>& block, IndexSpan part,
                                     double tolerance, Index most_copies) {
  Subproblem whole{variables, block, {tolerance, false, unlimited, most_copies}};
  solve_part(whole, part, {tolerance, false, unlimited, most_copies - std::ssize(part)});
}

template <class T>
void Decomposition<T>::restore_sums(Variables& variables, const Block<T>& block, bool is_whole) {
  const Move move = sweeps_.restore_sums(variables, is_whole);
  block.subtract_afresh(move.variables, move.steps, {}, variables.residuals);
}

template <class T>
Status Decomposition<T>::solve(Subproblem sub) {
  for (; sub.round < sub.goal.most_rounds; ++sub.round) {
    context_->team.check_in();
    const bool is_swept = sweeps_.suit(sub.variables, sub.block);
    if (sweeps_.sums_are_loose()) sub.momentum = {};  // its past had other sums
    if (!is_swept) restore_sums(sub.variables, sub.block, false);
    const Extremes extremes = sub.variables.extremes();
    if (const std::optional<Status> status = reason_to_stop(sub, extremes)) return *status;

    const Index steps_before = effort_->steps;
    if (const Indices active = worthwhile_shrinking(sub, extremes); !active.empty()) {
      solve_shrunk(sub, active, extremes.gap());
    } else if (sub.goal.direct) {
      direct_method_.round(sub.variables, sub.block, extremes, sub.goal.tolerance,
                           options_->most_steps, *effort_);
    } else if (is_swept) {
      sweeps_.sweep(sub.variables, sub.block, extremes.gap(), sub.goal.tolerance);
    } else {
      solve_working_set(sub, extremes);
    }
    if (effort_->steps == steps_before) {
      return reason_to_stop(sub, extremes).value_or(Status::precision_limit);
    }
  }
  return Status::crawling;
}

template <class T>
std::optional<Status> Decomposition<T>::reason_to_stop(const Subproblem& sub,
                                                       const Extremes& extremes) const {
  constexpr double smallest_gap = 1e-290;  // scores are divided by the gap

  const double gap = extremes.gap();
  if (sub.goal.most_rounds == unlimited) {
    context_->progress.gap.store(gap, std::memory_order_relaxed);
  }
  if (effort_->steps >= options_->most_steps) return Status::step_limit;
  if (gap < sub.goal.tolerance) return Status::converged;
  if (effort_->total() >= effort_->limit) return Status::crawling;
  // Every problem gets a first round, so that a model that runs out of time is still a model.
  if (effort_->steps > 0 && context_->is_late()) return Status::time_limit;
  if (!(gap > smallest_gap && gap < infinity)) return Status::precision_limit;
  if ((sub.round + 1) % algorithm.rounds_between_stall_checks == 0 &&
      gap < resolution(sub.variables, sub.block, extremes)) {
    return Status::precision_limit;
  }
  return {};
}

template <class T>
Indices Decomposition<T>::worthwhile_shrinking(const Subproblem& sub,
                                               const Extremes& extremes) const {
  if (!options_->shrinking || sub.round == 0 || sub.variables.size() <= algorithm.least_to_shrink) {
    return {};
  }
  const double share =
      !sub.goal.direct && sub.cached ? algorithm.shrunk_share_if_cached : algorithm.shrunk_share;
  const Index count = sub.variables.count_reaching(shrinking_limits(extremes));
  if (real(count) > share * real(sub.variables.size()) || !sub.may_copy(count)) return {};
  return sub.variables.reaching(shrinking_limits(extremes));
}

template <class T>
void Decomposition<T>::solve_shrunk(Subproblem& sub, IndexSpan active, double gap) {
  note("shrinking");
  const Goal& whole = sub.goal;
  solve_part(
      sub, active,
      {.tolerance = std::max(whole.tolerance, algorithm.shrunk_gap_share * gap),
       .direct = whole.direct || std::ssize(active) <= algorithm.small_shrunk_block,
       .most_rounds = whole.most_rounds == unlimited ? unlimited : whole.most_rounds - sub.round,
       .copies_left = whole.copies_left - std::ssize(active)});
}

template <class T>
void Decomposition<T>::solve_working_set(Subproblem& sub, const Extremes& extremes) {
  note("working sets");
  const BlockPlan& plan = sub.block.plan();
  const Index size = sub.variables.size();
  const Indices& part =
      sub.working_sets.next(sub.variables, extremes, plan.working_set_size(size, sub.values_spent),
                            size > plan.most_wide);
  const Index set_size = std::ssize(part);
  if (sub.cached) note("cached rows");
  if (sub.cached && plan.takes_rows_first(size, set_size, sub.idle_share)) {
    note("rows first");
    sub.block.prefetch(part);
  }
  const double tolerance = std::max(algorithm.working_set_tolerance_share * sub.goal.tolerance,
                                    algorithm.working_set_gap_share * extremes.gap());
  const Index moved = solve_part(sub, part, {tolerance, true, algorithm.working_set_rounds, 0});
  sub.idle_share = 1 - real(moved) / real(set_size);

  if (sub.may_copy(size) && sub.momentum.ends_sweep(sub.variables, moved, set_size) &&
      sub.variables.extremes().gap() >= sub.goal.tolerance) {
    sub.subtract(sub.momentum.extrapolate(sub.variables), {});
  }

  const bool long_rows = plan.products_need_values && !sub.cached;
  sub.values_spent += set_size * set_size + (long_rows ? moved * size : 0);
  if (sub.values_spent > size * size) keep_rows(sub);
}

/// Once working sets have cost as much as the whole block would, its rows are worth keeping.
template <class T>
void Decomposition<T>::keep_rows(Subproblem& sub) {
  if (sub.block.size() <= algorithm.most_direct) {
    sub.goal.direct = true;
    if (!sub.cached) sub.block.prefetch();
  } else if (sub.block.plan().keeps_rows(sub.block.size())) {
    sub.cached = true;
  }
}

/// Returns the number of variables that moved.
template <class T>
Index Decomposition<T>::solve_part(Subproblem& sub, IndexSpan part, Goal goal) {
  Variables subset(sub.variables, part);
  try {
    Block<T> block(sub.block, part);
    if (goal.direct && !sub.goal.direct) block.prefetch();
    solve({subset, block, goal});
  } catch (const OutOfTime&) {
    adopt(sub.variables, part, subset);
    throw;
  }
  const Move move = adopt(sub.variables, part, subset);
  sub.subtract(move, part);
  for (Index k = 0; k < subset.size(); ++k) {
    sub.variables.residuals.values[part[k]] = subset.residuals.values[k];
    sub.variables.residuals.errors[part[k]] = subset.residuals.errors[k];
  }
  return std::ssize(move.variables);
}

template class Decomposition<float>;
template class Decomposition<double>;

}  // namespace pysvm
