#include "linear/dual_point.hpp"

#include <cmath>
#include <utility>

#include "linear/vectors.hpp"
#include "plan/tuning.hpp"

namespace pysvm::linear {

DualPoint::DualPoint(Iterate& iterate)
    : iterate_(&iterate),
      design_(iterate.design),
      outputs_(design_->outputs()),
      norms_(design_->norms()),
      constant_term_(design_->constant() * design_->constant()),
      scores_(outputs_),
      changes_(outputs_) {
  choose_lags();
}

void DualPoint::choose_lags() {
  const Index rows = design_->rows();
  const double costs = sum_over(rows, [&](Index row) { return iterate_->loss->cost(row); });
  const Vec<Lightened> heavy = design_->heavy_columns().lighten(real(rows) / costs);
  heavy_count_ = std::ssize(heavy);
  for (Index o = 0; o < outputs_; ++o) {
    for (const auto [column, share] : heavy) lags_.push_back({design_->place(o, column), share});
  }
  const Index last = design_->width() - 1;
  if (heavy.empty()) return;
  if (heavy_count_ == 1 && heavy[0].column == last) {
    constant_term_ *= heavy[0].share;
    return;
  }
  note("heavy columns");
  Values shares(design_->width(), 1.0);
  for (const auto [column, share] : heavy) shares[column] = share;
  own_norms_.resize(rows);
  iterate_->team->for_ranges(rows, 1, design_->plan().pass_cycles, [&](Index first, Index end) {
    for (Index row = first; row < end; ++row) {
      double sum = 0;
      design_->for_each_entry(row, [&](Feature f, double x) { sum += shares[f] * x * x; });
      own_norms_[row] = sum;
    }
  });
  norms_ = own_norms_;
  constant_term_ = 0;
}

void DualPoint::request(Index soon, Index later) const {
  design_->request(soon);
  const Matrix& matrix = design_->matrix();
  if (matrix.is_csr()) request_line(matrix.offsets + later);
  request_line(&norms_[soon]);
  request_line(&iterate_->duals[soon * outputs_]);
  iterate_->loss->request(soon);
}

void DualPoint::hold_back(Index output) {
  for (Lag& lag : std::span(lags_).subspan(output * heavy_count_, heavy_count_)) {
    const double move = iterate_->v[lag.place] - lag.value;
    lag.pull += move;
    iterate_->v[lag.place] = lag.value += lag.share * move;
  }
}

void DualPoint::follow(Index row) {
  for (Index o = 0; o < outputs_; ++o) {
    if (changes_[o] == 0) continue;
    design_->add_row(row, o, changes_[o], iterate_->v.data());
    hold_back(o);
    cycles_ += design_->plan().pass_cycles;
  }
}

Visit DualPoint::relax(Index row) {
  design_->project_row(row, iterate_->v.data(), scores_.data());
  const Visit visit = iterate_->loss->relax(row, squared_norm(row), scores_.data(),
                                            &iterate_->duals[row * outputs_], changes_.data());
  follow(row);
  cycles_ += tuning.linear.coordinate_step + real(outputs_) * design_->plan().pass_cycles;
  return visit;
}

Visit DualPoint::inspect(Index row) {
  Values& duals = scores_;
  std::copy_n(&iterate_->duals[row * outputs_], outputs_, duals.begin());
  cycles_ += real(outputs_) * design_->plan().pass_cycles;  // which the scores took
  return iterate_->loss->relax(row, squared_norm(row), &iterate_->scores[row * outputs_],
                               duals.data(), changes_.data());
}

void DualPoint::catch_up() {
  for (Lag& lag : lags_) iterate_->v[lag.place] = lag.value += lag.share * (lag.pull - lag.value);
}

double DualPoint::lag_gap() const {
  double gap = 0;
  for (const Lag& lag : lags_) gap += (lag.pull - lag.value) * (lag.pull - lag.value) / 2;
  return gap;
}

double DualPoint::extrapolate(const Indices& rows) {
  Iterate& iterate = *iterate_;
  Values way = std::exchange(earliest_, std::exchange(earlier_, iterate.duals));
  if (way.empty()) return 0;
  note("parallel tangents");
  Indices moving;
  Values rooms;
  double slope = 0;
  double curvature = 0;
  for (const Place row : rows) {
    const Index at = row * outputs_;
    for (Index k = at; k < at + outputs_; ++k) way[k] = iterate.duals[k] - way[k];
    const Ray ray = iterate.loss->ray(row, &iterate.duals[at], &way[at]);
    if (!(ray.room > 0)) continue;
    moving.push_back(row);
    rooms.push_back(ray.room);
    slope += ray.slope;
    curvature += ray.curvature;
  }
  const auto factors = [&](Index first, Index last, double* scratch) {
    for (Index k = first; k < last; ++k) {
      std::copy_n(&way[moving[k] * outputs_], outputs_, scratch + (k - first) * outputs_);
    }
    return scratch;
  };
  Values& step = iterate.pull;
  design_->combine(moving, factors, step, *iterate.team);
  cycles_ += real(std::ssize(moving)) * design_->plan().pass_cycles + real(design_->order());
  slope -= dot(step, iterate.v);
  Values heavy_steps;
  for (const Lag& lag : lags_) {
    curvature += lag.share * step[lag.place] * step[lag.place];
    heavy_steps.push_back(std::exchange(step[lag.place], 0));
  }
  const double length = slope / (curvature + dot(step, step));
  if (!(length > 0 && length < infinity)) return 0;

  for (Index k = 0; k < std::ssize(lags_); ++k) step[lags_[k].place] = heavy_steps[k];
  add_multiple(length, step, iterate.v);
  for (Index o = 0; o < outputs_; ++o) hold_back(o);
  // A row that would leave its bounds stops just short of them. The next sweep does the rest.
  constexpr double nearly = 0.999;
  for (Index k = 0; k < std::ssize(moving); ++k) {
    const Index at = moving[k] * outputs_;
    const double own = std::min(length, nearly * rooms[k]);
    for (Index o = 0; o < outputs_; ++o) {
      iterate.duals[at + o] += own * way[at + o];
      changes_[o] = (own - length) * way[at + o];
    }
    follow(moving[k]);
  }
  return length * slope / 2;
}

}  // namespace pysvm::linear
