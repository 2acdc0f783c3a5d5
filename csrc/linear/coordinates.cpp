#include "linear/coordinates.hpp"

#include <cmath>
#include <utility>

#include "plan/tuning.hpp"

namespace pysvm::linear {
namespace {

constexpr const LinearTuning& settings = tuning.linear;

class CoordinateDescent {
 public:
  CoordinateDescent(Iterate& iterate, Referee& referee)
      : iterate_(&iterate),
        design_(iterate.design),
        referee_(&referee),
        outputs_(design_->outputs()),
        scores_(outputs_),
        changes_(outputs_),
        active_(
            indices_where(design_->rows(), [&](Index row) { return iterate.loss->cost(row) > 0; })),
        // Newton's method keeps half of the iterations.
        most_visits_(design_->rows() *
                     std::min(referee.goal().most_iterations / 2, unlimited / design_->rows())) {}

  bool run() {
    for (;;) {
      const double estimate = sweep();
      const bool gives_way = !is_on_course(estimate);
      if (!gives_way && estimate > settings.sweep_aim * referee_->aim(dual_objective_)) continue;
      iterate_->refresh();
      spend(real(design_->rows() * outputs_) * design_->plan().pass_cycles);
      if (!gives_way && iterate_->measure().gap > referee_->aim(dual_objective_)) {
        wake_rows();
        continue;
      }
      referee_->count(ceil_div(visits_, design_->rows()), infinity);
      return referee_->ends(*iterate_);
    }
  }

 private:
  /// Visits the active rows in a random order, and drops those that are firmly held. Returns the
  /// sum of the gaps that it met.
  double sweep() {
    shuffle(active_, draws_);
    const Index count = std::ssize(active_);
    const double threshold = std::exchange(violation_, 0);
    double gap = 0;
    Index kept = 0;
    Index moves = 0;
    for (Index k = 0; k < count; ++k) {
      if ((k + 1) % tuning.stopping.rows_between_check_ins == 0) iterate_->team->check_in();
      design_->request(active_[std::min(k + 2, count - 1)]);
      const Place row = active_[k];
      design_->project_row(row, iterate_->v.data(), scores_.data());
      const Visit visit = iterate_->loss->relax(row, design_->norms()[row], scores_.data(),
                                                &iterate_->duals[row * outputs_], changes_.data());
      for (Index o = 0; o < outputs_; ++o) {
        if (changes_[o] == 0) continue;
        design_->add_row(row, o, changes_[o], iterate_->v.data());
        ++moves;
      }
      gap += visit.gap;
      dual_objective_ += visit.gain;
      violation_ = std::max(violation_, visit.violation);
      active_[kept] = row;
      kept += visit.violation < -held_beyond(threshold) ? 0 : 1;
    }
    active_.resize(kept);
    visits_ += count;
    spend(real(count) * settings.coordinate_step +
          real(count * outputs_ + moves) * design_->plan().pass_cycles);
    return gap;
  }

  static double held_beyond(double violation) { return settings.shrinking_share * violation; }

  /// Takes up again the rows that fresh scores show not to be firmly held.
  void wake_rows() {
    note("woken rows");
    Values duals(outputs_);
    active_ = indices_where(design_->rows(), [&](Index row) {
      if (!(iterate_->loss->cost(row) > 0)) return false;
      std::copy_n(&iterate_->duals[row * outputs_], outputs_, duals.begin());
      const Visit visit =
          iterate_->loss->relax(row, design_->norms()[row], &iterate_->scores[row * outputs_],
                                duals.data(), changes_.data());
      return visit.violation >= -held_beyond(violation_);
    });
    violation_ = infinity;
    visits_ += design_->rows();
  }

  void spend(double cycles) { spent_ += cycles; }

  /// Whether the gap, falling as it has since the trial was half as old, will be small in time.
  bool is_on_course(double gap) {
    const double budget = design_->plan().trial_cycles;
    if (visits_ >= most_visits_ || spent_ > budget || referee_->is_late()) return false;
    least_gap_ = std::min(least_gap_, gap);
    if (spent_ < 2 * landmark_.spent) return true;
    const Landmark earlier = std::exchange(landmark_, {spent_, least_gap_});
    const double rate = std::log(earlier.gap / least_gap_) / (spent_ - earlier.spent);
    const double way = std::log(least_gap_ / referee_->aim(dual_objective_));
    return spent_ < settings.trial_patience * budget || way < rate * (budget - spent_);
  }

  struct Landmark {
    double spent = 0;
    double gap = infinity;
  };

  Iterate* iterate_;
  const Design* design_;
  Referee* referee_;
  Index outputs_;
  Values scores_;
  Values changes_;
  Indices active_;
  Index most_visits_;
  Index visits_ = 0;
  std::uint64_t draws_ = 0;
  double violation_ = infinity;  // the largest in the last sweep
  double dual_objective_ = 0;
  double spent_ = 0;
  double least_gap_ = infinity;
  Landmark landmark_;
};

}  // namespace

bool descend_coordinates(Iterate& iterate, Referee& referee) {
  note("coordinate descent");
  return CoordinateDescent(iterate, referee).run();
}

}  // namespace pysvm::linear
