"""radixlab report: charts and a report from results folders."""

from dataclasses import replace
from pathlib import Path

from .charts.model import Chart
from .errors import DONE
from .pages.model import Block, Bullets, Document, Section, Table
from .pages.publish import PAGE, README, add_format_option, publish
from .process import Parser, note, show
from .results import Run, read_runs
from .sections import (
    blocks,
    choice,
    cpu,
    headline,
    inputs,
    ladder,
    losses,
    method,
    mirror,
    overheads,
    segments,
    throughput,
    versus_cpu,
    versus_cub,
    workloads,
)
from .timings import Timings
from .words import code, listed, plain

# The report opens with the first finding of each section, in this order, until it has enough.
MOST_FINDINGS = 8
SECTIONS = (
    choice.section,
    workloads.section,
    versus_cub.section,
    segments.section,
    losses.section,
    versus_cpu.section,
    ladder.section,
    blocks.section,
    cpu.section,
    throughput.own_keys,
    throughput.section,
    inputs.section,
    overheads.section,
    mirror.section,
    method.section,
    method.left_out,
)


def main() -> int:
    parser = Parser(
        prog="radixlab report",
        description="Draws charts from results and writes README.md and report.html. Shards of one run are "
        "taken together; different machines or builds are drawn side by side. Needs gnuplot, and no GPU.",
    )
    parser.add_argument(
        "results",
        nargs="+",
        type=Path,
        metavar="DIR",
        help="a results folder, a folder of them, or a summary.csv",
    )
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="DIR",
        help="where to write: DIR/report by default, ./report for several",
    )
    add_format_option(parser)
    options = parser.parse_args()
    runs = read_runs(options.results)
    for run in runs:
        for caution in run.cautions:
            note("report", f"{run.name}: {plain(caution)}")
    folder = options.output or _default_folder(options.results)
    publish(compose(runs), folder, options.format)
    show(f"{folder / README}\n{folder / PAGE}\n")
    return DONE


def _default_folder(results: list[Path]) -> Path:
    if len(results) > 1:
        return Path("report")
    return (results[0] if results[0].is_dir() else results[0].parent) / "report"


def compose(runs: list[Run]) -> Document:
    """The findings of every run and the headline chart, then each section with the runs side by side."""
    timings = [Timings(run) for run in runs]
    parts = [[(one.run, build(one)) for one in timings] for build in SECTIONS]
    opening = Section("Findings")
    for index, run in enumerate(runs):
        findings = [finding for part in parts for finding in part[index][1].findings[:1]]
        opening.add(
            f"Measured on {run.description}.",
            *(f"Warning: {warning}" for warning in method.warnings(run)),
            Bullets("", findings[:MOST_FINDINGS]),
        )
    opening.add(*_side_by_side([(one.run, headline.section(one)) for one in timings]).blocks)
    for _, section in (entry for part in parts for entry in part):
        if section.findings:
            section.blocks.insert(0, Bullets("", section.findings))
    merged = [_side_by_side(part) for part in parts]
    title = f"Sorting on {listed(code(run.name) for run in runs)}"
    return Document(title, [opening, *(section for section in merged if section.blocks)])


def _side_by_side(part: list[tuple[Run, Section]]) -> Section:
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
    shared.panels += (replace(panel, machine=run.name) for panel in chart.panels)


def _labelled(block: Block, run: Run) -> Block:
    if isinstance(block, Table | Bullets):
        return replace(block, title=f"{block.title}, on {code(run.name)}" if block.title else code(run.name))
    return f"{code(run.name)}: {block}"
