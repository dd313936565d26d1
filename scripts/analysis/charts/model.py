"""What a chart holds, with nothing of how it is drawn."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from ..rows import Estimate
from .styles import styles_for

MOST_SERIES = 6  # that a reader can tell apart in one panel


class Point(NamedTuple):
    at: float | str  # a position on the x axis, or the name of a row
    estimate: Estimate
    mark: str = ""  # follows the figure in a heat map's cell


@dataclass
class Series:
    name: str  # the implementation, which fixes colour and marker; in a heat map, the row
    points: list[Point]


@dataclass
class Panel:
    title: str
    series: list[Series]
    references: tuple[float, ...] = ()  # values to mark with a dashed line
    machine: str = ""
    # Of a dot chart, in order; by default as the series have them.
    rows: list[str] = field(default_factory=list)
    part: str = ""  # tells apart the panels that share a title, and with it a scale


@dataclass(frozen=True)
class Axis:
    label: str
    scale: Literal["linear", "log", "sizes", "counts", "ratio"] = "linear"


@dataclass
class Chart:
    """`lines` and `scatter` draw `values` upwards against `across`, and `band` also shades from their
    low ends to their high. `dots` draws them rightwards with a row for each name, and `heat` prints them in
    cells."""

    name: str  # of its files
    form: Literal["lines", "scatter", "band", "dots", "heat"]
    title: str
    caption: str
    values: Axis
    across: Axis = Axis("")
    panels: list[Panel] = field(default_factory=list)
    subtitle: str = ""
    unstable: frozenset[str] = frozenset()  # the series that the legend marks so
    unsorted: frozenset[str] = frozenset()  # likewise


def overlaid(chart: Chart, panel: Panel) -> int:
    """How many series the reader must tell apart by colour and marker."""
    if chart.form == "dots":
        return max(Counter(point.at for one in panel.series for point in one.points).values(), default=0)
    return 0 if chart.form == "heat" else len(panel.series)


def split_crowded(chart: Chart) -> list[Panel]:
    """Its panels without the empty ones, and with too many series spread over several."""
    panels = []
    for panel in (panel for panel in chart.panels if panel.series):
        if overlaid(chart, panel) <= MOST_SERIES:
            panels.append(panel)
            continue
        order = list(styles_for(one.name for one in panel.series))
        series = sorted(panel.series, key=lambda one: order.index(one.name))
        count = math.ceil(len(series) / MOST_SERIES)
        for index in range(count):
            share = series[index * len(series) // count : (index + 1) * len(series) // count]
            panels.append(replace(panel, series=share, part=f"{panel.part} {index + 1} of {count}".lstrip()))
    return panels


def series_of(points: Iterable[tuple[str, Point]]) -> list[Series]:
    """Gathers (name, point) pairs into a series for each name."""
    found: dict[str, Series] = {}
    for name, point in points:
        found.setdefault(name, Series(name, [])).points.append(point)
    return list(found.values())
