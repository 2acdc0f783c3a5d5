#include "data/feature_space.hpp"

#include "data/centre.hpp"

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
