"""radixlab report: charts and a report from results folders."""

from pathlib import Path

from . import one_page
from .errors import DONE
from .pages.model import Bullets, Document, Section
from .pages.publish import PAGE, README, add_format_option, publish
from .process import Parser, note, show
from .results import Run, read_runs
from .sections import (
    blocks,
    calls,
    choice,
    cpu,
    headline,
    inputs,
    ladder,
    losses,
    method,
    mirror,
    narrow,
    overheads,
    python,
    segments,
    selection,
    throughput,
    versus_cpu,
    versus_cub,
    workloads,
)
from .side_by_side import side_by_side
from .timings import Timings
from .words import code, listed, plain

SECTIONS = (
    choice.section,
    workloads.section,
    versus_cub.section,
    segments.section,
    selection.section,
    narrow.section,
    calls.argsort,
    calls.options,
    python.section,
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
# The report opens with the first finding of so many sections: of these, and then of the others in order.
MOST_FINDINGS = 8
LEADING = (
    *(workloads.section, segments.section, selection.section, python.section, losses.section),
    *(versus_cpu.section, ladder.section, blocks.section, narrow.section),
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
    parser.add_argument(
        "--one-page",
        action="store_true",
        help="write only the headline chart and the main tables, with a column for each machine",
    )
    add_format_option(parser)
    options = parser.parse_args()
    runs = read_runs(options.results)
    for run in runs:
        for caution in run.cautions:
            note("report", f"{run.name}: {plain(caution)}")
    folder = options.output or _default_folder(options.results)
    publish(one_page.compose(runs) if options.one_page else compose(runs), folder, options.format)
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
        firsts = [
            (b, f) for b, part in zip(SECTIONS, parts, strict=True) for f in part[index][1].findings[:1]
        ]
        chosen = sorted(firsts, key=lambda first: (*LEADING, first[0]).index(first[0]))[:MOST_FINDINGS]
        opening.add(
            f"Measured on {run.description}.",
            *(f"Warning: {warning}" for warning in method.warnings(run)),
            Bullets("", [first[1] for first in firsts if first in chosen]),
        )
    opening.add(*side_by_side([(one.run, headline.section(one)) for one in timings]).blocks)
    for _, section in (entry for part in parts for entry in part):
        if section.findings:
            section.blocks.insert(0, Bullets("", section.findings))
    merged = [side_by_side(part) for part in parts]
    title = f"Sorting on {listed(code(run.name) for run in runs)}"
    return Document(title, [opening, *(section for section in merged if section.blocks)])
