"""Writes a chart as a gnuplot script and a data file. The script sets variables and loads the templates."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import geometric_mean

from ..words import code, figure, marked, pieces
from .axes import PIXELS_A_FIGURE, Ticks, ticks_at, ticks_for
from .layout import Box, Layout, fitted, rows_of
from .model import Chart, Panel, Series
from .styles import Style

SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
HEAT_SHADES = 9


def first_line(name: str) -> str:
    return f"# Written by radixlab. Edit it, then run in this folder:  gnuplot {name}.gp"


def quoted(text: str) -> str:
    """A gnuplot string. Within quotes gnuplot still runs `commands`, so punctuation goes as octal escapes."""
    # Its SVG terminal passes "&#x" and "]]>" through, and it expands "\U+", so a word joiner parts them.
    text = re.sub(r"&(?=#)|\](?=>)|\\(?=U\+)", lambda found: found[0] + "\u2060", text)
    # gnuplot 5.4 would take a digit that follows an escape into it, so such digits are escaped too.
    escaped = re.sub(
        r"""[`"'\\@#$;<|!][0-7]*""", lambda found: "".join(f"\\{ord(one):03o}" for one in found[0]), text
    )
    return f'"{escaped}"'


def shown(sentence: str) -> str:
    """The sentence as a chart prints it, with powers raised."""
    return "".join(
        part if is_name else re.sub(r"\^(\d+)", lambda found: found[1].translate(SUPERSCRIPTS), part)
        for part, is_name in pieces(sentence)
    )


def _array(name: str, items: Sequence[str]) -> str:
    return f"array {name}[{len(items)}] = [{', '.join(items)}]"


def _axis(letter: str, ticks: Ticks) -> list[str]:
    labels = ", ".join(f'"{label}" {value:.10g}' for value, label in ticks.labels)
    return [
        f"set {letter}range [{ticks.low:.6g}:{ticks.high:.6g}]",
        f"{'set' if ticks.logarithmic else 'unset'} logscale {letter}",
        f"set {letter}tics ({labels})",
    ]


def _values(panels: Iterable[Panel]) -> list[float]:
    values: list[float] = []
    for panel in panels:
        values += panel.references
        values += (value for series in panel.series for point in series.points for value in point.estimate)
    return values


def _is_ranking(panel: Panel) -> bool:
    return all(str(p.at).startswith(code(one.name)) for one in panel.series for p in one.points)


def _figure(value: float, x: float, y: float, placing: str) -> str:
    return f'set label "{figure(value)}" at first {x:.10g}, {y:.10g} {placing} front textcolor rgb ink'


def _means(series: Series, across: Ticks, pixels: float) -> list[str]:
    """A band's figures, at its ticks and its lowest point. One goes below its point where the line dips."""
    points = sorted((float(point.at), point.estimate.value) for point in series.points)
    lowest = min(points, key=lambda point: point[1])[0]
    lines = []
    for index, (x, y) in enumerate(points):
        dips = y < geometric_mean(near for _, near in points[max(index - 1, 0) : index + 2])
        clear = abs(across.share(x) - across.share(lowest)) * pixels >= PIXELS_A_FIGURE
        offset = -0.9 if x == lowest or (dips and clear) else 0.8
        if x == lowest or x in dict(across.labels):
            lines.append(_figure(y, x, y, f"center offset 0, {offset}"))
    return lines


@dataclass
class Source:
    script: str
    data: str


class Writer:
    def __init__(self, chart: Chart, styles: dict[str, Style]) -> None:
        self.chart = chart
        used = {series.name for panel in chart.panels for series in panel.series}
        self.styles = {name: style for name, style in styles.items() if name in used and chart.form != "heat"}
        self.legend = [
            marked(name, stable=name not in chart.unstable, in_order=name not in chart.unsorted)
            for name in self.styles
        ]
        # Where each row has one marker and is named after it, a legend would only repeat the names.
        self.is_ranking = chart.form == "dots" and all(map(_is_ranking, chart.panels))
        self.layout = Layout(chart, [] if self.is_ranking else self.legend)
        self.blocks: list[str] = []

    def source(self) -> Source:
        name, layout = self.chart.name, self.layout
        lines = [
            first_line(name),
            f"""# For another format:  gnuplot -e 'format="pdf"' {name}.gp""",
            "set encoding utf8",
            f'name = "{name}"',
            f"width = {layout.width}; height = {layout.height}",
            f"heading = {quoted(fitted(shown(self.chart.title), layout.width, 17))}",
            f"subheading = {quoted(fitted(shown(self.chart.subtitle), layout.width))}",
            'load "style.gp"',
            *self._legend(),
        ]
        for panel, box in zip(self.chart.panels, layout.boxes, strict=True):
            lines += ["", *self._panel(panel, box), f'load "{self._template()}"']
        lines += ["", "unset multiplot", "unset output"]
        return Source("\n".join(lines) + "\n", "\n\n\n".join(self.blocks) + "\n")

    def _template(self) -> str:
        return "lines.gp" if self.chart.form == "scatter" else f"{self.chart.form}.gp"

    def _legend(self) -> list[str]:
        if not self.styles:
            return []
        names = [quoted(fitted(name, self.layout.legend_column - 40)) for name in self.legend]
        return [
            "",
            _array("names", names),
            _array("colours", [f'"{style.colour}"' for style in self.styles.values()]),
            _array("markers", [str(style.marker) for style in self.styles.values()]),
            f"legend_top = {self.layout.legend_top}; legend_columns = {self.layout.legend_columns}; "
            f"legend_column = {self.layout.legend_column}",
            *([] if self.is_ranking else ['load "legend.gp"']),
        ]

    def _panel(self, panel: Panel, box: Box) -> list[str]:
        machine = panel.machine if self.layout.several_machines else ""
        title = f"{panel.title} ({panel.part})" if panel.part else panel.title
        lines = [
            f"left = {box.left}; right = {box.right}; top = {box.top}; bottom = {box.bottom}",
            f"caption = {quoted(fitted(shown(title), box.title_width))}",
            f"machine = {quoted(fitted(machine, box.title_width))}",
            f"first_block = {len(self.blocks)}",
        ]
        if self.chart.form == "heat":
            return lines + self._heat(panel)
        order = list(self.styles)
        # The legend's first is drawn last, on top.
        series = sorted(panel.series, key=lambda one: -order.index(one.name))
        lines.append(_array("series", [str(order.index(one.name) + 1) for one in series]))
        lines.append(f"reference_count = {len(panel.references)}")
        if panel.references:  # gnuplot has no empty array
            lines.append(_array("references", [f"{value:.6g}" for value in panel.references]))
        # Machines side by side share a scale, and so do all bands.
        values = _values(p for p in self.chart.panels if p.title == panel.title or self.chart.form == "band")
        if self.chart.form == "dots":
            return lines + self._dots(panel, series, ticks_for(self.chart.values, values, box.width * 0.8))
        upwards = ticks_for(self.chart.values, values, box.height * 1.3)
        return lines + self._lines(series, box, upwards)

    def _block(self, name: str, columns: str, rows: Iterable[str]) -> None:
        self.blocks.append("\n".join([f"# block {len(self.blocks)}: {quoted(name)}: {columns}", *rows]))

    def _lines(self, series: list[Series], box: Box, upwards: Ticks) -> list[str]:
        for one in series:
            rows = sorted((float(point.at), point.estimate) for point in one.points)
            self._block(one.name, "x value low high", (f"{x:.12g} {_numbers(y)}" for x, y in rows))
        positions = [float(point.at) for one in series for point in one.points]
        if self.chart.form == "band":
            across = ticks_at(positions, box.width)
            own = _means(series[0], across, box.width) if len(series) == 1 else []
        else:
            across = ticks_for(self.chart.across, positions, box.width)
            own = [f"joined = {int(self.chart.form == 'lines')}"]
        return [
            *own,
            f"x_label = {quoted(self.chart.across.label)}; y_label = {quoted(self.chart.values.label)}",
            *_axis("x", across),
            *_axis("y", upwards),
        ]

    def _dots(self, panel: Panel, series: list[Series], across: Ticks) -> list[str]:
        rows = rows_of(panel)
        lanes = {row: [one.name for one in series if any(p.at == row for p in one.points)] for row in rows}
        figures = []
        for one in series:
            lines = []
            for point in one.points:
                # A row's markers are staggered, so that equal values do not hide each other.
                lane = lanes[str(point.at)]
                offset = ((len(lane) - 1) / 2 - lane.index(one.name)) * min(0.22, 0.7 / len(lane))
                row = rows.index(str(point.at)) + 1 + offset
                lines.append(f"{row:.3f} {_numbers(point.estimate)}")
                value, low, high = point.estimate
                if across.share(high) < 0.7:
                    figures.append(_figure(value, high, row, "left offset 1, 0"))
                else:
                    figures.append(_figure(value, low, row, "right offset -1, 0"))
            self._block(one.name, "row value low high", lines)
        return [
            *(figures if self.is_ranking else []),
            _array("rows", [quoted(fitted(shown(row), self.layout.row_label_width)) for row in rows]),
            f"x_label = {quoted(self.chart.values.label)}",
            *_axis("x", across),
        ]

    def _heat(self, panel: Panel) -> list[str]:
        sizes = sorted({int(point.at) for one in panel.series for point in one.points})
        cells = []
        for row, one in enumerate(panel.series, 1):
            for at, (value, low, high), mark in one.points:
                shade = min(HEAT_SHADES, math.floor(HEAT_SHADES * value**3) + 1)
                text = f'"{value * 100:.0f}{mark}" "±{max(value - low, high - value) * 100:.1f}"'
                cells.append(f"{sizes.index(int(at)) + 1} {row} {shade} {text}")
        self._block(panel.title, "column row shade text interval", cells)
        return [
            _array("rows", [quoted(one.name) for one in panel.series]),
            _array("columns", [quoted(shown(_short_size(n))) for n in sizes]),
            f"x_label = {quoted(self.chart.across.label)}; y_label = {quoted(self.chart.values.label)}",
        ]


def _numbers(values: Iterable[float]) -> str:
    return " ".join(f"{value:.10g}" for value in values)


def _short_size(n: int) -> str:
    exponent = math.log2(n)
    return f"2^{exponent:.0f}" if exponent.is_integer() else f"{n:.2g}".replace("e+0", "e").replace("e+", "e")
