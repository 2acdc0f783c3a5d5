#include "solver/selection.hpp"

#include <cstring>

#include "plan/tuning.hpp"

namespace pysvm {
namespace {

constexpr const Algorithm& algorithm = tuning.algorithm;

struct Candidate {
  double score;
  Index variable;

  /// At the start all scores are equal. Scrambling breaks such ties evenly over sorted data.
  bool operator<(const Candidate& other) const {
    return score != other.score ? score > other.score
                                : scramble(variable) < scramble(other.variable);
  }
};

/// How much a variable wants to rise, or to fall, within one group.
double urge(const Variables& variables, Index v, int group, bool rising) {
  if (variables.group(v) != group) return -infinity;
  return rising ? variables.up(v) : -variables.down(v);
}

}  // namespace

void WorkingSets::add(Index v, Age age) {
  ages_[v] = age;
  members_.push_back(static_cast<Place>(v));
}

/// Starts the set with the free variables of the last one, the newest first.
void WorkingSets::keep_free_variables(const Variables& variables, Index most) {
  constexpr int oldest = std::numeric_limits<Age>::max();
  Vec<std::pair<Age, Place>> kept;
  kept.reserve(members_.size());
  for (const Place v : members_) {
    if (variables.is_free(v)) kept.emplace_back(std::min(ages_[v] + 1, oldest), v);
    ages_[v] = 0;
  }
  if (std::ssize(kept) > most) {
    std::nth_element(kept.begin(), kept.begin() + most, kept.end());
    kept.resize(most);
  }
  members_.clear();
  for (const auto& [age, v] : kept) add(v, age);
}

void WorkingSets::add_random_violators(const Variables& variables, const Extremes& extremes,
                                       Index count) {
  const PerGroup biases{extremes.bias(0), extremes.bias(1)};
  const Index goal = std::ssize(members_) + count;
  for (Index k = 0; k < algorithm.draws_for_each_place * count && std::ssize(members_) < goal;
       ++k) {
    const auto v = static_cast<Index>((scramble(++draws_) >> 32U) * variables.size() >> 32U);
    const double bias = biases[variables.group(v)];
    if (std::max(variables.up(v) - bias, bias - variables.down(v)) > 0 && ages_[v] == 0) add(v);
  }
}

/// Adds `count` for each group and direction. A sample gives limits that few more than those
/// reach, so that one quick pass finds all the candidates.
void WorkingSets::add_worst_violators(const Variables& variables, Index count) {
  const Index stride = (count / algorithm.wanted_in_sample) | 1;
  Values sample;
  const auto least_urge = [&](int group, bool rising) {
    constexpr Index rank = algorithm.threshold_rank;
    if (group >= variables.groups() || stride == 1 || variables.size() <= 2 * rank * stride) {
      return -infinity;
    }
    sample.clear();
    for (Index v = 0; v < variables.size(); v += stride) {
      sample.push_back(ages_[v] == 0 ? urge(variables, v, group, rising) : -infinity);
    }
    std::partial_sort(sample.begin(), sample.begin() + rank + 1, sample.end(), std::greater());
    return sample[rank];
  };
  const Extremes limits{.up = {least_urge(0, true), least_urge(1, true)},
                        .down = {-least_urge(0, false), -least_urge(1, false)}};
  const Indices passed = variables.reaching(limits);

  Vec<Candidate> best;
  for (int group = 0; group < variables.groups(); ++group) {
    for (const bool rising : {true, false}) {
      // With many equal scores nearly all pass, so the list is cut back whenever it is long.
      Candidate least{std::max(rising ? limits.up[group] : -limits.down[group],
                               std::numeric_limits<double>::lowest()),
                      -1};
      const auto cut_back = [&] {
        std::nth_element(best.begin(), best.begin() + count, best.end());
        least = best[count];
        best.resize(count);
      };
      best.clear();
      for (const Index v : passed) {
        const Candidate candidate{urge(variables, v, group, rising), v};
        if (!(candidate.score >= least.score) || ages_[v] != 0 ||
            (least.variable >= 0 && least < candidate)) {
          continue;
        }
        best.push_back(candidate);
        if (std::ssize(best) > 4 * count) cut_back();
      }
      if (std::ssize(best) > count) cut_back();
      for (const Candidate& candidate : best) add(candidate.variable);
    }
  }
}

const Indices& WorkingSets::next(const Variables& variables, const Extremes& extremes, Index size,
                                 bool diversify) {
  constexpr Index word = size_of<std::uint64_t>;
  ages_.resize(round_up(variables.size(), word));
  keep_free_variables(variables, static_cast<Index>(real(size) * algorithm.kept_share));
  if (diversify) {
    add_random_violators(
        variables, extremes,
        static_cast<Index>(real(size - std::ssize(members_)) * algorithm.random_share));
  }
  add_worst_violators(variables,
                      ceil_div(size - std::ssize(members_), 2 * Index{variables.groups()}));

  // Reading the ages a word at a time puts the members in order sooner than sorting does.
  const Index count = std::ssize(members_);
  members_.resize(count + 1);
  for (Index first = 0, found = 0; found < count; first += word) {
    std::uint64_t any = 0;
    std::memcpy(&any, &ages_[first], word);
    for (Index v = first; v < first + word && any != 0; ++v) {
      members_[found] = static_cast<Place>(v);
      found += ages_[v] != 0 ? 1 : 0;
    }
  }
  members_.pop_back();
  return members_;
}

}  // namespace pysvm
