#include "solver/decomposition.hpp"

namespace pysvm {
namespace {

constexpr Index endless = std::numeric_limits<Index>::max();

/// Up to this size, SMO's passes over all the variables can beat choosing working sets.
constexpr Index most_direct_variables = 2048;
/// What a cache of the usual size holds, beside a working set.
constexpr Index largest_kept_block = 160 * megabyte;
/// A block this small is computed whole even if each of its values is costly.
constexpr Index small_block = 256;
/// Most of what shrinking leaves will move, so all its rows are worth having if they are this few.
constexpr Index small_shrunk_block = 1024;

/// A part is solved only until its gap is this share of the whole gap: beyond that, the variables
/// left out matter more. Those left out by shrinking matter much less.
constexpr double working_set_gap_share = 0.15;
constexpr double shrunk_gap_share = 0.03;
/// Beyond these, solving a working set costs more than the rounds that it saves.
constexpr Index working_set_rounds = 6;
constexpr Index largest_working_set = 1536;

template <class T>
bool starts_direct(const Gram<T>& gram) {
  // Working sets read the rows of a given matrix where they are, and SMO would copy each.
  const Index most = gram.is_given() ? 2 * small_block : most_direct_variables;
  return gram.size() <= small_block || (gram.size() <= most && gram.suits_single_rows());
}

/// With many features, points are nearly orthogonal and seldom get in each other's way, and their
/// rows are costly. Working sets should then hold just the worst violators.
template <class T>
bool has_many_features(const Gram<T>& gram) {
  return gram.suits_caching() || gram.matrix().points().space().layout == Layout::inverted;
}

/// Larger sets need fewer rounds, but their blocks and SMO steps cost more. The size doubles each
/// time that the rounds have cost as much as the whole matrix, which marks a hard problem.
template <class T>
Index working_set_size(const Gram<T>& gram, Index values_spent) {
  const Index n = gram.size();
  // Gathering a block from a given matrix reads most of each of its rows.
  const Index share = gram.is_given() ? n / 32 : n / 8;
  const Index usual = std::clamp<Index>(share, 128, has_many_features(gram) ? 512 : 1024);
  const Index doublings = std::min<Index>(values_spent / n / n, 4);
  return round_up(std::max(usual, std::min({usual << doublings, n / 2, largest_working_set})), 64);
}

/// The variables that move need their whole rows. On text, unless many stay idle, it is cheaper to
/// get all the rows first, and copy the working set's block from them.
template <class T>
bool rows_are_due(const Gram<T>& gram, Index set_size, double idle_share) {
  constexpr double block_cost = 16;  // for each value: a block has its own index, of short lists
  return gram.matrix().points().space().layout == Layout::inverted &&
         !gram.matrix().points().is_tabulated() &&
         idle_share * static_cast<double>(gram.size()) < block_cost * static_cast<double>(set_size);
}

/// The gap that rounding alone can sustain: a score cannot change by less than its last digit, nor
/// by less than the last digit of a free variable changes it.
template <class T>
double resolution(const Variables& variables, const Gram<T>& gram, const Extremes& extremes) {
  double largest = 0;
  for (const Index v : variables.free_variables()) {
    const double diagonal = gram.matrix().diagonal(gram.points()[v]);
    largest = std::max(largest, std::abs(variables.beta()[v] * diagonal));
  }
  const double level = std::max(std::abs(extremes.level(0)), std::abs(extremes.level(1)));
  return 4 * roundoff<double> * (level + variables.epsilon() + largest);
}

Indices complement(IndexSpan sorted_part, Index size) {
  Index next = 0;
  return indices_where(size, [&](Index v) {
    const bool inside = next < std::ssize(sorted_part) && sorted_part[next] == v;
    next += inside ? 1 : 0;
    return !inside;
  });
}

/// residual -= K[:, move.variables] * move.steps. The rows `skipped` may be left as they are.
template <class T>
void subtract(const Move& move, Gram<T>& gram, bool through_cache, IndexSpan skipped,
              BoundedSums& residuals) {
  constexpr Index rows_to_repay_skipping = 64;  // for each one skipped; the rest must be listed
  const auto product = [&](IndexSpan points) {
    return gram.matrix().template product<T>(points, take(gram.points(), move.variables),
                                             move.steps);
  };
  const auto take_off = [&](Index v, const BoundedSums& change, Index k) {
    residuals.values[v] -= change.values[k];
    residuals.errors[v] += change.errors[k] + roundoff<double> * std::abs(residuals.values[v]);
  };
  if (move.variables.empty()) return;
  if (through_cache) {
    gram.subtract_cached(move.variables, move.steps, residuals);
  } else if (gram.size() > rows_to_repay_skipping * std::ssize(skipped)) {
    const BoundedSums change = product(gram.points());
    for (Index v = 0; v < gram.size(); ++v) take_off(v, change, v);
  } else {
    const Indices rows = complement(skipped, gram.size());
    const BoundedSums change = product(take(gram.points(), rows));
    for (Index k = 0; k < std::ssize(rows); ++k) take_off(rows[k], change, k);
  }
}

}  // namespace

template <class T>
Status Decomposition<T>::minimise(Variables& variables, Gram<T>& gram, double tolerance) {
  const bool direct = starts_direct(gram);
  if (direct && !gram.suits_single_rows()) gram.prefetch();
  return solve({variables, gram, tolerance, direct, endless});
}

template <class T>
Status Decomposition<T>::solve(Level level) {
  for (; level.round < level.most_rounds; ++level.round) {
    level.gram.matrix().team().check_in();
    const Extremes extremes = level.variables.extremes();
    if (const std::optional<Status> status = reason_to_stop(level, extremes)) return *status;

    const Index steps_before = effort_->steps;
    if (const Indices active = worthwhile_shrinking(level, extremes); !active.empty()) {
      solve_shrunk(level, active, extremes.gap());
    } else if (level.direct) {
      direct_method_.round(level.variables, level.gram, extremes, level.tolerance,
                           options_->most_steps, *effort_);
    } else {
      solve_working_set(level, extremes);
    }
    if (effort_->steps == steps_before) {
      return reason_to_stop(level, extremes).value_or(Status::precision_limit);
    }
  }
  return Status::crawling;
}

template <class T>
std::optional<Status> Decomposition<T>::reason_to_stop(Level& level,
                                                       const Extremes& extremes) const {
  constexpr Index rounds_between_checks = 8;
  constexpr double smallest_gap = 1e-290;  // scores are divided by the gap

  const double gap = extremes.gap();
  if (options_->progress != nullptr && level.most_rounds == endless) options_->progress->gap = gap;
  if (effort_->steps >= options_->most_steps) return Status::step_limit;
  if (gap < level.tolerance) return Status::converged;
  if (effort_->total() >= effort_->limit) return Status::crawling;
  // Every problem gets a first round, so that a model that runs out of time is still a model.
  if (effort_->steps > 0 && Team::Clock::now() > options_->deadline) return Status::time_limit;
  if (!(gap > smallest_gap && gap < infinity)) return Status::precision_limit;
  if ((level.round + 1) % rounds_between_checks == 0 &&
      gap < resolution(level.variables, level.gram, extremes)) {
    return Status::precision_limit;
  }
  return {};
}

template <class T>
Indices Decomposition<T>::worthwhile_shrinking(const Level& level, const Extremes& extremes) const {
  constexpr Index too_small_to_matter = 64;
  if (!options_->shrinking || level.round == 0 || level.variables.size() <= too_small_to_matter) {
    return {};
  }
  // A part starts its own cache, so the more the whole has cached, the smaller the part must be.
  constexpr double usual_share = 0.6;
  constexpr double share_if_cached = 0.15;
  const double share = !level.direct && level.cached ? share_if_cached : usual_share;
  Indices active = unshrunk_variables(level.variables, extremes);
  if (static_cast<double>(active.size()) > share * static_cast<double>(level.variables.size())) {
    return {};
  }
  return active;
}

template <class T>
void Decomposition<T>::solve_shrunk(Level& level, IndexSpan active, double gap) {
  solve_part(level, active, std::max(level.tolerance, shrunk_gap_share * gap),
             level.direct || std::ssize(active) <= small_shrunk_block,
             level.most_rounds == endless ? endless : level.most_rounds - level.round);
}

template <class T>
void Decomposition<T>::solve_working_set(Level& level, const Extremes& extremes) {
  const Index size = level.variables.size();
  const Indices& part = level.working_sets.next(level.variables, extremes,
                                                working_set_size(level.gram, level.values_spent),
                                                !has_many_features(level.gram));
  const double tolerance = std::max(level.tolerance / 2, working_set_gap_share * extremes.gap());
  if (level.cached && rows_are_due(level.gram, std::ssize(part), level.idle_share)) {
    level.gram.prefetch(part);
  }
  const Index moved = solve_part(level, part, tolerance, true, working_set_rounds);
  level.idle_share = 1 - static_cast<double>(moved) / static_cast<double>(part.size());

  if (level.momentum.ends_sweep(level.variables, moved, std::ssize(part)) &&
      level.variables.extremes().gap() >= level.tolerance) {
    const Move correction = level.momentum.extrapolate(level.variables);
    subtract(correction, level.gram, level.uses_cache(), {}, level.variables.residuals);
  }

  const bool long_rows = !level.gram.matrix().has_explicit_weights() && !level.cached;
  level.values_spent += std::ssize(part) * std::ssize(part) + (long_rows ? moved * size : 0);
  if (level.values_spent > size * size) keep_rows(level);
}

/// Once working sets have cost as much as the whole block would, its rows are worth keeping.
template <class T>
void Decomposition<T>::keep_rows(Level& level) {
  const Index size = level.variables.size();
  if (size <= most_direct_variables) {
    level.direct = true;
    if (!level.cached) level.gram.prefetch();
  } else if (size * size * size_of<T> <= largest_kept_block && level.gram.has_costly_rows()) {
    level.cached = true;
  }
}

/// Returns the number of variables that moved.
template <class T>
Index Decomposition<T>::solve_part(Level& level, IndexSpan part, double tolerance, bool direct,
                                   Index most_rounds) {
  Variables& variables = level.variables;
  Variables subset(variables, part);
  {
    Gram<T> block(level.gram, part);
    if (direct && !level.direct) block.prefetch();
    solve({subset, block, tolerance, direct, most_rounds});
  }

  Move move(take(variables.beta(), part), subset.beta());
  for (Index& v : move.variables) {
    variables.set(part[v], subset.beta()[v]);
    v = part[v];
  }
  subtract(move, level.gram, level.uses_cache(), part, variables.residuals);
  for (Index k = 0; k < subset.size(); ++k) {
    variables.residuals.values[part[k]] = subset.residuals.values[k];
    variables.residuals.errors[part[k]] = subset.residuals.errors[k];
  }
  return std::ssize(move.variables);
}

template <class T>
void Decomposition<T>::apply(const Move& move, Gram<T>& gram, BoundedSums& residuals) {
  const bool rows_come_back = starts_direct(gram) || gram.suits_caching();
  subtract(move, gram, rows_come_back && !gram.matrix().has_explicit_weights(), {}, residuals);
}

template class Decomposition<float>;
template class Decomposition<double>;

}  // namespace pysvm
