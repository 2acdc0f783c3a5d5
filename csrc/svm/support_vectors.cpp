#include "svm/support_vectors.hpp"

#include <cmath>

#include "data/layouts.hpp"
#include "kernel/reach.hpp"
#include "plan/locality_plan.hpp"

namespace pysvm {
namespace {

/// Whether the coefficients of each pair sum to zero, but for a solver's rounding error.
bool sums_to_zero(const Expansion& expansion) {
  bool all = true;
  expansion.for_each_pair([&](Index, ClassPair pair) {
    double sum = 0;
    double mass = 0;
    expansion.for_each_term(pair, [&](Index, double coefficient) {
      sum += coefficient;
      mass += std::abs(coefficient);
    });
    all = all && std::abs(sum) <= zero_sum_slack * mass;
  });
  return all;
}

bool allows_centring(const KernelTraits& traits, const Expansion& expansion) {
  return traits.allows_centring(traits.translation == Translation::changes_its_bias &&
                                sums_to_zero(expansion));
}

}  // namespace

SupportVectors::SupportVectors(const Kernel& kernel, const Matrix& rows, const Expansion& expansion,
                               Team& team)
    : SupportVectors(kernel, kernel.traits().is_given ? Matrix{} : rows,
                     kernel.traits().is_given
                         ? Survey{{.rows = expansion.size()}}
                         : with_far_share(survey(rows, team), rows, {&kernel, 1}),
                     expansion, team) {}

SupportVectors::SupportVectors(const Kernel& kernel, const Matrix& rows, const Survey& survey,
                               const Expansion& expansion, Team& team)
    : kernel_(kernel),
      plan_(plan_prediction(survey.profile, kernel.traits(), expansion.rows() + 1,
                            expansion.pairs())),
      space_(rows, survey, plan_.points, allows_centring(kernel.traits(), expansion), team),
      points_(make_points(rows, space_, team)),
      columns_(kernel.traits().is_given ? expansion.support : index_range(0, expansion.size())),
      is_local_(expansion.rows() < tuning.locality.most_classes &&
                pysvm::is_local(kernel, rows, team)) {}

Index SupportVectors::slice_rows(Index rows) const {
  return is_local_ ? local_task_rows(rows) : plan_.slice_rows;
}

}  // namespace pysvm
