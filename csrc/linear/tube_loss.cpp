#include "linear/tube_loss.hpp"

#include <cmath>

#include "linear/tube_row.hpp"

namespace pysvm::linear {
namespace {

struct ScalarMath {
  using Number = double;
  static double min(double a, double b) { return a < b ? a : b; }
  static double max(double a, double b) { return a > b ? a : b; }
  static double abs(double a) { return std::abs(a); }
  /// By an index, since a branch on a label or a sign would often be mispredicted.
  static double select(bool is_first, double a, double b) {
    const double both[] = {b, a};
    return both[static_cast<int>(is_first)];
  }
};

inline TubeRow<ScalarMath> row_of(const Tube& tube, Index row) {
  return {tube, tube.targets[row], tube.weights != nullptr ? tube.weights[row] : 1};
}

}  // namespace

double TubeLoss::cost(Index row) const { return row_of(tube_, row).cost; }

Visit TubeLoss::relax(Index row, double squared_norm, const double* scores, double* duals,
                      double* changes) const {
  const auto terms = row_of(aimed_, row);
  const double score = *scores;
  const double before = *duals;
  const double distance = terms.distance(score);
  *changes = 0;
  if (std::max(distance, std::abs(before)) <= 0) return {0, distance, 0};

  // The row's own term of |Z' duals|^2 / 2 acts as a smoothing that is anchored at its dual.
  const double width = terms.softness + std::max(terms.cost * squared_norm, terms.tiny);
  const double free = terms.excess(score - squared_norm * before) / width;
  const double share = terms.bounded(free);
  const double change = *changes = (*duals = terms.cost * share) - before;
  const double gap = terms.gap(score, before);
  if (change == 0) return {gap, -std::abs(distance), 0};
  const double last = terms.share(before);
  return {gap, std::abs(share - last) * width, change * width * (free - (share + last) / 2)};
}

Ray TubeLoss::ray(Index row, const double* duals, const double* step) const {
  if (*duals == 0 || *step == 0) return {};
  const auto terms = row_of(aimed_, row);
  const double size = std::abs(*duals);
  const double bound = terms.softness > 0 ? infinity : terms.cost;
  const double edge = *duals > 0 ? terms.low : terms.high;
  return {((*duals > 0) == (*step > 0) ? bound - size : size) / std::abs(*step),
          *step * (edge - terms.softness * terms.share(*duals)),
          *step * terms.softness * terms.share(*step)};
}

Indices TubeLoss::curved_rows(ValueSpan duals) const {
  const Index rows = std::ssize(duals);
  if (tube_.softness > 0) return indices_where(rows, [&](Index row) { return duals[row] != 0; });
  return indices_where(rows, [&](Index row) {
    const double size = std::abs(duals[row]);
    return std::min(size, cost(row) - size) > 0;
  });
}

}  // namespace pysvm::linear
