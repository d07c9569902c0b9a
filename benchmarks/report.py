"""Rows as Markdown tables and as a plot."""

import platform
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from benchmarks.measure import Row

HEADER = ("Work", "dss", "Beside", "Its time", "Ratio", "Target", "Peak MB")
START, END = "<!-- benchmarks: start -->", "<!-- benchmarks: end -->"
COLOURS = {"target met": "#2a7ab0", "target missed": "#d9622b", "no target": "#a9b0b6"}


def table(rows: Sequence[Row]) -> str:
    lines = [HEADER, *map(_cells, rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines)


def _cells(row: Row) -> Sequence[str]:
    if row.skipped:
        return (row.work, "skipped", row.skipped, "", "", "", "")
    wanted = [_figure(row.target)] if row.target else []
    wanted += [f"{row.peak_limit_mb:.0f} MB"] if row.peak_limit_mb else []
    target = f"{', '.join(wanted)}: {'met' if row.met else '**missed**'}" if wanted else ""
    peak = f"{row.peak_mb:.0f}" if row.peak_mb else ""
    return (row.work, _time(row.ours), row.peer_name, _time(row.peer), _figure(row.ratio), target, peak)


def _figure(number: float) -> str:
    return f"{float(f'{number:.3g}'):,g}"


def _time(seconds: float) -> str:
    scale, unit = (1, "s") if seconds >= 1 else (1e3, "ms") if seconds >= 1e-3 else (1e6, "µs")
    return f"{_figure(seconds * scale)} {unit}"


def write_page(page: Path, sections: Mapping[str, Sequence[Row]]) -> None:
    """Replace what stands between the page's markers."""
    before, _, after = re.split(f"{START}|{END}", page.read_text(encoding="utf-8"))
    tables = [f"### {title}\n\n{table(rows)}" for title, rows in sections.items()]
    body = "\n\n".join([START, f"Measured on {_processor()}, with Python {platform.python_version()}.", *tables, END])
    page.write_text(before + body + after, encoding="utf-8")


def _processor() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    name = re.search(r"model name\s*: (.+)", cpuinfo.read_text()) if cpuinfo.exists() else None
    return name[1].strip() if name else platform.machine()


def plot(rows: Sequence[Row], path: Path) -> None:
    """The rows that have a target; all rows if none has."""
    rows = [row for row in rows if not row.skipped]
    rows = [row for row in rows if row.target] or rows
    figure = Figure(figsize=(11, 1.3 + 0.26 * len(rows)), layout="constrained")
    axes = figure.add_subplot(xscale="log", xlabel="The other's time over ours: further right is faster")
    for place, row in enumerate(rows):
        verdict = ("target met" if row.met else "target missed") if row.target else "no target"
        axes.barh(place, row.ratio - 1, left=1, height=0.6, color=COLOURS[verdict])
        axes.annotate(f"  {_figure(row.ratio)}", (max(row.ratio, row.target or 1, 1), place), va="center", size=8)
        if row.target:
            axes.plot(row.target, place, "k|", markersize=13, markeredgewidth=2)
    axes.set_yticks(range(len(rows)), [f"{row.work}  /  {row.peer_name}" for row in rows], size=8)
    axes.set_ylim(len(rows), -1)
    axes.set_xlim(axes.get_xlim()[0] / 1.5, axes.get_xlim()[1] * 3)
    axes.xaxis.set_major_formatter("{x:,g}")
    axes.axvline(1, color="grey", linewidth=0.8)
    axes.spines[["top", "right"]].set_visible(False)
    keys = [Patch(color=colour, label=label) for label, colour in COLOURS.items() if label != "no target"]
    keys.append(Line2D([], [], color="k", marker="|", markeredgewidth=2, linestyle="", label="target"))
    figure.legend(handles=keys, loc="outside upper right", ncols=3, frameon=False)
    figure.savefig(path, dpi=110)
