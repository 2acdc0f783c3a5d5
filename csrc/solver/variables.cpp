#include "solver/variables.hpp"

#include <tuple>

#include "base/exact_sum.hpp"

namespace pysvm {
namespace {

Extremes extremes_of(const simd::VariableList& list) {
  const auto [up, down] = simd::target().extremes(list);
  return {{up[0], up[1]}, {down[0], down[1]}};
}

simd::ScoreLimits limits_of(const Extremes& limits) {
  return {{limits.up[0], limits.up[1]}, {limits.down[0], limits.down[1]}};
}

}  // namespace

Move::Move(ValueSpan from, ValueSpan to) {
  const auto step = [&](Index v) { return from.empty() ? to[v] : to[v] - from[v]; };
  variables = indices_where(std::ssize(to), [&](Index v) { return step(v) != 0; });
  steps.reserve(variables.size());
  for (const Index v : variables) steps.push_back(step(v));
}

Variables::Variables(const Problem& problem, Values beta)
    : problem_(&problem), states_(beta.size()) {
  assign(std::move(beta));
}

void Variables::assign(Values beta) {
  beta_ = std::move(beta);
  for (Index v = 0; v < size(); ++v) set(v, beta_[v]);
}

Variables::Variables(const Variables& whole, IndexSpan part)
    : residuals(whole.residuals, part),
      part_(std::make_unique<Problem>(whole.problem_->part(part))),
      problem_(part_.get()),
      beta_(take(whole.beta_, part)),
      states_(take(whole.states_, part)) {}

Variables::Variables(const Variables& whole, IndexSpan part, const PerGroup& scores, double room)
    : Variables(whole, part) {
  Values limits = part_->limit.first(size());
  for (int g = 0; g < groups(); ++g) {
    limits.push_back(2 * room / part_->rise_share);
    part_->roles.push_back({.group = g == 1, .rises = true, .falls = false});
    beta_.push_back(room);
    residuals.values.push_back(scores[g] + epsilon());
  }
  part_->limit = Repeats(std::move(limits));
  residuals.errors.assign(size(), std::numeric_limits<float>::infinity());
  states_.resize(size());
  for (Index v = std::ssize(part); v < size(); ++v) set(v, room);
}

Move Variables::drop_dust() {
  double mass = 0;
  std::array<Index, most_groups> free_count{};
  std::array<Index, most_groups> last_free{};
  for (Index v = 0; v < size(); ++v) {
    mass += std::abs(beta_[v]);
    if (!is_free(v)) continue;
    ++free_count[group(v)];
    last_free[group(v)] = v;
  }
  Move move;
  for (int g = 0; g < groups(); ++g) {
    const Index v = last_free[g];
    const double stop = ceiling(v) - beta_[v] < beta_[v] - floor(v) ? ceiling(v) : floor(v);
    if (free_count[g] != 1 || std::abs(stop - beta_[v]) > rounding_of_sum(mass)) continue;
    move.variables.push_back(static_cast<Place>(v));
    move.steps.push_back(stop - beta_[v]);
    set(v, stop);
  }
  return move;
}

Move Variables::restore_sums(double harmless) {
  std::array<ExactSum<double>, most_groups> sums{};
  std::array<Index, most_groups> roomiest{};
  PerGroup room{};
  for (Index v = 0; v < size(); ++v) {
    if (beta_[v] == 0) continue;
    sums[group(v)].add(beta_[v]);
    const double own = std::min(ceiling(v) - beta_[v], beta_[v] - floor(v));
    if (own > room[group(v)]) std::tie(room[group(v)], roomiest[group(v)]) = std::pair(own, v);
  }
  Move move;
  for (int g = 0; g < groups(); ++g) {
    sums[g].add(-problem_->sums[g]);
    const double drift = sums[g].value();
    if (!(harmless < std::abs(drift) && std::abs(drift) < room[g])) continue;
    const Index v = roomiest[g];
    const double before = beta_[v];
    set(v, before - drift);
    move.variables.push_back(static_cast<Place>(v));
    move.steps.push_back(beta_[v] - before);
  }
  return move;
}

double Variables::gain_since(ValueSpan beta, ValueSpan old_residual) const {
  double gain = 0;
  for (Index v = 0; v < size(); ++v) {
    gain += (beta_[v] - beta[v]) * (old_residual[v] + residuals.values[v]) / 2 -
            epsilon() * (std::abs(beta_[v]) - std::abs(beta[v]));
  }
  return gain;
}

simd::VariableList Variables::list(double error_factor) const {
  assert(residuals.size() == size());
  return {residuals.values.data(),
          states_.data(),
          size(),
          epsilon(),
          error_factor > 0 ? residuals.errors.data() : nullptr,
          error_factor};
}

Extremes Variables::extremes() const { return extremes_of(list(0)); }
double Variables::gap_bound() const { return extremes_of(list(1)).gap(); }

Indices Variables::reaching(const Extremes& limits, double error_factor) const {
  return indices_in_batches(size(), [&](Index first, Index last, Place* out) {
    return simd::target().select(list(error_factor), limits_of(limits), first, last, out);
  });
}

Index Variables::count_reaching(const Extremes& limits) const {
  return simd::target().select(list(0), limits_of(limits), 0, size(), nullptr);
}

double Variables::clearance() const {
  double least = infinity;
  Extremes earlier;
  for (Index v = 0; v < size(); ++v) {
    const int g = group(v);
    least = std::min({least, down(v) - earlier.up[g], earlier.down[g] - up(v)});
    earlier.up[g] = std::max(earlier.up[g], up(v));
    earlier.down[g] = std::min(earlier.down[g], down(v));
  }
  return least;
}

Indices Variables::free_variables() const {
  return indices_where(size(), [&](Index v) { return is_free(v); });
}

PerGroup Variables::biases() const {
  const Extremes limits = extremes();
  PerGroup biases{limits.bias(0), limits.bias(1)};
  // Averaging deviations is exact when the scores are all equal.
  PerGroup deviation{};
  PerGroup count{};
  for (const Index v : free_variables()) {
    deviation[group(v)] += up(v) - biases[group(v)];
    count[group(v)] += 1;
  }
  for (int g = 0; g < groups(); ++g) biases[g] += count[g] > 0 ? deviation[g] / count[g] : 0;
  return biases;
}

}  // namespace pysvm
