"""How the times were taken, on what, and which cases have none."""

import re
import statistics
from collections import Counter
from collections.abc import Iterator

from ..distributions import ORDERED
from ..pages.model import Bullets, Section, Table
from ..results import Run
from ..rows import ROLES, STATUSES, UNAVAILABLE, Row
from ..timings import Timings, grouped
from ..words import code, described, listed, percent, plural, setting, size_span
from .common import SCOPE_MEANINGS

FAILED = ("wrong", "crash", "timeout")
MOST_NAMED = 4
METHOD = [
    "Buffers are allocated and each sort is warmed up first. Before every sample the input is restored and "
    "the L2 cache flushed, both untimed.",
    "Rivals run in shuffled turns on the same input, until the 95% interval of the median is narrow enough "
    "(1% by default) or a time cap is reached. A slow sort is skipped at sizes where it would pass a cap.",
    "An interval comes from the ranks of the samples, or from Student's t for fewer than six, and is never "
    "narrower than the usual difference between two processes.",
    "Every case's output is verified by code that shares nothing with the sort. A wrong result gets no time.",
    f"The scopes are {listed(f'{code(name)} ({meaning})' for name, meaning in SCOPE_MEANINGS.items())}. A "
    f"ratio is taken within one scope, except that a CPU's {code('call')} time, which needs no transfer, "
    f"also stands against a GPU's {code('transfer')} time.",
    "“CUB” is in each case the fastest of CUB's sorts that took the job in this run; tables name it as the "
    "rival. A speed-up is the rival's time over ours, so above 1 we are ahead.",
    f"A mean is geometric. Inputs that are already in order or constant ({listed(map(code, ORDERED))}) never "
    "share one with other inputs.",
    "A ratio's interval runs from one time's low end over the other's high end to the reverse, which errs "
    "on the wide side.",
    "Where a case was measured at several block sizes, the one used throughout the run stands for it (the "
    "fastest, if all were). Where it was measured at several thread counts, the fastest does.",
]


def section(timings: Timings) -> Section:
    found = Section("Method")
    run = timings.run
    facts = [[code(key), code(value)] for key in run.fact_keys for value in run.facts(key)]
    found.add(
        Bullets("", METHOD),
        _precision(run),
        _sorts(timings),
        Table("The machine and the build", ["Key", "Value"], facts, names=2, folded=True),
    )
    return found


def _sorts(timings: Timings) -> Table:
    each = {timing.impl: timing for timing in timings.selections + timings.sorts}.values()
    rows = [
        [code(t.impl), t.device, t.role, "yes" if t.stable else "no", timings.run.version(t.impl)]
        for t in sorted(each, key=lambda timing: (not timing.on_gpu, ROLES.index(timing.role), timing.impl))
    ]
    return Table("The sorts", ["Sort", "Runs on", "Role", "Stable", "Library"], rows, names=5)


def _precision(run: Run) -> str:
    timed = [(row, row.time) for row in run.rows.values() if row.time]
    if not timed:
        return ""
    reaches = [max(time.value - time.low, time.high - time.value) / time.value for _, time in timed]
    samples = statistics.median_low(row.samples for row, _ in timed)
    return (
        f"Of {plural(len(run.rows), 'case')}, {len(timed):,} have a time, typically from "
        f"{plural(samples, 'sample')}. The typical interval reaches {percent(statistics.median(reaches))} "
        f"from its median; {sum(reach > 0.05 for reach in reaches):,} reach further than 5%, and the widest "
        f"{percent(max(reaches))}."
    )


def left_out(timings: Timings) -> Section:
    found = Section("Cases left out")
    run = timings.run
    untimed = [row for row in run.rows.values() if not row.time]
    counts = Counter(row.status for row in untimed)
    tally = [f"{counts[status]:,} {code(status)}" for status in STATUSES if counts[status]]
    absent = grouped((row for row in untimed if row.unavailable), lambda row: row.reason)
    untimed = [row for row in untimed if row.reason not in absent]
    groups = grouped(untimed, lambda row: (STATUSES.index(row.status), row.case.impl, _gist(row.reason)))
    rows = [_left_out_row(groups[key]) for key in sorted(groups)]
    header = ["Status", "Sort", "Inputs", "Sizes", "Reason (of the first)", "Cases"]
    found.add(
        f"Without a time: {listed(tally)}." if tally else "Every case that was asked for has a time.",
        Bullets("Sorts that could not run here", list(map(_absence, absent.values()))),
        Table("Cases without a time", header, rows, names=5, folded=len(rows) > 25),
        _unfair(timings),
        _throttled_table(run),
    )
    return found


def warnings(run: Run) -> Iterator[str]:
    """What went wrong, which has to be read before any finding."""
    if not any(row.time for row in run.rows.values()):
        yield "No case has a time."
    if failures := _failures(run):
        yield failures
    yield from run.cautions
    if limit := run.fact("shared_kib"):
        yield f"A block was held to {code(limit)} KiB of shared memory, as a stand-in for another card."
    if throttled := len(_throttled(run)):
        yield f"The GPU throttled in {plural(throttled, 'case')}, listed at the end; their times stand."


def _failures(run: Run) -> str:
    failed = Counter((row.case.impl, row.status) for row in run.rows.values() if row.status in FAILED)
    named = [f"{code(impl)} has {plural(n, code(status) + ' row')}" for (impl, status), n in failed.items()]
    return f"Some sorts failed, and those cases have no time: {listed(named)}." if named else ""


def _absence(rows: list[Row]) -> str:
    names = dict.fromkeys(code(row.case.impl) for row in rows)
    return f"{listed(names)}: {rows[0].reason.removeprefix(UNAVAILABLE)}."


def _gist(reason: str) -> str:
    """Reasons that differ only in their figures and types are one reason."""
    return re.sub(r"\w*\d[\w.,]*( [nµum]?s\b)?", "", reason)


def _some(names: list[str], noun: str) -> str:
    distinct = list(dict.fromkeys(names))
    return "; ".join(distinct) if len(distinct) <= MOST_NAMED else plural(len(distinct), noun)


def _left_out_row(rows: list[Row]) -> list[str]:
    first = rows[0]
    jobs = [row.case.job for row in rows]
    kinds = _some([str(job.kind) for job in jobs], "type")
    dists = _some([code(job.dist) for job in jobs], "distribution")
    sizes = size_span(job.n for job in jobs)
    return [
        code(first.status),
        code(first.case.impl),
        f"{kinds} ({dists})",
        sizes,
        first.reason,
        str(len(rows)),
    ]


def _unfair(timings: Timings) -> str:
    if timings.cpu and timings.gpu and all(timing.scope == "device" for timing in timings.gpu):
        return (
            f"The GPU sorts were timed only in the {code('device')} scope, so they are not held against the "
            f"CPU. For that, run with {code('--scope device,call,transfer')}."
        )
    return ""


def _throttled(run: Run) -> list[Row]:
    return [row for row in run.rows.values() if row.throttled and row.time]


def _throttled_table(run: Run) -> Table:
    rows = [
        [
            code(r.case.impl),
            described(r.case),
            code(r.case.job.scope),
            setting(r.case),
            f"{r.sm_mhz or 0:.0f}",
        ]
        for r in _throttled(run)
    ]
    header = ["Sort", "Input", "Scope", "Setting", "Clock (MHz)"]
    return Table("Cases in which the GPU throttled", header, rows, names=4, folded=True)
