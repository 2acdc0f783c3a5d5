#include "linear/iterate.hpp"

#include <array>

#include "linear/parts.hpp"

namespace pysvm::linear {
namespace {

double row_cycles(const Design& design) { return tuning.linear.loss_pass * real(design.outputs()); }

/// Adds up the arrays that sums_of(first, last) gives for ranges of the rows.
template <std::size_t Size, class Sums>
std::array<double, Size> over_rows(const Iterate& iterate, Sums sums_of) {
  std::array<double, Size> totals{};
  const auto add = [&](Index first, Index last, double* sum) {
    const std::array<double, Size> part = sums_of(first, last);
    std::copy(part.begin(), part.end(), sum);
  };
  add_in_parts(iterate.design->rows(), row_cycles(*iterate.design), totals, *iterate.team, add);
  return totals;
}

}  // namespace

Iterate::Iterate(const Design& design, const Loss& loss, Team& team, Values start)
    : design(&design), loss(&loss), team(&team) {
  restart(std::move(start));
}

void Iterate::restart(Values start) {
  v = std::move(start);
  scores.assign(design->rows() * design->outputs(), 0.0);
  duals.assign(scores.size(), 0.0);
  score_error = 0;
  if (v.empty()) {
    v.resize(design->order());
  } else {
    refresh();
  }
}

void Iterate::refresh() {
  design->project(v, scores, *team);
  score_error = design->score_error(design->reach(v));
}

void Iterate::respond(Smoothing smoothing) {
  team->for_ranges(design->rows(), padded<double>(1), row_cycles(*design),
                   [&](Index first, Index last) {
                     loss->respond(first, last, scores.data(), smoothing, duals.data());
                   });
}

double Iterate::gather(bool compensated) {
  const Index outputs = design->outputs();
  const auto factors = [&](Index first, Index /*last*/, double* /*scratch*/) {
    return &duals[first * outputs];
  };
  // Several duals of a row are feasible only to within a rounding each.
  return roundoff<double> *
         (design->combine(RowSet(design->rows()), factors, pull, *team, compensated) +
          real(outputs));
}

LossSums Iterate::measure(double scale) const {
  const Evidence evidence{scores.data(), score_error, duals.data(), scale};
  const auto sums = over_rows<4>(*this, [&](Index first, Index last) {
    const LossSums part = loss->measure(first, last, evidence);
    return std::array{part.loss, part.gap, part.mass, part.violators};
  });
  return {sums[0], sums[1], sums[2], sums[3]};
}

Slope Iterate::along(ValueSpan steps, double length, Smoothing smoothing) const {
  const auto sums = over_rows<3>(*this, [&](Index first, Index last) {
    const Slope part = loss->along(first, last, {scores.data(), steps.data(), length}, smoothing);
    return std::array{part.value, part.first, part.second};
  });
  return {sums[0], sums[1], sums[2]};
}

void Iterate::move(ValueSpan step, ValueSpan steps, double length) {
  const auto add_multiple = simd::target().add_multiple;
  add_multiple(length, step.data(), v.data(), std::ssize(v));
  team->for_ranges(std::ssize(scores), padded<double>(1), 1, [&](Index first, Index last) {
    add_multiple(length, &steps[first], &scores[first], last - first);
  });
  // Both sums are rounded, and so are both products.
  const double moved = length * design->reach(step);
  score_error += design->score_error(moved) + 2 * roundoff<double> * (design->reach(v) + moved);
}

}  // namespace pysvm::linear
