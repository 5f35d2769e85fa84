"""Small charts as SVG images. Lines differ by dash and marker, so colour is never needed."""

import base64
import io
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import cycle
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from scoring.arrays import Floats

_STYLE: Any = {
    # The browser draws the text, in its own fonts, and users' dollar signs are no mathematics.
    "svg.fonttype": "none",
    "text.parse_math": False,
    "svg.hashsalt": "porchlight",
    "font.size": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#6b6b6b",
    "legend.frameon": False,
}
_INK, _GREY = "#14527a", "#555555"
_LINES: list[dict[str, Any]] = [
    {"color": _INK, "marker": "o", "linewidth": 2},
    {"color": "#a34a00", "marker": "s", "linestyle": "--", "markerfacecolor": "white"},
    {"color": _GREY, "linestyle": ":"},
]
_MOST_MARKERS = 30

Points = tuple[Sequence[Any], Sequence[float | None]]


@dataclass
class Chart:
    """`uri` is an image's source, so each page stays one file."""

    uri: str = ""


@dataclass(frozen=True)
class Plot:
    """A chart, with its numbers for those who cannot see it."""

    chart: Chart
    headings: list[str]
    rows: list[tuple[object, ...]]


def line_chart(
    lines: Mapping[str, Points], *, x: str, y: str, shares: str = "", labels: Sequence[str] = ()
) -> Chart:
    """`shares` names the axes to show as percentages, and `labels` the points along x."""
    with _drawing(x, y, shares) as (chart, axes):
        for (name, (xs, ys)), style in zip(lines.items(), cycle(_LINES)):
            marks = {"markersize": 4.5 if len(xs) <= _MOST_MARKERS else 0}
            axes.plot(xs, np.array(ys, dtype=float), label=name, **style | marks)
        axes.set_ylim(bottom=0)
        axes.grid(axis="y", color="#e6e6e6")
        if labels:
            shown = np.unique(np.linspace(0, len(labels) - 1, 3).round().astype(int))
            axes.set_xticks(shown, [labels[each] for each in shown])
        axes.legend(loc="lower left", bbox_to_anchor=(-0.18, 1), ncols=2, columnspacing=1)
    return chart


def density_chart(
    counts: Floats, edges: Floats, *, x: str, y: str, cross: tuple[float, float]
) -> Chart:
    """Counts on a square grid of two scores, cut into quadrants. NaN cells stay blank."""
    most = float(np.nanmax(counts))
    with _drawing(x, y, "xy") as (chart, axes):
        shades = axes.pcolormesh(edges, edges, counts.T, cmap="Blues", vmin=-0.2 * most)
        bar = axes.figure.colorbar(shades, ax=axes, boundaries=_steps(most))
        bar.ax.set_title("Count", fontsize=10)
        axes.axvline(cross[0], color=_GREY, linestyle="--", linewidth=1)
        axes.axhline(cross[1], color=_GREY, linestyle="--", linewidth=1)
    return chart


def _steps(largest: float) -> Floats:
    return np.asarray(MaxNLocator(5, integer=True).tick_values(0, largest))


@contextmanager
def _drawing(x: str, y: str, shares: str) -> Iterator[tuple[Chart, Axes]]:
    # Drawn at about a phone's width, so that its text stays legible there.
    with matplotlib.rc_context(_STYLE):
        figure = Figure(figsize=(4.3, 3.2))
        axes = figure.add_axes((0.17, 0.16, 0.73, 0.68), xlabel=x, ylabel=y)
        for name, axis in {"x": axes.xaxis, "y": axes.yaxis}.items():
            axis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
            if name in shares:
                axis.set_major_formatter(PercentFormatter(1, decimals=0))
        chart = Chart()
        yield chart, axes
        figure.savefig(
            image := io.BytesIO(), format="svg", metadata={"Date": None, "Creator": None}
        )
        chart.uri = f"data:image/svg+xml;base64,{base64.b64encode(image.getvalue()).decode()}"
