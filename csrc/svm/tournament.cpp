#include "svm/tournament.hpp"

#include "kernel/error_bound.hpp"
#include "plan/tuning.hpp"
#include "svm/output.hpp"

namespace pysvm {
namespace {

/// The pairs of one row.
struct Games {
  const Expansion& expansion;
  ValueSpan intercepts;
  const double* kernel_values;
  Index left = static_cast<Index>(tuning.prediction.most_played_share * real(expansion.pairs()));
  bool is_sure = true;

  /// The decision value of a pair, positive if `own` wins. Other sums of the same terms have its
  /// sign, or else the row is not sure.
  double lead(Index own, Index other) {
    const ClassPair pair{std::min(own, other), std::max(own, other)};
    double sum = intercepts[pair.number(expansion.classes())];
    double size = std::abs(sum);
    double roundings = 4;
    expansion.for_each_term(pair, [&](Index s, double coefficient) {
      sum += coefficient * kernel_values[s];
      size += std::abs(coefficient * kernel_values[s]);
      roundings += 3;
    });
    const double error = roundings * roundoff<double> * size + least_size<double>;
    is_sure = is_sure && std::abs(sum) > error && --left > 0;
    return own == pair.first ? sum : -sum;
  }

  /// It stops counting at `enough`.
  Index losses(Index own, IndexSpan opponents, Index enough) {
    Index count = 0;
    for (Index k = 0; k < std::ssize(opponents) && count < enough && is_sure; ++k) {
      count += opponents[k] != own && lead(own, opponents[k]) < 0 ? 1 : 0;
    }
    return count;
  }

  double winner() {
    const Index classes = expansion.classes();
    Index best = 0;
    for (Index c = 1; c < classes; ++c) best = lead(best, c) > 0 ? best : c;
    Values leads(classes);
    for (Index c = 0; c < classes; ++c) leads[c] = c == best ? 0 : lead(best, c);
    Index fewest = std::count_if(leads.begin(), leads.end(), [](double own) { return own < 0; });
    if (!is_sure || fewest == 0) return is_sure ? real(best) : unsure;
    Indices by_strength = index_range(0, classes);
    std::sort(by_strength.begin(), by_strength.end(),
              [&](Index a, Index b) { return leads[a] < leads[b]; });
    for (const Index c : by_strength) {
      const Index enough = fewest + (expansion.place(c) < expansion.place(best) ? 1 : 0);
      const Index count = c == best ? enough : losses(c, by_strength, enough);
      if (count < enough) std::tie(best, fewest) = std::pair(c, count);
    }
    return is_sure ? real(best) : unsure;
  }
};

}  // namespace

Tournament::Tournament(const SupportVectors& support_vectors, const Expansion& expansion,
                       Team& team)
    : expansion_(&expansion),
      columns_(support_vectors.kernel(), support_vectors.points(), support_vectors.columns(),
               team) {}

void Tournament::label(const Points& rows, ValueSpan intercepts, double* labels) const {
  const Index length = columns_.packed->padded_size();
  const Buffer<double> values(length + 1);
  double* const out = values.data();
  Evaluator<double> evaluator(rows, columns_);
  for (Place i = 0; i < rows.size(); ++i) {
    evaluator.for_each_tile({&i, 1}, 0, columns_.size(),
                            [&](simd::Tile<double> tile, Index, Index column) {
                              simd::ops<double>().copy_rows(tile, &out, column);
                            });
    labels[i] = Games{*expansion_, intercepts, out}.winner();
  }
  note_kernel_values(rows.size() * columns_.size());
}

}  // namespace pysvm
