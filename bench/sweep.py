"""Time every feature beside the faster peer, on inputs that nothing was tuned on.

Ends with the worst ratios. A peer is cut off once it has taken `--cut` times as long as pysvm.
"""

import argparse
import re
import statistics
from functools import partial

from cells import all_cells
from isolation import measure
from libraries import OURS, PEERS, module
from timing import duration

#: A peer's first run includes its start-up, so it is never cut off sooner than this.
LEAST_SECONDS = 1.0


def compare(cell, cut):
    """The ratio, and a line that describes it."""
    ours = measure(partial(cell.prepare, module(OURS)))
    limit, peers = max(LEAST_SECONDS, cut * min(ours.seconds, 3600)), {}
    for peer in PEERS:
        peers[peer] = measure(partial(cell.prepare, module(peer)), limit)
        limit = min(limit, max(LEAST_SECONDS, peers[peer].seconds))
    peer, best = min(peers.items(), key=lambda item: (item[1].seconds, not item[1].finished))
    ratio = best.seconds / ours.seconds
    notes = [ours.note, "mostly shared Python code" * cell.shared]
    if ours.megabytes > 50 and ours.megabytes > cell.bound():
        notes.append(f"OVER THE MEMORY BOUND: {ours.megabytes:.0f} MB")
    figures = f"{duration(ours.seconds):>9} {duration(best.seconds):>9} {cell.peer or peer:13}"
    return (
        ratio,
        f"{' >'[not best.finished]}{ratio:6.1f}x {cell.name:58} {figures}{' '.join(notes)}",
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--growth", type=float, default=1, help="multiplies the generated rows")
    parser.add_argument("--cut", type=float, default=10)
    parser.add_argument("-k", default="", help="only cells whose names match this expression")
    options = parser.parse_args()

    results = []
    for cell in all_cells(options.seed, options.growth):
        if re.search(options.k, cell.name):
            results.append(compare(cell, options.cut))
            print(results[-1][1].rstrip(), flush=True)
    ratios = [ratio for ratio, _ in results]
    print(
        f"\n{len(ratios)} cells: median {statistics.median(ratios):.1f}x, "
        f"{sum(r < 2 for r in ratios)} below 2x, {sum(r < 1 for r in ratios)} below 1x. The worst:"
    )
    for _, line in sorted(results)[:15]:
        print(line.rstrip())


if __name__ == "__main__":
    main()
