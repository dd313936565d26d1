"""What a chart holds, with nothing of how it is drawn."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ..rows import Estimate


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
    rows: list[str] = field(
        default_factory=list
    )  # of a dot chart, in order; by default as the series have them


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


def series_of(points: Iterable[tuple[str, Point]]) -> list[Series]:
    """Gathers (name, point) pairs into a series for each name."""
    found: dict[str, Series] = {}
    for name, point in points:
        found.setdefault(name, Series(name, [])).points.append(point)
    return list(found.values())
