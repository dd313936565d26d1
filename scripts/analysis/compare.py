"""radixlab compare: what got faster or slower between two runs."""

import argparse
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from statistics import geometric_mean, median

from .charts.model import Axis, Chart, Panel, Point, series_of
from .errors import BAD_INPUT, DONE, FAILURES, REGRESSION, InputError, cause
from .pages import markdown, terminal
from .pages.model import Bullets, Document, Section, Table
from .pages.publish import add_format_option, publish
from .process import Parser, note, show
from .results import HARDWARE, Run, read_runs
from .rows import SCOPES, Row
from .timings import grouped
from .verdicts import VERDICTS, Outcome, judge
from .words import code, duration, listed, marked, percent, plain, plural, setting, size

CONDITIONS = ("cpu_threads", "driver", "c_compiler", "cuda_compiler", "seed", "shared_kib")
LISTED_IN_FULL = 40
CONCLUSIONS = {DONE: "No regression in", REGRESSION: "Regression in", BAD_INPUT: "Incomplete, with"}


def main() -> int:
    options = _options()
    old, new = _one_run(options.old), _one_run(options.new)
    outcomes = judge(old, new, options.threshold)
    status = _status(outcomes, _gaps(new, outcomes))
    if status != REGRESSION and not any(map(_is_compared, outcomes)):
        differences = "".join(f" {plain(remark)}" for remark in _differences(old, new))
        raise InputError(
            f"{options.old} and {options.new} have no case in common, or none with a time.{differences}"
        )
    document = compose(old, new, outcomes, options.threshold, everything=options.all)
    try:
        show(markdown.render(document, None) if options.markdown else terminal.render(document))
        if options.output:
            publish(document, options.output, options.format)
    except FAILURES as error:
        if status != REGRESSION:
            raise
        note("compare", f"{cause(error)}; there is also a regression")  # which matters more than its table
    if status == BAD_INPUT:
        note("compare", f"a regression cannot be ruled out: {plain(listed(_gaps(new, outcomes)))}")
    return status


def _status(outcomes: list[Outcome], gaps: list[str]) -> int:
    if any(outcome.alarming for outcome in outcomes):
        return REGRESSION
    return BAD_INPUT if gaps else DONE


def _gaps(new: Run, outcomes: list[Outcome]) -> list[str]:
    """What NEW set out to measure and did not. A case that it was never asked for is no gap."""
    gaps = []
    if any(folder.unfinished for folder in new.folders):
        gaps.append("NEW is unfinished")
    timed_in_old = [outcome for outcome in outcomes if outcome.old and outcome.old.time]
    if new.partial_sweeps and not all(outcome.new for outcome in timed_in_old):
        gaps.append("NEW lacks shards")
    unavailable = {case.impl for case, row in new.rows.items() if row.unavailable}
    if lost := sum(one.time_lost or (not one.new and one.case.impl in unavailable) for one in timed_in_old):
        gaps.append(f"NEW could not run {plural(lost, 'case')} that OLD timed")
    return gaps


def _options() -> argparse.Namespace:
    parser = Parser(
        prog="radixlab compare",
        description="Gives each case the ratio of its new time to its old, an interval, and a verdict: "
        "faster, slower, same, inconclusive or missing. Exits 1 only for a regression or a wrong result, "
        "and 2 if NEW is unfinished or could not run a case that OLD timed.",
    )
    parser.add_argument(
        "old", type=Path, metavar="OLD", help="a results folder, a folder of shards, or a summary.csv"
    )
    parser.add_argument("new", type=Path, metavar="NEW", help="likewise")
    parser.add_argument(
        "--threshold", type=_threshold, default="3%", metavar="P%", help="the least change that counts (3%%)"
    )
    parser.add_argument("--all", action="store_true", help="list every case, changed or not, compared or not")
    parser.add_argument("--markdown", action="store_true", help="print Markdown in place of the plain table")
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="DIR",
        help="also write compare.svg, README.md and report.html there",
    )
    add_format_option(parser)
    options = parser.parse_args()
    if options.format and not options.output:
        parser.error("--format needs -o DIR")
    return options


def _threshold(text: str) -> float:
    found = re.fullmatch(r"(\d{1,4}(?:\.\d*)?|\.\d+) ?(%?)", text)
    if not found:
        raise argparse.ArgumentTypeError(f"{text!r} is not a percentage such as 3%")
    percentage = float(found[1])
    if not found[2] and 0 < percentage < 1:
        raise argparse.ArgumentTypeError(f"write {text}% or {percentage * 100:g}%, whichever {text} means")
    return percentage / 100


def _one_run(path: Path) -> Run:
    runs = read_runs([path])
    if len(runs) > 1:
        names = listed(run.name for run in runs)
        raise InputError(f"{path} holds results of different machines or builds ({names}); give one of them")
    return runs[0]


def _differences(old: Run, new: Run) -> Iterator[str]:
    def changed(keys: list[str]) -> list[str]:
        return [
            f"{code(key)} was {code(old.fact(key) or 'none')} and is {code(new.fact(key) or 'none')}"
            for key in keys
            if set(old.facts(key)) != set(new.facts(key))
        ]

    if old.fact_keys and new.fact_keys:
        if hardware := changed(list(HARDWARE)):
            yield f"The machines differ, so a change may not be the code's: {listed(hardware)}."
        inputs = [key for key in old.fact_keys if key.startswith("input") and key in new.fact_keys]
        versions = [key for key in old.fact_keys if key.endswith("_version") and key in new.fact_keys]
        if conditions := changed([*CONDITIONS, *versions, *inputs]):
            yield f"The conditions differ: {listed(conditions)}."
    for side, run in (("OLD", old), ("NEW", new)):
        yield from (f"{side}: {caution}" for caution in run.cautions)


def compose(old: Run, new: Run, outcomes: list[Outcome], threshold: float, *, everything: bool) -> Document:
    gaps = _gaps(new, outcomes)
    apart = [outcome for outcome in outcomes if not _is_compared(outcome)]
    outcomes = [outcome for outcome in outcomes if _is_compared(outcome)]
    ordered = sorted(outcomes, key=_urgency)
    brief = not everything and len(ordered) > LISTED_IN_FULL
    notable = [outcome for outcome in ordered if not brief or _is_notable(outcome, threshold)]
    others = [outcome for outcome in ordered if brief and not _is_notable(outcome, threshold)]
    section = Section("NEW against OLD")
    section.add(
        Bullets(
            "",
            [
                _conclusion(outcomes, gaps, threshold),
                *_not_compared(apart),
                *_differences(old, new),
                *_doubts(outcomes, threshold),
            ],
        ),
        _chart(old, new, outcomes, threshold),
        _by_sort(outcomes),
        _cases("Cases, with the ratio of the new time to the old", notable, folded=False),
        _cases("The other cases", others, folded=True),
        _cases("The cases that were not compared", apart if everything else [], folded=False),
        f"{plural(len(others), 'other case')} showed nothing of note; {code('--all')} lists every case."
        if others
        else None,
    )
    return Document("radixlab compare", [section])


def _is_compared(outcome: Outcome) -> bool:
    """Whether both runs have the case and one has a time for it. A wrong result always counts."""
    old, new = outcome.old, outcome.new
    return outcome.failed or bool(old and new and (old.time or new.time))


def _not_compared(apart: list[Outcome]) -> Iterator[str]:
    reasons = Counter(
        "only in NEW" if not outcome.old else "only in OLD" if not outcome.new else "with a time in neither"
        for outcome in apart
    )
    if counts := [f"{plural(count, 'case')} {reason}" for reason, count in reasons.items()]:
        yield f"Not compared: {listed(counts)}."


def _urgency(outcome: Outcome) -> tuple[bool, int, float]:
    ratio = outcome.ratio.value if outcome.ratio else 1
    return not outcome.failed, VERDICTS.index(outcome.verdict), -max(ratio, 1 / ratio)


def _is_notable(outcome: Outcome, threshold: float) -> bool:
    if outcome.alarming:
        return True
    if outcome.ratio:
        moved = not 1 / (1 + threshold) <= outcome.ratio.value <= 1 + threshold
        return outcome.throttled or (moved and not outcome.ratio.low <= 1 <= outcome.ratio.high)
    return _time(outcome.old) != _time(outcome.new)


def _tally(outcomes: list[Outcome]) -> str:
    counts = Counter(outcome.verdict for outcome in outcomes)
    return ", ".join(f"{counts[verdict]} {verdict}" for verdict in VERDICTS if counts[verdict])


def _conclusion(outcomes: list[Outcome], gaps: list[str], threshold: float) -> str:
    failed = sum(outcome.failed for outcome in outcomes)
    verdict = CONCLUSIONS[_status(outcomes, gaps)]
    failures = f" In NEW, {plural(failed, 'case')} gave a wrong result or stopped working." if failed else ""
    cases = plural(len(outcomes), "case")
    why = f" {listed(gaps)}." if gaps else ""
    return f"{verdict} {cases} at a threshold of {threshold * 100:g}%: {_tally(outcomes)}.{failures}{why}"


def _doubts(outcomes: list[Outcome], threshold: float) -> Iterator[str]:
    if throttled := sum(outcome.throttled for outcome in outcomes):
        yield f"The GPU throttled in {plural(throttled, 'case')}, flagged below."
    reaches = [outcome.ratio.high / outcome.ratio.value - 1 for outcome in outcomes if outcome.ratio]
    if reaches and median(reaches) > 2 * threshold:
        yield (
            "These runs are too noisy for that threshold: the typical interval reaches "
            f"{percent(median(reaches))}. Measure on a quieter machine, or for longer with "
            f"{code('--time-cap')}."
        )


def _time(row: Row | None) -> str:
    if not row:
        return "-"
    if row.over_cap_ns:
        return f"about {duration(row.over_cap_ns)}"
    return duration(row.time.value) if row.time else row.status


def _name(outcome: Outcome) -> str:
    rows = [row for row in (outcome.old, outcome.new) if row]
    return marked(
        code(outcome.case.impl), stable=all(r.stable for r in rows), in_order=all(r.sorted for r in rows)
    )


def _cases(title: str, outcomes: list[Outcome], *, folded: bool) -> Table:
    rows = []
    for outcome in outcomes:
        case, ratio = outcome.case, outcome.ratio
        kind, dist, n, scope = case.job
        names = _name(outcome), f"{size(n)} {kind}", code(dist), scope, setting(case)
        figures = (f"{ratio.value:.3f}", f"{ratio.low:.3f} to {ratio.high:.3f}") if ratio else ("", "")
        rows.append(
            [
                *names,
                _time(outcome.old),
                _time(outcome.new),
                *figures,
                outcome.verdict,
                "; ".join(outcome.notes),
            ]
        )
    header = [
        "Sort",
        "Input",
        "Keys",
        "Scope",
        "Setting",
        "Old",
        "New",
        "Ratio",
        "95% interval",
        "Verdict",
        "Note",
    ]
    return Table(title, header, rows, names=5, notes=2, folded=folded)


def _by_sort(outcomes: list[Outcome]) -> Table:
    rows = []
    for same in grouped(outcomes, lambda outcome: outcome.case.impl).values():
        ratios = [outcome.ratio.value for outcome in same if outcome.ratio]
        rows.append([_name(same[0]), f"{geometric_mean(ratios):.3f}" if ratios else "", _tally(same)])
    return Table("Each sort over all its cases", ["Sort", "Mean ratio", "Verdicts"], rows, notes=1)


def _chart(old: Run, new: Run, outcomes: list[Outcome], threshold: float) -> Chart:
    machine = old.name if old.name == new.name else f"{old.name} to {new.name}"
    panels = []
    for scope in SCOPES:
        points = (
            (outcome.case.impl, Point(outcome.old.time.value / 1e6, outcome.ratio))
            for outcome in outcomes
            if outcome.ratio and outcome.old and outcome.old.time and outcome.case.job.scope == scope
        )
        panels.append(Panel(f"{scope} scope", series_of(points), (1 / (1 + threshold), 1 + threshold)))
    text = (
        "A point for each case, in a panel for each scope; higher is slower. Bars are 95% intervals, drift "
        f"included, and the dashed lines are the threshold. OLD was measured on {old.description}, and NEW "
        f"on {new.description}."
    )
    axes = Axis("new time over old (×)", "ratio"), Axis("old time (ms, log scale)", "log")
    return Chart(
        "compare", "scatter", "New time over old", text, *axes, panels, machine, old.unstable | new.unstable
    )
