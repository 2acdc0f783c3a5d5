#include "svm/votes.hpp"

#include <cmath>

namespace pysvm {

/// Counts for each class the pairs in which it gets a vote. Both rules take (number, pair).
template <class FirstGets, class SecondGets>
void Ballot::tally(Indices& votes, FirstGets first_gets, SecondGets second_gets) const {
  const Index classes = classes_;
  votes.assign(classes, 0);
  Place* counts = votes.data();
  for (Index first = 0, number = 0; first < classes; ++first) {
    Place own = 0;
    for (Index second = first + 1; second < classes; ++second, ++number) {
      own += first_gets(number, ClassPair{first, second}) ? 1 : 0;
      counts[second] += second_gets(number, ClassPair{first, second}) ? 1 : 0;
    }
    counts[first] += own;
  }
}

Index Ballot::leader() const {
  Index best = 0;
  for (Index c = 1; c < classes_; ++c) best = beats(c, votes_[c], best, votes_[best]) ? c : best;
  return best;
}

/// The class that wins all its pairs, if one does. Most rows have one, and it takes no full tally.
template <class FirstWins, class FirstLoses>
std::optional<Index> Ballot::unbeaten(FirstWins first_wins, FirstLoses first_loses) const {
  Index holder = 0;
  for (Index c = 1; c < classes_; ++c) {
    const ClassPair pair{holder, c};
    holder = first_wins(pair.number(classes_), pair) ? holder : c;
  }
  bool wins_all = true;  // it has already beaten the classes after it
  for (Index c = 0; c < holder; ++c) {
    wins_all &= first_loses(ClassPair{c, holder}.number(classes_), ClassPair{c, holder});
  }
  return wins_all ? std::optional(holder) : std::nullopt;
}

Index Ballot::winner(const double* decisions) {
  if (classes_ == 1) {
    return std::max_element(decisions, decisions + expansion_->outputs) - decisions;
  }
  const auto count = [&](auto first_wins) {
    const auto first_loses = [&](Index number, ClassPair pair) {
      return !first_wins(number, pair);
    };
    if (const std::optional<Index> best = unbeaten(first_wins, first_loses)) return *best;
    tally(votes_, first_wins, first_loses);
    return leader();
  };
  const auto in_order = [=](Index number, ClassPair) {
    return binary_winner(decisions[number]) == 0;
  };
  if (expansion_->precedence.empty()) {
    return classes_ == 2 ? binary_winner(*decisions) : count(in_order);
  }
  return count([&](Index number, ClassPair pair) {
    return place(pair.first) < place(pair.second) ? in_order(number, pair)
                                                  : binary_winner(-decisions[number]) == 1;
  });
}

std::optional<Index> Ballot::sure_winner(const double* decisions, double error,
                                         const double* pair_sizes) {
  if (classes_ == 1) {
    const Index best = winner(decisions);
    for (Index k = 0; k < expansion_->outputs; ++k) {
      const double both = error * (pair_sizes[best] + pair_sizes[k]);
      if (k != best && !is_sure_lead(decisions[best] - decisions[k], both)) return {};
    }
    return best;
  }
  const auto is_sure = [=](double lead, Index number) {
    return is_sure_lead(lead, error * pair_sizes[number]);
  };
  const auto first_wins = [=](Index number, ClassPair) {
    return is_sure(decisions[number], number);
  };
  const auto first_loses = [=](Index number, ClassPair) {
    return is_sure(-decisions[number], number);
  };
  if (const std::optional<Index> best = unbeaten(first_wins, first_loses); best || classes_ == 2) {
    return best;
  }
  tally(votes_, first_wins, first_loses);
  const Index best = leader();
  tally(losses_, first_loses, first_wins);
  for (Index c = 0; c < classes_; ++c) {
    if (c != best && !beats(best, votes_[best], c, classes_ - 1 - losses_[c])) return {};
  }
  return best;
}

void Ballot::class_scores(const double* decisions, double* scores) {
  // Here scikit-learn lets exactly zero vote for the first class.
  const auto first_loses = [=](Index number, ClassPair) { return decisions[number] < 0; };
  tally(
      votes_, [=](Index number, ClassPair pair) { return !first_loses(number, pair); },
      first_loses);
  std::fill_n(scores, classes_, 0.0);
  for_each_pair(classes_, 1, [&](Index number, ClassPair pair) {
    scores[pair.first] += decisions[number];
    scores[pair.second] -= decisions[number];
  });
  for (Index c = 0; c < classes_; ++c) {
    scores[c] = votes_[c] + scores[c] / (3 * (std::abs(scores[c]) + 1));
  }
}

}  // namespace pysvm
