// The part of Tuning that steers the solvers of csrc/linear.
#pragma once

#include "base/types.hpp"

namespace pysvm {

struct LinearTuning {
  // Costs, in cycles, beyond those of the kernel solver.
  /// A pass of the loss over one score.
  double loss_pass = 4;
  /// A step of coordinate descent beyond its two passes over the row, which comes in random order.
  double coordinate_step = 100;
  /// One pair of entries in a sparse row's outer product.
  double sparse_outer_pair = 1.5;

  /// Rows go to the vector loops in blocks of this many.
  Index block_rows = 128;
  Index blocks_between_check_ins = 16;
  /// Column-major rows are copied this many at a time, which fills a few lines of each column.
  Index transposed_rows = 32;
  /// This many coefficients are put in another order sooner than scikit-learn checks one row.
  Index few_coefficients = 20'000;
  /// Sums over the rows have up to this many parts. Each must repay clearing it and adding it up,
  /// and together they keep to an allowance.
  Index most_parts = 16;
  double least_part_cycles = 1e5;
  double part_cycles_for_each_value = 8;
  Index parts_bytes = 8 * megabyte;
  /// With fewer entries than this for each column, the unused columns are left out.
  double entries_for_each_column = 2;
  /// Of the 100 MB beyond the size of the data, the problems that run at once share this much.
  Index allowance = 80 * megabyte;
  /// What a running problem holds for each score, and how many vectors of coefficients.
  Index score_bytes = 48;
  Index vectors = 10;
  /// A Hessian and its factor may take what the parts and the rest leave of that, and the size of
  /// the data. Beyond this order a factor takes too long.
  Index hessian_allowance = 64 * megabyte;
  Index largest_hessian = 5000;

  /// Newton's method costs about this many steps, and this many whole Hessians.
  double newton_steps = 10;
  double newton_hessians = 2;
  /// A kink, which leaves fewer rows curved, takes this many times the steps.
  double kink_steps = 4;
  /// Without a Hessian, it costs about this many passes over the data.
  double conjugate_passes = 8000;
  /// Coordinate descent gets this share of that cost first, unless that is less than a few sweeps.
  /// It gets this share of max_iter at most.
  double trial_share = 0.25;
  double least_trial_sweeps = 6;
  double sweep_share = 0.75;
  /// Once it has used this share of its trial, it gives way if it is not on course to finish.
  double trial_patience = 0.25;
  /// It aims just inside the tolerance. A sweep leaves less than the gap that it met, so the gap is
  /// measured once that is this many times the aim. A false hope lowers the factor.
  double sweep_aim = 0.97;
  double first_trust = 3.4;
  double lost_trust = 0.7;
  /// It drops a row that is held more firmly than this share of the last sweep's worst violation.
  /// All rows are looked at again after the work of so many sweeps, and less often later on.
  double shrinking_share = 0.3;
  Index sweeps_between_wakes = 8;
  /// It asks for a row's memory this many steps early.
  Index rows_ahead = 3;
  /// A heavy column counts for this share of the rest of a row. Less would slow its coefficient
  /// down, and more the others. Each costs a little at every step, so they are few.
  double heavy_column_share = 0.07;
  Index most_heavy_columns = 48;
  Index columns_for_each_heavy = 8;
  Index weighed_rows = 256;
  /// After a few sweeps, it focuses on the rows that gained this many times the mean, and on the
  /// best of those in turn, to this depth.
  Index plain_sweeps = 3;
  double focus_gain = 2;
  int focus_depth = 3;
  /// On a problem that proves hard it extrapolates, every few sweeps, if those cost this much for
  /// each coefficient and dual.
  Index sweeps_before_tangents = 10;
  double tangent_sweeps = 1.5;
  double tangent_cycles = 10;

  /// A Hessian is built afresh once this many times its rows have entered or left.
  Index turnovers = 4;
  /// Conjugate gradients stop at this share of the residual, or after so many iterations. They are
  /// not tried if a factor costs less than the last number.
  double forcing = 0.1;
  Index most_conjugate_steps = 500;
  double least_conjugate_steps = 30;
  /// Their preconditioner has this share of the Hessian's diagonal (Hsia, Chiang and Lin 2018). All
  /// of it would spread out the many eigenvalues that wide data leaves at 1.
  double diagonal_share = 0.01;

  /// A line search ends at this share of the first slope, and within this share of the length.
  double flat_slope = 0.01;
  double length_accuracy = 0.05;
  int most_line_points = 60;
  /// A stage of smoothing ends when a step of at least this length promises less than this share of
  /// the loss's gap. If it took few steps, the next is this much narrower.
  double trusted_length = 0.5;
  double stage_share = 0.2;
  Index easy_stage_steps = 5;
  double narrowing = 3;
  /// A softened square is far from the true one, so its gap counts only up to this share of the
  /// penalty.
  double stage_penalty_share = 0.01;
  /// A promise below this share is rounding error, and so is the length of its step.
  double spent_stage = 1e-9;
  /// After this many short steps in a row the smoothing is this much wider, but not for ever.
  double short_length = 0.15;
  Index most_short_steps = 3;
  double widening = 8;
  Index most_widenings = 24;
  /// The width stays if the last stage left only this share of the gap, since narrowing costs
  /// digits.
  double quick_stage = 0.1;
  /// The duals are scores over the width, so that stays this many times the scores' error.
  double least_width = 100;

  /// A working set adds columns whose pull is beyond this share of the penalty's: up to a share of
  /// those in use, or at least so many.
  double near_threshold = 0.9;
  double new_column_share = 1;
  Index least_columns = 100;
  /// Its model is solved to this share of its violation, in at most so many sweeps.
  double lasso_forcing = 0.1;
  Index most_lasso_sweeps = 1000;
  /// While that costs less than a few passes, it goes on to this share, or to this share of tol.
  double cheap_lasso_passes = 4;
  double cheap_lasso_forcing = 1e-3;
  double enough_violation = 0.25;
  /// It extrapolates after this many sweeps.
  Index lasso_tangent_sweeps = 2;
  /// With this many columns in use for each curved row, the loss is too stiff for the model.
  double degenerate_support = 1.5;
  /// It takes up to this many Newton steps on its support. Their matrix may be singular, so it gets
  /// a ridge this many times the usual one.
  Index most_support_steps = 10;
  double support_ridge = 100;
  /// A whole step is taken if it keeps this share of its promise, but for rounding error.
  double least_kept_promise = 0.01;
  double value_noise = 1e-13;

  /// Newton's method reaches the exact optimum of a small problem for next to nothing.
  double small_problem_cycles = 3e5;
  double small_problem_gap = 1e-10;
  /// A fold of a calibration is solved to this gap, which is small beside its sampling noise.
  double fold_gap = 0.01;
  /// Aiming for a margin that is wider by this share of the tolerance costs twice that in gap. In
  /// return, the last small violations cost nothing, however large C is.
  double cushion_share = 1.0 / 8;
  double largest_cushion = 1e-3;
  /// A few wild targets could make the objective so large that any model is within the tolerance.
  /// So the aim is for an objective of at most this many median deviations, in a sample of them.
  double median_deviations = 10;
  Index sampled_targets = 256;
};

}  // namespace pysvm
