// The pairs' vote for a class, and its rule for ties.
//
// A decision value of exactly zero votes for the later class of its pair, and the earliest of the
// classes with the most votes wins. Earlier and later are by the model's precedence.
#pragma once

#include <optional>

#include "svm/model.hpp"

namespace pysvm {

/// The vote of the only pair, for classes in their own order.
inline Index binary_winner(double decision) { return decision > 0 ? 0 : 1; }

/// A value that has overflowed says nothing.
inline bool is_sure_lead(double lead, double error) { return (lead > error) & (lead < infinity); }

/// Several outputs do not vote: the first of the highest wins. It holds scratch memory, so each
/// thread needs its own.
class Ballot {
 public:
  /// Borrows the expansion.
  explicit Ballot(const Expansion& expansion)
      : expansion_(&expansion), classes_(expansion.classes()) {}

  Index winner(const double* decisions);
  /// The winner, if no change of the decision values within their errors could alter that. Pair
  /// p's error is `error` times pair_sizes[p].
  std::optional<Index> sure_winner(const double* decisions, double error, const double* pair_sizes);

  /// scikit-learn's "ovr" scores: each class's votes, and a little for its decision values.
  void class_scores(const double* decisions, double* scores);

 private:
  template <class FirstGets, class SecondGets>
  void tally(Indices& votes, FirstGets first_gets, SecondGets second_gets) const;
  Index place(Index c) const { return expansion_->place(c); }
  bool beats(Index a, Index votes_of_a, Index b, Index votes_of_b) const {
    return votes_of_a > votes_of_b || (votes_of_a == votes_of_b && place(a) < place(b));
  }
  Index leader() const;
  template <class FirstWins, class FirstLoses>
  std::optional<Index> unbeaten(FirstWins first_wins, FirstLoses first_loses) const;

  const Expansion* expansion_;
  Index classes_;
  Indices votes_;
  Indices losses_;
};

}  // namespace pysvm
