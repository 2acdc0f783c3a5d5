#include "kernel/reach.hpp"

#include <cmath>

#include "data/box_tree.hpp"
#include "data/centre.hpp"
#include "plan/layout.hpp"
#include "plan/locality_plan.hpp"

namespace pysvm {
namespace {

constexpr const LocalityTuning& locality = tuning.locality;

Indices random_rows(const Matrix& matrix, Index count, std::uint64_t draws) {
  Indices rows(count);
  for (Place& row : rows) row = static_cast<Place>(scramble(++draws) % matrix.rows);
  return rows;
}

/// The share of pairs of rows that a tree of `sampled` rows does not tell apart.
double share_in_reach(const Matrix& matrix, Index sampled, const LeafShape& shape,
                      double squared_reach, Team& team) {
  const BoxTree tree(matrix, random_rows(matrix, sampled, 0), shape, team);
  const Indices probes = random_rows(matrix, std::min(sampled, locality.probes), sampled);
  const Vec<Indices> near = tree.rows_in_reach(matrix, probes, squared_reach);
  Index pairs = 0;
  for (Index leaf = 0; leaf < tree.leaves(); ++leaf) {
    pairs += std::ssize(near[leaf]) * std::ssize(tree.members(leaf));
  }
  return real(pairs) / real(sampled * std::ssize(probes));
}

}  // namespace

LeafShape shape_of_columns(double squared_reach, Index thinning) {
  return {.largest = std::max(locality.largest_leaf / thinning, locality.least_probed_leaf),
          .small = std::max(locality.small_leaf / thinning, locality.least_probed_leaf),
          .longest_side = locality.longest_side * std::sqrt(squared_reach)};
}

Survey with_far_share(Survey survey, const Matrix& matrix, std::span<const Kernel> kernels) {
  double squared_radius = infinity;
  for (const Kernel& kernel : kernels) {
    squared_radius = std::min(squared_radius, kernel.squared_radius());
  }
  if (squared_radius < infinity && may_take_differences(survey.profile)) {
    survey.profile.far_share = share_beyond(matrix, squared_radius);
  }
  return survey;
}

bool is_local(const Kernel& kernel, const Matrix& matrix, Team& team) {
  const double squared_reach = kernel.squared_reach(negligible_value<float>);
  if (squared_reach == infinity || !may_be_local(matrix.rows, matrix.columns)) return false;
  const auto pays = [&](Index sampled, const LeafShape& shape) {
    return locality_pays(share_in_reach(matrix, sampled, shape, squared_reach, team));
  };
  // Boxes tell apart no more than single rows do, and a glance at those costs next to nothing.
  const Index thinning = ceil_div(matrix.rows, locality.probed_rows);
  return pays(locality.glanced_rows, {.largest = 1}) &&
         pays(matrix.rows / thinning, shape_of_columns(squared_reach, thinning));
}

}  // namespace pysvm
