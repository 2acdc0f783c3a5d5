// Sweeps over sets of neighbours, for a narrow kernel.
//
// Variables that get in each other's way move together, and only the residuals near them change.
// Sets that are far apart are solved side by side. The problem fixes which, and never the threads.
#pragma once

#include <optional>

#include "kernel/block.hpp"
#include "solver/loose_sums.hpp"
#include "solver/options.hpp"

namespace pysvm {

template <class T>
class Sweeps {
 public:
  /// Brings the gap of one set below a tolerance, or tries for a while. Several run at once.
  using SetSolver = std::function<void(Variables&, Block<T>&, double, const Options&, Effort&)>;

  /// Borrows the options and the effort.
  Sweeps(const Options& options, Effort& effort, SetSolver solve_set)
      : options_(&options), effort_(&effort), solve_set_(std::move(solve_set)) {}

  bool suit(const Variables& variables, const Block<T>& block) const;
  /// Visits once each variable that could move. It leaves the sums loose.
  void sweep(Variables& variables, const Block<T>& block, double gap, double tolerance);

  bool sums_are_loose() const { return sums_.has_value(); }
  /// Leaves the residuals alone. A part of the problem may lack the room to do it all.
  Move restore_sums(Variables& variables, bool is_whole);
  Index restorations() const { return restorations_; }

 private:
  using Round = Vec<Indices>;

  /// What the rounds of one sweep share.
  struct Pass {
    Variables& variables;
    const Block<T>& block;
    LooseSums& sums;
    double gap;
    double tolerance;
  };

  void solve_batch(const Pass& pass, std::span<const Round> rounds);
  Move solve_round(const Pass& pass, const Round& sets);

  const Options* options_;
  Effort* effort_;
  SetSolver solve_set_;
  std::optional<LooseSums> sums_;
  std::uint64_t sweeps_ = 0;
  Index restorations_ = 0;
};

}  // namespace pysvm
