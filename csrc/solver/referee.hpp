// Decides, after each descent, whether the problem is solved, or else what to aim for next.
//
// A miss first tightens the aim: each repeat moves beta less, and so brings in less error. Then it
// turns from float32 to float64. For nu-SVC the tolerance is a share of the margin, which is known
// only once the gap is well below it, so there all of this repeats in stages.
#pragma once

#include <optional>

#include "solver/noise.hpp"
#include "solver/options.hpp"

namespace pysvm {

class Referee {
 public:
  /// Borrows its arguments, and sets the limit of `effort`.
  Referee(const Problem& problem, const Options& options, const SolverPlan& plan,
          const Noise& noise, Effort& effort);

  /// For the next descent.
  Precision precision() const { return precision_; }
  double aim() const { return aim_; }
  /// Whether the last stage ended with a margin that was smaller than its gap.
  bool seeks_margin() const { return seeks_margin_; }
  /// A residual's error that need not be rechecked.
  double negligible() const;

  /// The next descent starts at the optimum, but for rounding. That takes float64 to keep, and
  /// leaves little hope for a margin that it does not show.
  void expect_exact_start();

  /// Whether the gap seems small enough, but its worst case is not.
  bool is_in_doubt(const Variables& variables) const;

  /// How the solve ends, or nothing if it must go on. `status` is that of the descent.
  std::optional<Status> judge(const Variables& variables, Status status);

 private:
  double safe_gap(double noise) const;
  bool seems_solved(const Variables& variables, double noise) const;
  void start_stage(double tolerance);
  std::optional<Status> judge_attempt(const Variables& variables, Status status);
  std::optional<Status> judge_margin(const Variables& variables, Status status);

  const Problem* problem_;
  const Options* options_;
  const SolverPlan* plan_;
  const Noise* noise_;
  Effort* effort_;
  ErrorProfile errors_;
  Precision precision_ = Precision::float32;
  double tolerance_ = 0;
  double aim_ = 0;
  int attempts_ = 0;
  bool seeks_margin_ = false;
  bool is_rationed_ = false;
  double withheld_effort_ = 0;  // until a margin shows
};

}  // namespace pysvm
