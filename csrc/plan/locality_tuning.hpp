// The part of Tuning that steers fits and predictions with a narrow kernel.
#pragma once

#include "base/types.hpp"

namespace pysvm {

struct LocalityTuning {
  /// Fewer rows make too few leaves. Boxes in more dimensions tell too little apart for their cost.
  Index least_rows = 4096;
  Index most_columns = 256;
  /// In prediction, each leaf that a row meets adds to the sums of all the pairs.
  Index most_classes = 16;
  /// Short leaves and the walk through the tree make each value that is left dearer.
  double most_share_in_reach = 0.35;
  /// That share is measured first on a few rows, and then on a tree of many, with its leaves
  /// thinned.
  Index glanced_rows = 12;
  Index probed_rows = 4096;
  Index probes = 48;
  Index least_probed_leaf = 8;

  /// A leaf of columns must repay loading a row. It is cut further while a side of it is longer
  /// than this share of the kernel's reach.
  Index largest_leaf = 512;
  Index small_leaf = 128;
  double longest_side = 0.7;
  /// Training rows are tested a cell at a time. Cells grow if their boxes would take more than
  /// this.
  Index cell_size = 64;
  Index box_bytes = 8 * megabyte;
  /// A cut is chosen from this many rows. They lie far apart, so each is requested early.
  Index rows_for_a_cut = 48;
  Index rows_ahead = 3;
  /// A product on fewer rows would not repay a tree. It packs this much at a time, and its tasks
  /// have enough rows to fill tiles for many leaves.
  Index least_product_rows = 400;
  Index chunk_bytes = 8 * megabyte;
  Index column_bytes = 40;  ///< What a packed column takes beside its features.
  Index task_rows = 2048;
  Index least_tasks = 16;

  /// A sum's rounding error comes from about this many terms.
  double noisy_terms = 2000;

  /// A smaller block is better off with working sets of the worst violators. So is one with few
  /// free variables, since its sum then barely answers to the bias.
  struct Threshold {
    Index variables;
    Index free;
  };
  Threshold to_start{8192, 200};
  /// Stopping means restoring the sums, which opens the gap.
  Threshold to_go_on{2500, 100};
  /// Each sweep computes a set's block afresh. So a set is small where points act alone, and grows
  /// with the number that each acts on. That is estimated from so many rows.
  double lone_set = 300;
  Index largest_set = 1280;
  Index crowding_rows = 32;
  /// Cuts move by up to this share, so that neighbours whom one sweep parts meet in the next.
  double jitter = 0.4;
  /// Sets are solved side by side if no kernel value between them is larger.
  double weak_value = 1e-3;
  /// A sweep takes in the variables whose score is within this share of the gap from the bias.
  double near_share = 0.05;
  /// Steps in a set are cheap beside the product that follows. So it is solved to this share of its
  /// own gap, within so many rounds, but not beyond this share of the tolerance.
  double set_gap_share = 0.005;
  Index set_rounds = 24;
  double set_tolerance_share = 0.4;
  /// The penalty on the sums, over the inverse of their response to the bias.
  double stiffness = 2;
  /// A slack can move far enough to shift the bias by so many gaps. More would cost it digits.
  double slack_gaps = 100;
  /// Working sets finish a descent that has restored its sums this often, or swept this long.
  Index most_restorations = 4;
  std::uint64_t most_sweeps = 300;
};

}  // namespace pysvm
