"""Time every feature beside the faster peer, on inputs that nothing was tuned on.

Ends with the worst ratios. A peer is cut off once it has taken `--cut` times as long as pysvm.
Run it with tests/ on PYTHONPATH, for the KKT check.
"""

import argparse
import math
import re
import shutil
import statistics
import subprocess
import sys
from functools import partial

from cells import all_cells
from isolation import Measurement, measure, memory_bound
from libraries import OURS, missing_peer, module, peers
from reference import largest_gap
from timing import best_time, duration

#: A peer's first run includes its start-up, so it is never cut off sooner than this.
LEAST_SECONDS = 1.0


def time_cell(cell, svm, options, limit):
    # A whole command takes a second, and varies by a tenth, so it needs longer to show its best.
    patience = 4 if cell.is_command and svm else 0.4
    return measure(partial(cell.prepare, svm, options.growth), limit, patience)


def gave_up(cell, peer, options):
    """Whether a peer's fit ends with a KKT gap as wide as the margin, which is no model at all."""

    def prepare():
        fit = cell.prepare(module(peer), options.growth)
        return lambda: largest_gap(fit(), *fit.args[:2])

    if not cell.name.startswith("fit") or cell.shared or "weights" in cell.name:
        return False
    return measure(prepare, patience=0, describe=lambda gap: str(gap >= 1)).note == "True"


def faster_peer(cell, options, ours):
    """Its name and its measurement. A peer far slower than an earlier one is cut off sooner."""
    results, limit = {}, cut_off(options, ours)
    for peer in options.peers:
        theirs = time_cell(cell, module(peer), options, limit)
        if theirs.seconds < 2 * ours.seconds and gave_up(cell, peer, options):
            print(f"{'':8} {cell.name}: {peer} gave up after {duration(theirs.seconds)}")
            theirs = Measurement(math.inf)
        results[peer] = theirs
        limit = min(limit, max(LEAST_SECONDS, 1.5 * theirs.seconds))
    return min(results.items(), key=lambda item: (item[1].seconds, not item[1].finished))


def cut_off(options, ours):
    return max(LEAST_SECONDS, options.cut * ours.seconds)


def sklearn_start_up():
    # It leaves at once, so as not to count the work of Python's exit.
    command = [sys.executable, "-c", "import os, sklearn; os._exit(0)"]
    return best_time(partial(subprocess.run, command, check=True), 3)[1]


def share_of_memory_bound(cell, ours):
    if cell.cache_size is None:
        return 0
    return ours.megabytes / memory_bound(ours.input_megabytes, cell.cache_size)


def compare(cell, options):
    """The ratio, whether the cell meets its targets, and a line that describes it."""
    ours = time_cell(cell, module(OURS), options, options.limit)
    if not ours.finished or ours.seconds == math.inf:
        return 0, False, f"{'':8} {cell.name:58} FAILED: {ours.note or 'too slow'}"
    peer, best = faster_peer(cell, options, ours)
    if best.seconds == math.inf:
        return 0, False, f"{'':8} {cell.name:58} NO PEER FINISHED: {best.note}"
    ratio, share = best.seconds / ours.seconds, share_of_memory_bound(cell, ours)

    line = f"{' >'[not best.finished]}{ratio:6.1f}x {cell.name:58} "
    line += f"{duration(ours.seconds):>9} {duration(best.seconds):>9} {peer:13}{ours.note}"
    if cell.shared:
        line += " mostly shared Python code"
    judged = ratio
    if cell.is_command and not cell.shared:  # start-up has a budget of its own
        start_up = sklearn_start_up()
        judged = (best.seconds - start_up) / (ours.seconds - start_up)
        line += f" {judged:.1f}x without scikit-learn's import"
    if cell.is_command and shutil.which("svm-train"):
        tool = time_cell(cell, None, options, cut_off(options, ours))
        line += f" (LIBSVM's own tool: {'over ' * (not tool.finished)}{duration(tool.seconds)})"
    if share > 0.5:
        line += f" {ours.megabytes:.0f} MB, {share:.0%} of the bound"
    return ratio, share <= 1 and judged >= (1 if cell.shared else 2), line.rstrip()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--growth", type=float, default=1, help="multiplies the rows of each call")
    parser.add_argument("--cut", type=float, default=10)
    parser.add_argument("--limit", type=float, default=1800, help="pysvm's seconds for one cell")
    parser.add_argument("--peers", nargs="+", choices=peers(), default=peers())
    parser.add_argument("-k", default="", help="only cells whose names match this expression")
    options = parser.parse_args()
    print(missing_peer(), flush=True)

    results = []
    for cell in all_cells(options.seed, with_real_data=options.growth == 1):
        if re.search(options.k, cell.name):
            results.append(compare(cell, options))
            print(results[-1][2], flush=True)
    median = statistics.median(ratio for ratio, _, _ in results)
    print(f"\n{len(results)} cells: median {median:.1f}x. The worst:")
    print(*(line for _, _, line in sorted(results)[:15]), sep="\n")
    missed = [line for _, is_met, line in results if not is_met]
    print(
        f"\n{len(missed)} miss 2x, or 1x if they are shared, or the memory bound.",
        *missed,
        missing_peer(),
        sep="\n",
    )


if __name__ == "__main__":
    main()
