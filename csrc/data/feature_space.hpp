// How the rows of a data set are represented: their layout, their origin and their columns.
//
// All of it is chosen from the numbers, never from the container, so an array and a CSR matrix
// with the same values give the same model to the bit.
#pragma once

#include "data/sparse_vector.hpp"
#include "data/survey.hpp"
#include "plan/layout.hpp"

namespace pysvm {

struct FeatureSpace {
  LayoutPlan plan;

  /// Subtracted from every row.
  SparseVector centre;
  Values dense_centre;  ///< The same, for the dense layout.
  /// Whether dense rows equal the centre in so many columns that it pays to count the others.
  bool counts_terms = false;
  /// The columns in use, in order, if they are a small part of all. Otherwise empty.
  Vec<Feature> vocabulary;

  /// Beside an index, this gives each place its feature in the panels, or `listed`.
  /// It is empty if there are no panels.
  Vec<Feature> common_features;
  static constexpr Feature listed = -1;

  FeatureSpace(const Matrix& matrix, const Survey& survey, const LayoutPlan& plan, bool centred,
               Team& team);

  /// Where a column of the matrix lies in a point, and back.
  Feature place_of(Feature column) const;
  Feature column_at(Index place) const;

  /// The columns in which a row differs from the dense centre.
  Index terms_of(const Matrix& matrix, Index row) const;

  Feature common_feature(Feature place) const {
    return common_features.empty() ? listed : common_features[place];
  }
};

}  // namespace pysvm
