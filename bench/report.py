"""The benchmark's results as Markdown tables and as a chart."""

import statistics
from dataclasses import dataclass

from libraries import OURS, available, peers
from timing import duration

#: In a mean, no ratio counts for more than this.
MOST_COUNTED = 30


@dataclass
class Result:
    operation: str
    name: str
    library: str
    seconds: float
    gap: float | None = None
    score: float | None = None

    def __str__(self):
        quality = [f"gap {self.gap:.1e}"] if self.gap is not None else []
        quality += [f"score {self.score:.4f}"] if self.score is not None else []
        return ", ".join([duration(self.seconds), *quality])


def markdown(header, rows):
    cells = [[str(cell) for cell in row] for row in (header, ["---"] * len(header), *rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join(f"| {' | '.join(map(str.ljust, row, widths, strict=True))} |" for row in cells)


def _by_name(results, operation):
    """For each workload that pysvm and a peer have both run: each library's best result."""
    table = {}
    for result in results:
        if result.operation == operation:
            row = table.setdefault(result.name, {})
            row[result.library] = min(
                row.get(result.library, result), result, key=lambda r: r.seconds
            )
    return {name: row for name, row in table.items() if OURS in row and len(row) > 1}


def _speed_up(row):
    return min(r.seconds for library, r in row.items() if library != OURS) / row[OURS].seconds


def tables(results):
    parts = ["\nSpeed-ups are over the faster peer. KKT gaps are recomputed in float64."]
    operations = {result.operation for result in results}
    for operation in sorted(
        operations, key=lambda name: (not name.startswith("fit"), name.lower())
    ):
        table = _by_name(results, operation)
        rows = [
            [name, f"{_speed_up(row):.1f}x", *(row.get(library, "-") for library in available())]
            for name, row in table.items()
        ]
        if len(rows) > 1:
            mean = statistics.geometric_mean(
                min(MOST_COUNTED, _speed_up(row)) for row in table.values()
            )
            rows.append(
                [f"geometric mean, cap {MOST_COUNTED}x", f"{mean:.1f}x", *[""] * len(available())]
            )
        parts.append(markdown([operation, "speed-up", *available()], rows))
    return "\n\n".join(parts)


def draw_chart(results, path):
    from matplotlib.figure import Figure  # noqa: PLC0415 - only for --chart

    figure = Figure(figsize=(9, 4.6), layout="constrained", facecolor="white")
    for ax, operation in zip(
        figure.subplots(1, 2, sharey=True, sharex=True), ["fit", "predict"], strict=True
    ):
        ratios = {name: _speed_up(row) for name, row in _by_name(results, operation).items()}
        bars = ax.barh(list(ratios), [r - 1 for r in ratios.values()], left=1, color="#2f6fb0")
        ax.bar_label(
            bars, [f"{r:.{int(r < 9.95)}f}x" for r in ratios.values()], padding=3, fontsize=9
        )
        ax.set(xscale="log", xlim=(1, 1000), title=operation)
        ax.set_xticks([1, 10, 100, 1000], ["1x", "10x", "100x", "1000x"])
        ax.spines[["top", "right"]].set_visible(False)
    ax.invert_yaxis()
    both = "the faster of scikit-learn and scikit-learn-intelex"
    rival = both if "intelex" in peers() else "scikit-learn alone"
    figure.suptitle(f"pysvm's speed-up over {rival}")
    figure.savefig(path, dpi=100)
