#include "solver/sweeps.hpp"

namespace pysvm {
namespace {

constexpr const LocalityTuning& locality = tuning.locality;

/// About how many of some points act independently: the sum of the inverses of their row sums.
double independent_points(const KernelOperator& matrix, IndexSpan points, Team& team) {
  const Index count = std::ssize(points);
  Combination ones(count);
  for (const Place point : points) ones.add(point, 1);
  Indices rows(locality.crowding_rows);
  for (Index k = 0; k < std::ssize(rows); ++k) rows[k] = points[scramble(k) % count];
  double inverses = 0;
  for (const double sum : matrix.multiply(Precision::float32, rows, ones, team).values) {
    inverses += sum > 1 ? 1 / sum : 1;
  }
  return inverses * real(count) / real(std::ssize(rows));
}

}  // namespace

template <class T>
bool Sweeps<T>::suit(const Variables& variables, const Block<T>& block) const {
  const LocalityTuning::Threshold& least = sums_ ? locality.to_go_on : locality.to_start;
  // The sets of a round share out the steps that are left, and none may go without.
  return block.matrix().neighbours() != nullptr && block.size() >= least.variables &&
         restorations_ < locality.most_restorations && sweeps_ < locality.most_sweeps &&
         options_->most_steps - effort_->steps >= block.size() &&
         std::ssize(variables.free_variables()) >= least.free;
}

template <class T>
void Sweeps<T>::sweep(Variables& variables, const Block<T>& block, double gap, double tolerance) {
  note("sweeps");
  LooseSums& sums = sums_ ? *sums_ : sums_.emplace(variables);
  const Indices free = take(block.points(), variables.free_variables());
  const double independent = independent_points(block.matrix(), free, block.team());
  sums.start_sweep(independent);
  const Index set_size = neighbourhood_size(real(std::ssize(free)) / independent);
  const double near = locality.near_share * gap;
  const auto [first, second] = sums.biases();
  const Indices chosen = variables.reaching(
      {.up = {first - near, second - near}, .down = {first + near, second + near}});
  Vec<Round> rounds = block.matrix().neighbours()->rounds(take(block.points(), chosen), set_size,
                                                          ++sweeps_, block.team());
  for (Round& sets : rounds) {
    for (Indices& set : sets) set = take(chosen, set);
  }
  const Index count = std::ssize(rounds);
  const auto batches = static_cast<Index>(std::sqrt(real(count)));
  for (Index k = 0; k < batches; ++k) {
    solve_batch({variables, block, sums, gap, tolerance},
                {rounds.begin() + k * count / batches, rounds.begin() + (k + 1) * count / batches});
  }
  sums.end_sweep();
}

/// Fetching a row costs as much as many kernel values. So only the batch's own rows follow each
/// round, and the others follow all its rounds at once.
template <class T>
void Sweeps<T>::solve_batch(const Pass& pass, std::span<const Round> rounds) {
  Indices own;
  for (const Round& sets : rounds) {
    for (const Indices& set : sets) own.insert(own.end(), set.begin(), set.end());
  }
  std::sort(own.begin(), own.end());
  Move all;
  for (const Round& sets : rounds) {
    const Move move = solve_round(pass, sets);
    pass.block.subtract_at(own, move.variables, move.steps, pass.variables.residuals);
    all.variables.insert(all.variables.end(), move.variables.begin(), move.variables.end());
    all.steps.insert(all.steps.end(), move.steps.begin(), move.steps.end());
  }
  pass.block.subtract_afresh(all.variables, all.steps, own, pass.variables.residuals);
}

template <class T>
Move Sweeps<T>::solve_round(const Pass& pass, const Round& sets) {
  Variables& variables = pass.variables;
  const Block<T>& block = pass.block;
  LooseSums& sums = pass.sums;
  const Index count = std::ssize(sets);
  Index size = 0;
  for (const Indices& set : sets) size += std::ssize(set);
  const Index cache_bytes = block.plan().set_cache_bytes();
  Options options = *options_;
  options.most_steps = (options_->most_steps - effort_->steps) / count;
  Vec<Effort> efforts(count, {.limit = effort_->limit});
  Vec<Values> solved(count);
  const auto solve = [&](Index k) {
    const Slack slack{variables.groups(), sums.curvature(real(std::ssize(sets[k])) / real(size))};
    Variables set(variables, sets[k], sums.biases(),
                  locality.slack_gaps * pass.gap / slack.curvature);
    Block<T> own(block, sets[k], slack, cache_bytes);
    const double aim = std::max(locality.set_tolerance_share * pass.tolerance,
                                locality.set_gap_share * set.extremes().gap());
    solve_set_(set, own, aim, options, efforts[k]);
    solved[k] = set.release();
  };
  block.team().for_each(count, real(size) * tuning.costs.problem_row, solve,
                        block.plan().sets_at_once());

  Move move;
  for (Index k = 0; k < count; ++k) {
    effort_->steps += efforts[k].steps;
    effort_->newton += efforts[k].newton;
    for (Index j = 0; j < std::ssize(sets[k]); ++j) {
      const Place v = sets[k][j];
      const double step = solved[k][j] - variables.beta()[v];
      if (step == 0) continue;
      variables.set(v, solved[k][j]);
      sums.add(variables.group(v), step);
      move.variables.push_back(v);
      move.steps.push_back(step);
    }
  }
  return move;
}

template <class T>
Move Sweeps<T>::restore_sums(Variables& variables, bool is_whole) {
  if (!sums_) return {};
  ++restorations_;
  Move move = sums_->restore(variables);
  if (is_whole || sums_->hold()) sums_.reset();
  return move;
}

template class Sweeps<float>;
template class Sweeps<double>;

}  // namespace pysvm
