#include "solver/selection.hpp"

#include "plan/tuning.hpp"

namespace pysvm {
namespace {

constexpr const Algorithm& algorithm = tuning.algorithm;

struct Candidate {
  double score;
  Index variable;
};

/// Marks the `count` variables with the highest finite scores that are not marked yet.
template <class Score>
void mark_best(Index count, Score score, Vec<std::uint8_t>& marks) {
  const Index n = std::ssize(marks);
  const auto usable = [&](Index v) { return marks[v] == 0 ? score(v) : -infinity; };

  // A sample gives a threshold that few more than `count` pass, so that most cost one comparison.
  double threshold = std::numeric_limits<double>::lowest();
  constexpr Index rank = algorithm.threshold_rank;
  if (const Index stride = (count / algorithm.wanted_in_sample) | 1;
      stride > 1 && n > 2 * rank * stride) {
    Values sample;
    for (Index v = 0; v < n; v += stride) sample.push_back(usable(v));
    std::nth_element(sample.begin(), sample.begin() + rank, sample.end(), std::greater());
    threshold = std::max(threshold, sample[rank]);
  }
  Vec<Candidate> passed;
  for (Index v = 0; v < n; ++v) {
    if (score(v) >= threshold && marks[v] == 0) passed.push_back({score(v), v});
  }
  if (std::ssize(passed) > count) {
    // At the start all scores are equal. Scrambling breaks such ties evenly over sorted data.
    std::nth_element(passed.begin(), passed.begin() + count, passed.end(),
                     [](const Candidate& a, const Candidate& b) {
                       return a.score != b.score ? a.score > b.score
                                                 : scramble(a.variable) < scramble(b.variable);
                     });
    passed.resize(count);
  }
  for (const Candidate& candidate : passed) marks[candidate.variable] = 1;
}

bool could_violate(const Variables& variables, const Extremes& extremes, Index v) {
  const int g = variables.group(v);
  return std::max(variables.up(v) - extremes.down[g], extremes.up[g] - variables.down(v)) >= 0;
}

}  // namespace

Indices unshrunk_variables(const Variables& variables, const Extremes& extremes) {
  return indices_where(variables.size(),
                       [&](Index v) { return could_violate(variables, extremes, v); });
}

Index count_unshrunk(const Variables& variables, const Extremes& extremes) {
  Index count = 0;
  for (Index v = 0; v < variables.size(); ++v)
    count += could_violate(variables, extremes, v) ? 1 : 0;
  return count;
}

const Indices& WorkingSets::next(const Variables& variables, const Extremes& extremes, Index size,
                                 bool diversify) {
  const Index n = variables.size();
  Vec<std::uint8_t> marks(n);

  // Free variables of the last set stay, the newest first.
  Vec<std::pair<Index, Index>> kept;  // (age, variable)
  for (Index k = 0; k < std::ssize(current_); ++k) {
    if (variables.is_free(current_[k])) kept.emplace_back(ages_[k] + 1, current_[k]);
  }
  if (const Index most = static_cast<Index>(real(size) * algorithm.kept_share);
      std::ssize(kept) > most) {
    std::nth_element(kept.begin(), kept.begin() + most, kept.end());
    kept.resize(most);
  }
  for (const auto& [age, v] : kept) marks[v] = 1;

  // While violators are plentiful, random ones take most of the places.
  Index room = size - std::ssize(kept);
  const Index places = diversify ? static_cast<Index>(real(room) * algorithm.random_share) : 0;
  for (Index k = 0, found = 0; k < algorithm.draws_for_each_place * places && found < places; ++k) {
    const auto v = static_cast<Index>(scramble(++draws_) % n);
    const double bias = extremes.bias(variables.group(v));
    if (marks[v] != 0 || std::max(variables.up(v) - bias, bias - variables.down(v)) <= 0) {
      continue;
    }
    marks[v] = 1;
    ++found;
    --room;
  }

  const Index share = ceil_div(room, 2 * Index{variables.groups()});
  for (int g = 0; g < variables.groups(); ++g) {
    mark_best(
        share, [&](Index v) { return variables.group(v) == g ? variables.up(v) : -infinity; },
        marks);
    mark_best(
        share, [&](Index v) { return variables.group(v) == g ? -variables.down(v) : -infinity; },
        marks);
  }

  current_ = indices_where(n, [&](Index v) { return marks[v] != 0; });
  ages_.assign(current_.size(), 0);
  for (const auto& [age, v] : kept) {
    ages_[std::lower_bound(current_.begin(), current_.end(), v) - current_.begin()] =
        static_cast<Place>(age);
  }
  return current_;
}

}  // namespace pysvm
