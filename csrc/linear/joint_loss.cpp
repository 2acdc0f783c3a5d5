#include "linear/joint_loss.hpp"

#include <cmath>
#include <utility>

namespace pysvm::linear {
namespace {

const double* row_at(const double* values, Index offset) {
  return values != nullptr ? values + offset : nullptr;
}

}  // namespace

JointLoss::Violations JointLoss::violations(Index row, double margin, const double* scores,
                                            const double* duals) const {
  const Index own = label(row);
  Violations found;
  for (Index k = 0; k < classes_; ++k) {
    if (k == own) continue;
    const double violation = margin + (scores[k] - scores[own]);
    found.worst = std::max(found.worst, violation);
    found.weighted -= duals[k] * violation;
  }
  return found;
}

/// A rival's dual is -C max(0, height - level) / width, and the own class's C min(1, level /
/// width). The level that makes them sum to zero comes from dropping the rivals below it, in turns
/// (Michelot 1986).
void JointLoss::respond_row(Index row, const double* scores, double width, const double* anchors,
                            double* duals) const {
  const Index own = label(row);
  const double limit = cost(row);
  const double reach = limit > 0 ? width / limit : 0;
  const auto shifted = [&](Index k) {
    return scores[k] - (anchors != nullptr ? reach * anchors[k] : 0);
  };
  double* heights = duals;
  const double base = shifted(own) - margin_;
  for (Index k = 0; k < classes_; ++k) heights[k] = shifted(k) - base;
  heights[own] = 0;

  double level = 0;
  for (Index last_count = unlimited;;) {
    Index count = 0;
    double sum = 0;
    for (Index k = 0; k < classes_; ++k) {
      count += heights[k] > level ? 1 : 0;
      sum += heights[k] > level ? heights[k] : 0;
    }
    if (count == 0 || count >= last_count) break;
    level = std::max(sum / real(count + 1), (sum - width) / real(count));
    last_count = count;
  }
  // Dividing by the rivals' own sum keeps the duals feasible in spite of rounding.
  double rivals = 0;
  for (Index k = 0; k < classes_; ++k) rivals += heights[k] = std::max(0.0, heights[k] - level);
  const double share = rivals == 0 ? 0 : level >= width ? 1 : std::min(1.0, rivals / width);
  const double factor = rivals == 0 ? 0 : -limit * share / rivals;
  for (Index k = 0; k < classes_; ++k) duals[k] = heights[k] * factor;
  duals[own] = limit * share;
}

void JointLoss::respond(Index first, Index last, const double* scores, Smoothing smoothing,
                        double* duals) const {
  for (Index row = first, at = first * classes_; row < last; ++row, at += classes_) {
    respond_row(row, scores + at, smoothing.width, row_at(smoothing.anchors, at), duals + at);
  }
}

Slope JointLoss::along(Index first, Index last, Line line, Smoothing smoothing) const {
  Slope slope;
  Values values(classes_);
  Values duals(classes_);
  for (Index row = first, at = first * classes_; row < last; ++row, at += classes_) {
    const double* steps = line.steps + at;
    for (Index k = 0; k < classes_; ++k) values[k] = line.start[at + k] + line.length * steps[k];
    respond_row(row, values.data(), smoothing.width, row_at(smoothing.anchors, at), duals.data());
    if (duals[label(row)] == 0) continue;
    std::copy_n(steps, classes_, values.begin());
    bend(row, duals.data(), values.data());
    for (Index k = 0; k < classes_; ++k) {
      slope.first -= duals[k] * steps[k];
      slope.second += values[k] * steps[k] / smoothing.width;
    }
  }
  return slope;
}

LossSums JointLoss::measure(Index first, Index last, const Evidence& evidence) const {
  // The duals sum to zero only to within their rounding.
  const double slack = real(classes_ + 4) * roundoff<double>;
  LossSums sums;
  for (Index row = first, at = first * classes_; row < last; ++row, at += classes_) {
    const auto [worst, weighted] = violations(row, 1, evidence.scores + at, evidence.duals + at);
    const double own = evidence.duals[at + label(row)];
    const double error = 2 * evidence.error + slack * (1 + std::abs(worst));
    sums.loss += cost(row) * std::max(0.0, worst);
    sums.gap += cost(row) * std::max(0.0, worst + error) - weighted + own * error;
    sums.mass += 2 * own;
    sums.violators += worst > 0 ? cost(row) : 0;
  }
  return sums;
}

Visit JointLoss::relax(Index row, double squared_norm, const double* scores, double* duals,
                       double* changes) const {
  const Violations before = violations(row, margin_, scores, duals);
  if (duals[label(row)] == 0 && before.worst < 0) {
    std::fill_n(changes, classes_, 0.0);
    return {0, before.worst, 0};
  }
  // An empty row changes no score, so it can go straight to its bound.
  const double width = squared_norm > 0 ? cost(row) * squared_norm : 1;
  respond_row(row, scores, width, duals, changes);
  double squares = 0;
  for (Index k = 0; k < classes_; ++k) {
    changes[k] -= std::exchange(duals[k], changes[k]);
    squares += changes[k] * changes[k];
  }
  const double gain = violations(row, margin_, scores, duals).weighted - before.weighted;
  return {cost(row) * std::max(0.0, before.worst) - before.weighted,
          squared_norm * std::sqrt(2 * squares), gain - squared_norm * squares / 2};
}

Ray JointLoss::ray(Index row, const double* duals, const double* step) const {
  double room = infinity;
  for (Index k = 0; k < classes_; ++k) {
    if (step[k] > 0) {
      room = std::min(room, ((k == label(row) ? cost(row) : 0) - duals[k]) / step[k]);
    }
  }
  return {room < infinity ? room : 0, margin_ * step[label(row)], 0};
}

Index JointLoss::count_free(Index row, const double* duals) const {
  Index count = 0;
  for (Index k = 0; k < classes_; ++k) count += is_free(row, duals, k) ? 1 : 0;
  return count;
}

/// J is C times the projection on the free outputs that takes away their mean.
double JointLoss::curvature(Index row, const double* duals, Index first, Index second) const {
  if (!is_free(row, duals, first) || !is_free(row, duals, second)) return 0;
  return cost(row) * ((first == second ? 1 : 0) - 1 / real(count_free(row, duals)));
}

void JointLoss::bend(Index row, const double* duals, double* values) const {
  double sum = 0;
  for (Index k = 0; k < classes_; ++k) sum += is_free(row, duals, k) ? values[k] : 0;
  const double mean = sum / real(std::max<Index>(1, count_free(row, duals)));
  for (Index k = 0; k < classes_; ++k) {
    values[k] = is_free(row, duals, k) ? cost(row) * (values[k] - mean) : 0;
  }
}

Indices JointLoss::curved_rows(ValueSpan duals) const {
  return indices_where(std::ssize(labels_),
                       [&](Index row) { return count_free(row, &duals[row * classes_]) > 1; });
}

}  // namespace pysvm::linear
