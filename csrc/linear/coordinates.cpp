#include "linear/coordinates.hpp"

#include <cmath>
#include <utility>

#include "linear/dual_point.hpp"
#include "linear/vectors.hpp"
#include "plan/tuning.hpp"

namespace pysvm::linear {
namespace {

constexpr const LinearTuning& settings = tuning.linear;

/// What one visit to each of some rows found, gained and cost.
struct Sweep {
  double gap = 0;
  double violation = 0;  ///< The largest.
  double cycles = 0;
  Values gains;  ///< Of each row that it kept.
};

class CoordinateDescent {
 public:
  CoordinateDescent(Iterate& iterate, Referee& referee, Context::Clock::time_point deadline)
      : iterate_(&iterate),
        design_(iterate.design),
        referee_(&referee),
        deadline_(deadline),
        point_(iterate),
        active_(
            indices_where(design_->rows(), [&](Index row) { return iterate.loss->cost(row) > 0; })),
        // Newton's method keeps some of the iterations.
        most_visits_(real(design_->rows()) * settings.sweep_share *
                     real(referee.goal().most_iterations)) {}

  bool run() {
    for (;; ++sweeps_) {
      point_.catch_up();
      const Sweep sweep = visit(active_, settings.shrinking_share * violation_);
      violation_ = sweep.violation;
      const double gap = sweep.gap + point_.lag_gap();
      const bool gives_way = !is_on_course(gap);
      if (gives_way || !(gap > trust_ * aim()) || is_time_to_wake()) {
        iterate_->refresh();
        if (gives_way || is_within_aim(gap)) break;
        wake_rows();
      } else if (sweeps_ >= settings.plain_sweeps) {
        hasten(sweep);
      }
    }
    const Index sweeps = ceil_div(visits_, design_->rows());
    referee_->count(std::min(sweeps, referee_->goal().most_iterations), infinity);
    return referee_->ends(*iterate_);
  }

 private:
  double aim() const { return referee_->aim(dual_objective_); }

  /// Goes through the rows in a random order, and drops those that are held more firmly than this.
  Sweep visit(Indices& rows, double firmly = infinity) {
    shuffle(rows, draws_);
    const Index count = std::ssize(rows);
    Sweep sweep{.cycles = -point_.cycles(), .gains = Values(count)};
    Index kept = 0;
    constexpr Index ahead = settings.rows_ahead;
    for (Index k = 0; k < count; ++k) {
      if (++visits_ % tuning.stopping.rows_between_check_ins == 0) iterate_->team->check_in();
      point_.request(rows[std::min(k + ahead, count - 1)],
                     rows[std::min(k + 2 * ahead, count - 1)]);
      const Visit found = point_.relax(rows[k]);
      sweep.gap += found.gap;
      sweep.violation = std::max(sweep.violation, found.violation);
      dual_objective_ += sweep.gains[kept] = found.gain;
      rows[kept] = rows[k];
      kept += found.violation < -firmly ? 0 : 1;
    }
    rows.resize(kept);
    sweep.gains.resize(kept);
    sweep.cycles += point_.cycles();
    return sweep;
  }

  void hasten(const Sweep& sweep) {
    focus(active_, sweep, settings.focus_depth);
    const double interval = std::max(
        settings.tangent_sweeps * sweep.cycles,
        settings.tangent_cycles * real(design_->order() + design_->rows() * design_->outputs()));
    if (sweeps_ < settings.sweeps_before_tangents || point_.cycles() < extrapolated_ + interval) {
      return;
    }
    dual_objective_ += point_.extrapolate(active_);
    extrapolated_ = point_.cycles();
  }

  /// What is left is mostly among a few rows, such as near copies, which undo each other's steps.
  /// So those that gained most are visited again, for as long as that pays better than the sweep.
  void focus(const Indices& rows, const Sweep& sweep, int depth) {  // NOLINT(misc-no-recursion)
    const Index count = std::ssize(rows);
    const double gain = total(sweep.gains);
    const double least = settings.focus_gain * gain / real(std::max<Index>(1, count));
    Indices few = take(rows, indices_where(count, [&](Index k) { return sweep.gains[k] > least; }));
    if (std::ssize(few) < 2 || !(gain > 0)) return;
    note("focus");
    for (const double end = point_.cycles() + sweep.cycles; point_.cycles() < end;) {
      const Sweep again = visit(few);
      if (!(total(again.gains) * sweep.cycles > gain * again.cycles)) return;
      if (depth > 1) focus(few, again, depth - 1);
    }
  }

  /// Rows that were dropped too soon must not wait until the others have converged.
  bool is_time_to_wake() const {
    const Index since = visits_ - woken_;
    return since > settings.sweeps_between_wakes * design_->rows() && 2 * since > woken_;
  }

  /// Measures the gap on fresh scores. If the estimate was too hopeful, it is trusted less.
  bool is_within_aim(double estimate) {
    const LossSums sums = iterate_->measure();
    const double gap = sums.gap + point_.lag_gap();
    dual_objective_ = std::max(0.0, sums.loss + dot(iterate_->v, iterate_->v) / 2 - gap);
    if (gap <= settings.sweep_aim * aim()) return true;
    if (estimate <= trust_ * aim()) trust_ *= settings.lost_trust;
    return false;
  }

  /// Takes up again the rows that fresh scores show not to be firmly held.
  void wake_rows() {
    note("woken rows");
    const double firmly = settings.shrinking_share * std::exchange(violation_, infinity);
    active_ = indices_where(design_->rows(), [&](Index row) {
      return iterate_->loss->cost(row) > 0 && point_.inspect(row).violation >= -firmly;
    });
    woken_ = visits_ += design_->rows();
  }

  /// Whether the gap, falling as it has since the trial was half as old, will be small in time.
  bool is_on_course(double gap) {
    const double budget = design_->plan().trial_cycles;
    const double spent = point_.cycles();
    if (real(visits_) >= most_visits_ || spent > budget || Context::Clock::now() > deadline_) {
      return false;
    }
    least_gap_ = std::min(least_gap_, gap);
    if (spent < 2 * landmark_.spent) return true;
    const Landmark earlier = std::exchange(landmark_, {spent, least_gap_});
    const double rate = std::log(earlier.gap / least_gap_) / (spent - earlier.spent);
    const double way = std::log(least_gap_ / aim());
    return spent < settings.trial_patience * budget || way < rate * (budget - spent);
  }

  struct Landmark {
    double spent = 0;
    double gap = infinity;
  };

  Iterate* iterate_;
  const Design* design_;
  Referee* referee_;
  Context::Clock::time_point deadline_;
  DualPoint point_;
  Indices active_;
  double most_visits_;
  Index visits_ = 0;
  Index woken_ = 0;  // the visits by then
  Index sweeps_ = 0;
  std::uint64_t draws_ = 0;
  double violation_ = infinity;  // the largest in the last sweep
  double dual_objective_ = 0;
  double extrapolated_ = 0;  // the cycles by then
  double trust_ = settings.first_trust;
  double least_gap_ = infinity;
  Landmark landmark_;
};

}  // namespace

bool descend_coordinates(Iterate& iterate, Referee& referee, Context::Clock::time_point deadline) {
  note("coordinate descent");
  return CoordinateDescent(iterate, referee, deadline).run();
}

}  // namespace pysvm::linear
