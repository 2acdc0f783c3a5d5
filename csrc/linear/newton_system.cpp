#include "linear/newton_system.hpp"

#include <cmath>
#include <utility>

#include "linear/parts.hpp"
#include "linear/ridge.hpp"
#include "linear/vectors.hpp"

namespace pysvm::linear {
namespace {

constexpr const LinearTuning& settings = tuning.linear;

}  // namespace

void NewtonSystem::solve(double stiffness, Values& side) {
  const Design& design = *iterate_->design;
  const LinearPlan& plan = design.plan();
  const Indices curved = iterate_->loss->curved_rows(iterate_->duals);
  if (!factor_) {
    const bool may_factor = plan.factor_cycles < infinity;
    const double step_cycles = 2 * plan.pass_cycles * real(std::ssize(curved) * design.outputs()) +
                               settings.loss_pass * real(design.order());
    const double steps =
        may_factor ? (plan.factor_cycles + hessian_.update_cycles(curved)) / step_cycles : infinity;
    if (steps >= settings.least_conjugate_steps) {
      Values step = side;
      const auto most = static_cast<Index>(std::min(steps, real(settings.most_conjugate_steps)));
      if (iterate_towards(curved, stiffness, most, step) || !may_factor) {
        side = std::move(step);
        return;
      }
    }
  }
  factor(curved, stiffness);
  if (factor_) factor_->solve(side.data());
}

void NewtonSystem::factor(const Indices& curved, double stiffness) {
  note("factored hessian");
  const Index order = iterate_->design->order();
  Cholesky& factor = factor_ ? *factor_ : factor_.emplace(order);
  int attempts = 0;
  factor_with_ridge(factor, *iterate_->team, [&](double ridge) {
    if (attempts == 1) hessian_.forget();
    if (attempts++ < 2) hessian_.update(curved);
    for (Index i = 0; i < order; ++i) {
      const double* source = hessian_.row(i);
      double* row = factor.row(i);
      for (Index j = i; j < order; ++j) row[j] = stiffness * source[j];
      row[i] = row[i] * (1 + ridge) + 1;
    }
  });
}

Values NewtonSystem::inverse_diagonal(const Indices& curved, double stiffness) const {
  const Design& design = *iterate_->design;
  const Index outputs = design.outputs();
  Values diagonal(design.order());
  const auto add = [&](Index first, Index last, double* sum) {
    for (Index k = first; k < last; ++k) {
      if ((k + 1) % tuning.stopping.rows_between_check_ins == 0) iterate_->team->check_in();
      const Index row = curved[k];
      for (Index o = 0; o < outputs; ++o) {
        const double factor = iterate_->loss->curvature(row, &iterate_->duals[row * outputs], o, o);
        if (factor == 0) continue;
        double* line = sum + design.place(o, 0);
        const Index step = design.place(0, 1);
        design.for_each_entry(row, [&](Feature f, double x) { line[f * step] += factor * x * x; });
      }
    }
  };
  add_in_parts(std::ssize(curved), design.plan().pass_cycles, diagonal, *iterate_->team, add);
  for (double& value : diagonal) value = 1 / (1 + settings.diagonal_share * stiffness * value);
  return diagonal;
}

/// Preconditioned conjugate gradients. Returns whether they were accurate enough in time.
bool NewtonSystem::iterate_towards(const Indices& curved, double stiffness, Index most_steps,
                                   Values& side) const {
  note("conjugate gradients");
  const Design& design = *iterate_->design;
  const Index outputs = design.outputs();
  const Index order = design.order();
  const Values inverse = inverse_diagonal(curved, stiffness);
  Values residual = std::exchange(side, Values(order));
  Values direction(order);
  Values product(order);
  const auto bent = [&](Index first, Index last, double* scores) {
    design.project(curved, first, last, direction.data(), scores);
    for (Index k = first; k < last; ++k) {
      iterate_->loss->bend(curved[k], &iterate_->duals[curved[k] * outputs],
                           scores + (k - first) * outputs);
    }
    return scores;
  };
  double first_size = 0;
  double size = infinity;
  for (Index step = 0; step < most_steps; ++step) {
    iterate_->team->check_in();
    for (Index j = 0; j < order; ++j) product[j] = inverse[j] * residual[j];
    const double last_size = std::exchange(size, dot(product, residual));
    if (step == 0) first_size = size;
    if (!(size > settings.forcing * settings.forcing * first_size)) return true;
    const double kept = size / last_size;
    for (Index j = 0; j < order; ++j) direction[j] = product[j] + kept * direction[j];
    design.combine(curved, bent, product, *iterate_->team);
    for (Index j = 0; j < order; ++j) product[j] = direction[j] + stiffness * product[j];
    const double length = size / dot(direction, product);
    if (!std::isfinite(length)) return false;
    add_multiple(length, direction, side);
    add_multiple(-length, product, residual);
  }
  return false;
}

}  // namespace pysvm::linear
