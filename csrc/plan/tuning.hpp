// The numbers that steer speed or memory, each with its reason.
//
// None can make an answer wrong: a bad value costs time. The numbers that answers rest on stand
// beside their derivations, and those that define a result, such as the folds of a calibration,
// beside its code.
// One set serves all processors, so that a model depends on the processor only through rounding.
#pragma once

#include <chrono>

#include "plan/linear_tuning.hpp"
#include "plan/locality_tuning.hpp"

namespace pysvm {

/// Sizes that suit the processor's caches.
struct Hardware {
  /// A tile of kernel values leaves most of the first-level cache to the operands.
  Index tile_bytes = 12 * kilobyte;
  /// Each panel of columns is fetched once for this many dense rows, or twice as many sparse ones.
  Index tile_rows = 48;
  /// A tile of few rows is no wider than this many panels, which already repay loading the rows.
  Index tile_panels = 16;
  /// Rows longer than two of these are taken in slices, so that a tile of them stays in cache.
  Index slice_bytes = 4 * kilobyte;
  /// Packed columns stay in the second-level cache while the rows stream past.
  Index chunk_bytes = 512 * kilobyte;
  /// Fewer columns would not repay converting the rows, and more gain nothing.
  Index least_chunk = 128;
  Index largest_chunk = 2048;
  /// An index of fewer columns has lists too short to repay finding them.
  Index least_index_chunk = 4096;
  /// One row at a time reads all the columns, so they must be at hand in the second-level cache.
  Index single_row_bytes = 768 * kilobyte;
  /// Sparse rows pick from their panel at random, so a wider one would miss that cache.
  Index widest_sparse_panel = 2048;
  /// Beyond this, each list of an index starts with a miss, so later lists are requested early.
  Index cached_index_bytes = megabyte;
  Index lists_ahead = 6;
  /// A start strides through its variables, so each is requested this early.
  Index strides_ahead = 16;
  /// Within a task, each tile's rows are requested while the last one is computed. So a task takes
  /// up to this many tiles, as long as that leaves enough tasks to share evenly.
  Index task_tiles = 8;
  Index least_tasks = 48;
  /// A task that writes rows covers at least this many panels, to repay loading the rows.
  Index task_panels = 8;
  /// A tile of sparse rows grows in steps of this many entries, so that it seldom has to.
  Index sparse_tile_step = 1024;
  /// An index gives whole rows. This many make a task.
  Index index_task_rows = 8;
  /// A task that subtracts rows takes this much of each, so that the prefetcher gets going.
  Index least_stream = 512;
  /// Outer products of rows up to this wide are taken few at a time, to stay in the first level.
  Index narrow_row = 128;
  Index narrow_outer_rows = 64;
  /// The length of sum in a symmetric product. It repays a trip through the result.
  Index product_depth = 256;
  /// A tall band of that product uses each panel more often, but wastes more below the diagonal.
  Index short_band = 12;
  Index tall_band = 96;
  Index rows_for_tall_bands = 1000;
  /// Cholesky factors this many rows one by one, and then leaves the rest in one product.
  Index cholesky_rows = 64;
};

/// Rough costs, in processor cycles. They rank the paths, and tell a team what is worth sharing.
struct Costs {
  /// For each term of a float32 dot product.
  double dense_term = 1.0 / 32;
  double sparse_term = 1.0 / 10;
  double listed_term = 1.5;
  /// What each InnerProduct costs over the plain one.
  double inner_product_factors[4] = {1, 3, 1.5, 6};
  /// Beside an index, panels are read for few rows at a time, and so from further away.
  double common_term = 2 * sparse_term;
  /// A sparse dot product, before its first term.
  double sparse_start = 0.4;
  /// Sparse panels that miss the cache are this much slower. Against dense ones they count as
  /// less, since at low densities those take too much memory.
  double wide_panel_slowdown = 3;
  double wide_panel_slowdown_against_dense = 2;
  /// The kernel function, for each float32 value.
  double function = 0.5;
  /// To read a value from a table; and to store it, gather it and go on in float64.
  double lookup = 1;
  double table_upkeep = 4;
  /// Memory delivers a value in half a cycle, but must first be claimed and written. So values
  /// that cost less than this are better computed again than cached.
  double worth_caching = 3;
  /// To copy a value from a cached row, and to subtract a multiple of one.
  double gather = 2;
  double subtraction = 0.25;
  /// Picking from a long row fetches a line of this many values for each.
  Index values_in_a_line = 8;
  /// For each value of a working set's block on text: it has its own index, of short lists.
  double text_block = 16;
  /// A pass over a row and a vector uses no value twice, so memory sets its pace.
  double dense_pass_start = 10;
  double dense_pass_term = 1.0 / 3;
  double sparse_pass_start = 15;
  double sparse_pass_term = 2;
  /// A row's outer product: for each entry, and for each pair of them.
  double dense_outer_entry = 2;
  double dense_outer_pair = 1.0 / 28;
  double sparse_outer_entry = 10;
  /// One term of a symmetric float64 product, and the n^3 of a Cholesky factor.
  double product_term = 1.0 / 12;
  double factor_term = 1.0 / 30;
  /// An SMO step: its scalar part, and its two passes for each byte of a row.
  double smo_step = 200;
  double smo_byte = 0.1;
  /// On a large linear problem, the rounds around the steps add this to each, and this for each
  /// variable and cycle of a dot product.
  double round_share = 300;
  double round_variable = 1.0 / 20;
  /// A Newton step beyond its square: for each variable, and once.
  double newton_variable = 250;
  double newton_step = 1000;
  /// An interior-point iteration for each bounded piece, and its passes in dot products.
  double interior_piece = 200;
  double interior_dots = 150;
  double interior_iterations = 25;
  /// One of its passes over a piece, without the row.
  double interior_pass = 30;
  /// A low estimate of a binary problem: once, for each row, and the share of its matrix.
  double problem_start = 2e4;
  double problem_row = 300;
  double problem_matrix_share = 0.1;
  /// For each pair of classes: a vote, and a vote with its error bound.
  double vote = 2;
  double screened_vote = 10;
  double screened_row = 100;
  /// Applying a support vector's coefficients, for each class.
  double coefficient = 1.0 / 16;
  /// Scalar sums in the widest type are this many times slower than a pass over the same row.
  double precise_term = 30;
  /// To read one number of a row that is seldom in cache.
  double scattered_read = 30;
  /// Statistics, for each dense entry or each sparse row.
  double moment_entry = 0.5;
  double moment_row = 50;
};

/// Choices about the data.
struct DataTuning {
  /// How common the columns are, and how many rows lie far out, is counted in this many rows.
  Index sampled_rows = 64;
  /// Listing the features that dense rows use must spare enough of them, for enough columns.
  double most_listed_share = 0.65;
  Index least_listed_columns = 96;
  /// Counting them tightens a bound, which matters in long sums of short rows.
  Index least_counted_rows = 4096;
  Index widest_counted = 256;
  /// Two close rows that are far from the centre are redone, at the cost of a hundred values. With
  /// more such rows, all go by differences, and sparse ones up to this width are made dense for it.
  double most_far_share = 0.03;
  Index widest_differences = 512;
  /// Panels hold the zeros too, so wide ones need at least this share of entries.
  double least_panel_density = 1.0 / 32;
  /// Panels of common columns must not outgrow the data, and must repay packing them.
  double common_columns_for_each_entry = 2;
  double least_common_saving = 0.5;
  /// Arrays indexed by column must not outgrow the data either. Beyond this, columns are
  /// renumbered.
  double columns_for_each_nonzero = 2;
  /// A problem needs the rows of at least this share of its points, and more with more features.
  double least_support_share = 0.2;
  /// With the linear kernel, it needs at most about this many for each effective dimension. That is
  /// estimated from so many pairs of rows, unless the rows are so few that a table is cheap anyway.
  double support_for_each_dimension = 20;
  Index dimension_pairs = 12;
  Index least_probed_rows = 400;
  /// Folds and settings reuse kernel values, but between them touch this many times one fit's.
  double search_reuse = 2;
  /// Rows with no zeros are known to be dense once this part of them has been seen.
  Index density_probe_divisor = 3;
  /// A small dot table is too little to share, so threads sum tables over ranges of features.
  Index most_partial_tables = 8;
  Index partial_table_depths = 4;
  /// Any other dot table is computed in strips of this many panels, down to the diagonal.
  Index table_strip_panels = 6;
  /// Statistics are summed in blocks of this many rows, which fixes their order.
  Index moment_rows = 128;
};

/// Choices in the solver.
struct Algorithm {
  /// Problems this small cost next to nothing, so they get float64 and their exact optimum. Then
  /// textbook examples come out as in the textbook, whatever path the solver took.
  Index tiny_problem = 128;
  /// That polish: its cost grows with the cube of the free variables, and a few steps each round
  /// are enough to free those that should be.
  Index most_polished = 24;
  Index polish_rounds = 4;
  Index polish_steps = 8;
  double polished_gap = 1e-10;

  /// Float32 needs error scales in a range: past this multiple of the typical one the heaviest rows
  /// keep too few digits, and their products must stay well within its exponents.
  double longest_tail = 60;
  double widest_scale = 1e6;
  double least_scaled_bounds = 1e-15;
  /// Its noise is estimated with every variable at its bound, so may be this many tolerances.
  double float32_tolerances = 30;
  double float32_share_of_scale = 0.05;

  /// Up to this size, SMO's passes over all the variables can beat choosing working sets.
  Index most_direct = 2048;
  /// Working sets read the rows of a given matrix where they are, and SMO would copy each.
  Index most_direct_if_given = 512;
  /// A block this small is computed whole even if each of its values is costly.
  Index small_block = 256;
  /// So is one whose rows are so short that asking for each costs more than all of them.
  Index most_rows_at_once = 16;
  /// Most of what shrinking leaves will move, so all its rows are worth having if this few.
  Index small_shrunk_block = 1024;
  /// A round of SMO is long enough to repay the update after it, and short enough to shrink soon.
  double steps_for_each_variable = 0.75;
  Index least_round_steps = 100;

  /// A working set is this part of the variables; less of a given matrix, since gathering a block
  /// reads most of each of its rows.
  Index working_set_divisor = 8;
  Index given_working_set_divisor = 32;
  /// Larger sets need fewer rounds, but their blocks and steps cost more.
  Index least_working_set = 128;
  Index usual_working_set = 1024;
  Index largest_working_set = 1536;
  /// With many features, points seldom get in each other's way and their rows are costly. Sets
  /// should then be small, and hold just the worst violators.
  Index wide_data_working_set = 512;
  /// Beyond this many rounds, solving a working set costs more than the rounds that it saves.
  Index working_set_rounds = 6;
  /// This share of a set stays if it is free. Without those, successive sets undo each other.
  double kept_share = 0.5;
  /// The worst violators tend to be alike, so few can move at once. Random ones, found in a few
  /// draws each, take this share of the places. That halves the rounds of a large fit.
  double random_share = 0.75;
  Index draws_for_each_place = 3;
  /// The best candidates are found through a sample that should hold this many of them. Its
  /// threshold is taken some way further down, so that enough pass.
  Index wanted_in_sample = 10;
  Index threshold_rank = 16;
  /// A part is solved only until its gap is this share of the whole gap: beyond that, the
  /// variables left out matter more. Those left out by shrinking matter much less.
  double working_set_gap_share = 0.15;
  double shrunk_gap_share = 0.03;
  /// Nor is a working set solved beyond this share of the tolerance.
  double working_set_tolerance_share = 0.5;
  /// Given rows are subtracted whole if more than this share of each is wanted.
  double whole_row_share = 0.5;

  /// A product uses each value twice among the points that are both rows and columns, if they can
  /// be this many, and this share of either. They are cut into at least so many strips, since the
  /// squares on the diagonal gain nothing, and each strip into at most so many tasks.
  Index least_mirrored = 512;
  double least_mirrored_share = 0.125;
  Index least_mirrored_strips = 12;
  Index most_mirrored_tasks = 128;

  /// Shrinking must leave at most this share. A part starts its own cache, so with rows cached it
  /// must be smaller. Tiny problems gain nothing.
  double shrunk_share = 0.6;
  double shrunk_share_if_cached = 0.15;
  Index least_to_shrink = 64;

  /// Newton steps start with this share of SMO's time. It doubles or halves by their results,
  /// within a factor of the range from equal shares.
  double newton_share = 0.25;
  double newton_share_range = 16;
  /// They may overdraw it by this factor, since a factorisation is wasted if they are cut short.
  double newton_overdraft = 4;
  /// On fewer free variables a Newton step is an SMO step. A start must repay this many steps,
  /// since gathering its block costs as much as two.
  Index least_newton_variables = 3;
  double least_newton_steps = 3;
  /// More free variables are taken in turns, which bounds the memory at 16 MB.
  Index most_newton_variables = 1024;

  /// Momentum only disturbs a quick solve. So it waits for this many sweeps, and for one that fell
  /// short by this multiple of itself, with few of its variables stopped at a bound.
  Index plain_sweeps = 6;
  double crawling_multiple = 0.5;
  double most_stopped_share = 0.25;
  /// Several variables restore each sum after it, since not every free one has room for a share.
  double least_restorers = 8;
  double restorers_for_each_clipped = 0.5;

  /// SMO gets nearly what the interior-point method would cost, and as much again if it is then
  /// within some tolerances. So easy problems are spared that method, and hard ones pay twice.
  double smo_trial_share = 0.8;
  double close_tolerances = 10;
  /// The same where a factor must be computed first. A margin that is still below the gap promises
  /// a long crawl, so then the trial is short.
  double factoring_trial_share = 0.5;
  double margin_trial_share = 0.08;
  Index least_rank = 32;
  Index first_rank = 64;
  /// What the method leaves of a margin's gap gets this many times the effort so far.
  double effort_after_interior = 0.5;
  /// Its normal equations fit in a fixed allowance up to this width.
  Index narrow_normal_equations = 1024;
  /// Far wider ones need this many rows for each column, and a problem with this share of the rows.
  Index rows_for_each_wide_equation = 2;
  double wide_equations_row_share = 0.5;
  /// It takes a few dozen iterations. More than this many mean that it has stalled.
  int most_interior_iterations = 100;
  /// Its passes are cut into chunks, enough to share among threads and each worth a task.
  Index most_interior_chunks = 64;
  Index least_interior_chunk = 1024;

  /// Variables at a bound grow with C, and free ones keep their size. Growing a free one wrongly
  /// does less harm, so a start is scaled if this share is at a bound.
  double bounded_share_to_scale = 1.0 / 3;
  /// Aiming inside the tolerance leaves room for the recheck, and more after each miss.
  double first_aim = 0.95;
  double tightening = 0.7;
  /// The same beside a margin, which may still shrink a little.
  double margin_aim = 0.9;
  /// Rechecking moves the extremes a little, so it starts with this much more than the bounds ask.
  double recheck_allowance = 1.0 / 16;
  /// Checking for a gap that rounding sustains takes a pass, so it is done once in these rounds.
  Index rounds_between_stall_checks = 8;

  /// The folds of a search part company if there are fewer other tasks for each thread.
  Index tasks_for_each_thread = 4;
};

/// How a large problem starts from a sample.
struct Sampling {
  /// A smaller problem's sample leaves too many variables in doubt.
  Index least_variables = 40'000;
  /// One point in so many is taken. More would cost more than they save.
  std::uint64_t divisor = 8;
  double most_growth = 16;
  /// The sample's noise is larger than this share of the scale, so it is solved no further, and
  /// with at most so many steps for each variable.
  double tolerance = 0.04;
  Index steps_for_each_variable = 8;
  /// Free variables move again and again whatever their start. With more of them, the sample only
  /// tells which variables can be left at zero: all but so many for each of its support vectors.
  double doubt_for_each_support = 2.5;
  double most_free_share = 0.3;
  /// Otherwise: the share in doubt, over the root of the share of the sample that is free.
  double doubt = 1.7;
  double most_doubtful_share = 0.5;
  /// Those are solved to this share of the scale, since the others will then disturb them.
  double doubtful_gap = 0.03;
};

/// Choices in prediction.
struct PredictionTuning {
  /// Fewer rows would not repay packing the support vectors again in float32.
  Index least_screened_rows = 200;
  /// The margin is 1. With a larger bound than this on most of a few probes, too many rows would be
  /// computed twice.
  double largest_screened_error = 0.7;
  Index screen_probes = 5;
  /// A tournament sums a few pairs for each class, each many times as slowly as the full product.
  Index least_tournament_classes = 128;
  double most_played_share = 0.25;
  /// Many coefficients for each support vector are read once for at least this many rows.
  Index least_class_tile_rows = 12;
  /// All the support vectors are packed at once, so panels of sparse ones must stay modest.
  double modest_panel_values = 4e6;
  double panel_values_for_each_nonzero = 4;
  /// With very many classes the normals can be larger than the support vectors that they sum.
  Index modest_normal_bytes = 32 * megabyte;
  /// The decision values of the rows that a thread has in hand.
  Index slice_bytes = megabyte;
};

/// How the bound of cache_size + twice the data + 50 MB is spent.
struct Memory {
  /// Of the 50 MB: for kernel values, so that small problems need no cache, and for the rest.
  Index kernel_allowance = 12 * megabyte;
  Index working_allowance = 24 * megabyte;
  /// Each point's norm, error scale and factors, and the caller's target and weight.
  Index point_bytes = 44;
  /// A variable of a running problem, with its parts. Small problems have more of those.
  Index variable_bytes = 256;
  /// A working set's block is this small, and does not count against the cache.
  Index working_block_bytes = 4 * megabyte;
  /// However many problems run at once, their caches keep this much for direct blocks.
  Index least_cache_bytes = 48 * megabyte;
  /// What a cache of the usual size holds beside a working set, and its longest useful row.
  Index largest_kept_block = 160 * megabyte;
  Index longest_cached_row = 200 * kilobyte;
  /// Caching packs all the columns, which for sparse rows means making them dense.
  Index largest_densified = 16 * megabyte;
  /// A part of more than this share packs its own columns, so the whole gives up its own if large.
  double large_part_share = 0.25;
  Index large_packing = 8 * megabyte;
  /// A cache starts in the allocator's warm memory, and doubles from there.
  Index first_slab = 96 * kilobyte;
  /// Shrunk parts and momentum copy the state of their variables. Small ones always may. Each
  /// larger one may take half of what is left of a budget: this many, and a share of the problem's
  /// rows.
  Index small_copy = 65'536;
  Index free_copies = 400'000;
  double copied_share = 0.1;
  /// A product takes its rows in slabs of at least this many, and in no more than so many slabs.
  Index slab_rows = 65'536;
  Index most_slabs = 16;
  /// A mirrored product has all its sums in hand at once.
  Index most_mirrored = 500'000;
  /// With two variables each, more rows leave no room for the cells of a narrow kernel.
  Index most_doubled_local_rows = 1'000'000;
  /// Partial sums that let threads share a dot table, or the normal equations.
  Index partial_table_bytes = 6 * megabyte;
  Index partial_system_bytes = 16 * megabyte;
  /// With many classes this small, nearly every row is a support vector. Writing coefficients
  /// straight into the model then takes less than listing them first.
  Index many_classes = 100;
  Index small_class = 32;
};

/// How a fit winds up after max_time.
struct Stopping {
  /// The round in hand, and the recheck, get this long. Then they are cut off.
  std::chrono::milliseconds grace{60};
  /// A fit whose set-up has used up all its time still gets this long, for a first round.
  std::chrono::milliseconds first_round{20};
  /// A model with room for more coefficients gets no grace, since it needs that time for winding
  /// up.
  Index most_graced_coefficients = 250'000;
  /// A problem of more rows than this takes too long even to pose, so it is not begun late.
  Index most_late_rows = 1'000'000;
  /// A dot table is of no use until it is whole, so it gets just a part of the time.
  int table_time_divisor = 2;
  /// The bias of a solver that was cut off comes from a sample of about this cost.
  double salvage_cycles = 3e7;
  Index largest_salvage_sample = 256;
  /// Short steps and rows between looks at the clock.
  Index steps_between_check_ins = 64;
  Index rows_between_check_ins = 256;
  Index newton_steps_between_check_ins = 8;
};

struct Tuning {
  Hardware hardware;
  Costs costs;
  DataTuning data;
  Algorithm algorithm;
  Sampling sampling;
  LocalityTuning locality;
  LinearTuning linear;
  PredictionTuning prediction;
  Memory memory;
  Stopping stopping;
};

inline constexpr Tuning tuning;

}  // namespace pysvm
