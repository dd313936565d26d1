"""Makes one section of the sections that several runs have on a subject."""

from dataclasses import replace

from .charts.model import Chart
from .pages.model import Block, Bullets, Section, Table
from .results import Run
from .words import code, listed


def side_by_side(part: list[tuple[Run, Section]]) -> Section:
    """Charts of one name become one chart, and words that every run shares are said once."""
    merged = Section(part[0][1].title)
    charts: dict[tuple[str, str], Chart] = {}
    for run, section in part:
        for block in section.blocks:
            if isinstance(block, Chart):
                _merge_chart(merged, charts, run, block)
            elif not all(block in other.blocks for _, other in part):
                merged.blocks.append(_labelled(block, run))
            elif block not in merged.blocks:
                merged.blocks.append(block)
    for chart in charts.values():
        shown = {panel.machine for panel in chart.panels}
        runs = [run for run, _ in part if run.name in shown]
        chart.caption += f" Measured on {listed(run.description for run in runs)}."
        if len(runs) == 1:
            chart.subtitle = f"{chart.subtitle} {runs[0].hardware or runs[0].name}".lstrip(" ")
        chart.unstable = frozenset(impl for run in runs for impl in run.unstable)
    return merged


def _merge_chart(merged: Section, charts: dict[tuple[str, str], Chart], run: Run, chart: Chart) -> None:
    key = chart.name, chart.title
    if key not in charts:
        # One machine's headline may be of GPU sorts, and another's of CPU sorts.
        earlier = sum(name == chart.name for name, _ in charts)
        charts[key] = replace(chart, name=f"{chart.name}.{earlier + 1}" if earlier else chart.name, panels=[])
        merged.blocks.append(charts[key])
    shared = charts[key]
    if chart.caption not in shared.caption:
        shared.caption += f" For {code(run.name)}: {chart.caption}"
    shared.unsorted |= chart.unsorted
    shared.panels += (replace(panel, machine=run.name) for panel in chart.panels)


def _labelled(block: Block, run: Run) -> Block:
    if isinstance(block, Table | Bullets):
        return replace(block, title=f"{block.title}, on {code(run.name)}" if block.title else code(run.name))
    return f"{code(run.name)}: {block}"
