#include "data/feature_space.hpp"

#include "data/centre.hpp"
#include "plan/tuning.hpp"

namespace pysvm {

FeatureSpace::FeatureSpace(const Matrix& matrix, const Survey& survey, const LayoutPlan& plan,
                           bool centred, Team& team)
    : plan(plan), vocabulary(survey.vocabulary) {
  centred = centred && matrix.rows > 0 && plan.layout != Layout::differences;
  if (!vocabulary.empty()) note("vocabulary");
  switch (plan.layout) {
    case Layout::dense:
    case Layout::differences:
      dense_centre = centred ? centre_of_dense(matrix) : Values(plan.width);
      read_nonzeros({.rows = 1, .columns = plan.width, .values = dense_centre.data()}, 0, centre);
      counts_terms = matrix.rows >= tuning.data.least_counted_rows &&
                     plan.width <= tuning.data.widest_counted &&
                     real(terms_of(matrix, 0)) <= tuning.data.most_listed_share * real(plan.width);
      break;
    case Layout::inverted:
      common_features.assign(plan.panel_features > 0 ? plan.width : 0, listed);
      for (Feature k = 0; k < plan.panel_features; ++k) {
        common_features[place_of(survey.recurring[k])] = k;
      }
      [[fallthrough]];
    case Layout::sparse:
      if (centred) centre = centre_of_sparse(matrix, team);
      break;
    case Layout::table:
      break;
  }
}

Index FeatureSpace::terms_of(const Matrix& matrix, Index row) const {
  Values values(plan.width);
  matrix.read_row(row, values.data());
  Index terms = 0;
  for (Index f = 0; f < plan.width; ++f) terms += values[f] != dense_centre[f] ? 1 : 0;
  return terms;
}

Feature FeatureSpace::place_of(Feature column) const {
  if (vocabulary.empty()) return column;
  const auto found = std::lower_bound(vocabulary.begin(), vocabulary.end(), column);
  const bool known = found != vocabulary.end() && *found == column;
  return static_cast<Feature>(known ? found - vocabulary.begin() : plan.width - 1);
}

Feature FeatureSpace::column_at(Index place) const {
  return vocabulary.empty() ? static_cast<Feature>(place) : vocabulary[place];
}

}  // namespace pysvm
