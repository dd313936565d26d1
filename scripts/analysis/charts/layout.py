"""Where a chart's panels and legend go, in pixels from its top left corner.

gnuplot only guesses how wide text is, so nothing is left for it to place."""

import math
import unicodedata
from typing import NamedTuple

from ..words import plain
from .model import Chart, Panel, overlaid

FONT = 13
PAGE_WIDTH = 920
LEAST_COLUMN = 420
HEADING, PANEL_TITLE, MACHINE_LINE, BELOW_PANEL, LEGEND_ROW = 52, 28, 17, 56, 22
EDGE, TICK_LABELS, MOST_LABEL = 22, 74, 300
HEAT_CELL = 44


def text_width(text: str, font: int = FONT) -> float:
    """A generous guess for Arial and its likes."""
    return font * sum(map(_ems, text))


def _ems(character: str) -> float:
    if character in "mwMW@%" or unicodedata.east_asian_width(character) in "WF":
        return 1.0
    if character in " .,:;'|!ijlftr-()":
        return 0.36
    return 0.76 if character.isupper() else 0.6


def fitted(text: str, pixels: float, font: int = FONT) -> str:
    """The text, less its middle if it would be too wide."""
    keep = min(len(text), int(pixels / font / 0.36))
    short = text
    while text_width(short, font) > pixels and keep > 2:
        keep -= 1
        short = f"{text[: keep - keep // 2]}…{text[-(keep // 2) :]}"
    return short


def rows_of(panel: Panel) -> list[str]:
    """The rows of a dot chart. The longest series comes first, so that its order is kept."""
    series = sorted(panel.series, key=lambda one: -len(one.points))
    return panel.rows or list(dict.fromkeys(str(point.at) for one in series for point in one.points))


class Box(NamedTuple):
    left: int
    right: int
    top: int
    bottom: int
    title_width: int

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top


class Layout:
    """A grid of panels: a column for each machine, or two columns for one machine."""

    def __init__(self, chart: Chart, legend: list[str]) -> None:
        self.chart = chart
        machines = list(dict.fromkeys(panel.machine for panel in chart.panels))
        self.several_machines = len(machines) > 1
        self.row_label_width = self._row_label_width()
        margin = self.row_label_width + EDGE + 10 if chart.form == "dots" else TICK_LABELS
        least = max(LEAST_COLUMN, margin + EDGE + self._least_panel_width())
        if self.several_machines:
            rows = list(dict.fromkeys((panel.title, panel.part) for panel in chart.panels))
            cells = [(rows.index((p.title, p.part)), machines.index(p.machine)) for p in chart.panels]
            columns = len(machines)
        else:
            columns = min(len(chart.panels), 2 if 2 * least <= PAGE_WIDTH else 1)
            cells = [divmod(index, columns) for index in range(len(chart.panels))]
        self.width = max(PAGE_WIDTH, columns * least)
        self.boxes = self._place(cells, self.width // columns, margin)
        self.legend_top = max(box.bottom for box in self.boxes) + BELOW_PANEL + 14
        self.legend_column = int(min(MOST_LABEL, max(map(text_width, legend), default=0))) + 46
        self.legend_columns = max(1, min(len(legend), (self.width - 2 * EDGE) // self.legend_column))
        self.height = self.legend_top + LEGEND_ROW * math.ceil(len(legend) / self.legend_columns)

    def _row_label_width(self) -> int:
        if self.chart.form != "dots":
            return 0
        widest = max(text_width(plain(row)) for panel in self.chart.panels for row in rows_of(panel))
        return min(MOST_LABEL, math.ceil(widest))

    def _least_panel_width(self) -> int:
        if self.chart.form != "heat":
            return 190
        sizes = ({point.at for one in panel.series for point in one.points} for panel in self.chart.panels)
        return HEAT_CELL * max(map(len, sizes))

    def _panel_height(self, panel: Panel) -> int:
        if self.chart.form == "heat":
            return max(150, 38 * len(panel.series))
        if self.chart.form != "dots":
            return 340 if len(self.chart.panels) <= 2 else 250
        rows = rows_of(panel)
        return max(70, len(rows) * (24 if overlaid(self.chart, panel) <= 3 else 32))

    def _place(self, cells: list[tuple[int, int]], column_width: int, margin: int) -> list[Box]:
        heights: dict[int, int] = {}
        for (row, _), panel in zip(cells, self.chart.panels, strict=True):
            heights[row] = max(heights.get(row, 0), self._panel_height(panel))
        above = PANEL_TITLE + (MACHINE_LINE if self.several_machines else 0)
        boxes = []
        for row, column in cells:
            top = HEADING + above + sum(heights[r] + BELOW_PANEL + above for r in range(row))
            left, right = column * column_width + margin, (column + 1) * column_width - EDGE
            boxes.append(Box(left, right, top, top + heights[row], column_width - 2 * EDGE))
        return boxes
