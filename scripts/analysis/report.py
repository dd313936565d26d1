"""radixlab report: charts and a report from results folders."""

from pathlib import Path

from . import contents, one_page
from .errors import DONE
from .pages.publish import PAGE, README, add_format_option, publish
from .process import Parser, note, show
from .results import read_runs
from .words import plain


def main() -> int:
    parser = Parser(
        prog="radixlab report",
        description="Draws charts from results and writes a report: README.md with its linked pages, and the "
        "same in report.html. Shards of one run are taken together; different machines or builds are drawn "
        "side by side. Needs gnuplot, and no GPU.",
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
    publish((one_page if options.one_page else contents).compose(runs), folder, options.format)
    show(f"{folder / README}\n{folder / PAGE}\n")
    return DONE


def _default_folder(results: list[Path]) -> Path:
    if len(results) > 1:
        return Path("report")
    return (results[0] if results[0].is_dir() else results[0].parent) / "report"
