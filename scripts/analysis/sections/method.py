"""How the times were taken, on what, and which cases have none."""

import re
import statistics
from collections import Counter
from collections.abc import Iterator

from ..distributions import ORDERED, is_workload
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
    "The sorts take turns on the same input, in shuffled order, until the 95% interval of the median is "
    "narrow enough (1% by default) or time runs out. A slow sort is skipped at sizes that would take too "
    "long.",
    "An interval comes from the ranks of the samples, or from Student's t for fewer than six. It is never "
    "narrower than the usual difference between two processes.",
    "Every case's output is verified by code that shares nothing with the sort. A wrong result gets no time.",
    "The scope says what was timed: "
    f"{listed(f'{code(name)} ({meaning})' for name, meaning in SCOPE_MEANINGS.items())}. Times are compared "
    f"within one scope, except that a CPU sort's {code('call')} time is also compared with a GPU sort's "
    f"{code('transfer')} time: both start and end in host memory.",
    "“CUB” is whichever of CUB's sorts was fastest on that case in this run. Tables name it under “Rival”.",
    f"A mean is geometric. The inputs {listed(map(code, ORDERED))} let a sort skip its work, so they never "
    "share a mean with other inputs.",
    "A time “in device copies” is relative to one read and one write of the same data, at the bandwidth "
    "measured for a large copy on the GPU.",
    "A speed-up's interval pairs the opposite ends of the two times' intervals, so it errs on the wide side.",
    "A case that was measured at several block sizes is quoted at the one used throughout the run (the "
    "fastest, if all were). One measured at several thread counts is quoted at the fastest.",
    "A crowded chart draws CUB's as one series, “fastest CUB”, and leaves out "
    f"{code('thrust-cached')}, which runs CUB's kernels. A chart of throughput keeps only the powers of "
    f"four from a dense sweep of sizes. {code('summary.csv')} has every time.",
]
ROLE_MEANINGS = {
    "tuned": "radixlab's tuned sorts",
    "teaching": "Teaching sorts",
    "plugin": "Plugins",
}


def section(timings: Timings) -> Section:
    found = Section("Method")
    run = timings.run
    facts = [[code(key), code(value)] for key in run.fact_keys for value in run.facts(key)]
    found.add(
        Bullets("", METHOD),
        f"{coverage(run)} {_precision(run)}".rstrip(),
        _sorts(timings),
        _throttled_table(run),
        Table("The machine and the build", ["Key", "Value"], facts, names=2, folded=True),
    )
    return found


def terms(timings: list[Timings]) -> Bullets:
    """The words that the front page uses, as far as these runs need them."""
    every = [timing for one in timings for timing in one.sorts + one.selections]
    items = []
    for role, meaning in ROLE_MEANINGS.items():
        devices = grouped((timing for timing in every if timing.role == role), lambda timing: timing.device)
        names = [f"{listed(sorted({code(t.impl) for t in devices[d]}))} on the {d}" for d in sorted(devices)]
        items += [f"{meaning}: {'; '.join(reversed(names))}."] if names else []
    if items:
        items = [" ".join(items)]
    if any(timing.is_cub for timing in every):
        items.append("“CUB” is whichever of CUB's sorts was fastest on that case, in the same run.")
    if any(is_workload(timing.job) for timing in every):
        items.append("The workloads are synthetic keys shaped like real jobs: logits, graph edges and so on.")
    items.append("A speed-up is the other sort's time over ours, so above 1× we win. Means are geometric.")
    return Bullets("Names and terms", items if every else [])


def _sorts(timings: Timings) -> Table:
    each = {timing.impl: timing for timing in timings.selections + timings.sorts}.values()
    rows = [
        [code(t.impl), t.device, t.role, "yes" if t.stable else "no", timings.run.version(t.impl)]
        for t in sorted(each, key=lambda timing: (not timing.on_gpu, ROLES.index(timing.role), timing.impl))
    ]
    return Table("The sorts", ["Sort", "Runs on", "Role", "Stable", "Library"], rows, names=5)


def coverage(run: Run) -> str:
    timed = sum(bool(row.time) for row in run.rows.values())
    return f"Of {plural(len(run.rows), 'case')}, {timed:,} have a time."


def _precision(run: Run) -> str:
    timed = [(row, row.time) for row in run.rows.values() if row.time]
    if not timed:
        return ""
    reaches = [max(time.value - time.low, time.high - time.value) / time.value for _, time in timed]
    samples = statistics.median_low(row.samples for row, _ in timed)
    return (
        f"A typical time has {plural(samples, 'sample')} and a 95% interval of "
        f"±{percent(statistics.median(reaches))}. Intervals wider than ±5%: "
        f"{sum(reach > 0.05 for reach in reaches):,}. "
        f"The widest reaches {percent(max(reaches))} from its median."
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
    header = ["Status", "Sort", "Inputs", "Sizes", "Reason, for the first", "Cases"]
    found.add(
        f"Without a time: {listed(tally)}." if tally else None,
        Bullets("Sorts that could not run here", list(map(_absence, absent.values()))),
        Table("Cases without a time", header, rows, names=5, folded=len(rows) > 25),
        _unfair(timings),
    )
    return found


def stand_in(run: Run) -> str:
    if not run.stand_in:
        return ""
    return (
        f"{code(run.name)} is not a measurement of older cards. It only stands in for them, with "
        f"{run.stand_in}, run on {run.fact('gpu') or 'this machine'}. A real card with that much shared "
        "memory has other multiprocessors, caches and memory, and will give other times. The limit applies "
        "to radixlab's sorts; CUB and the other libraries ignore it."
    )


def warnings(run: Run) -> Iterator[str]:
    """What went wrong, which has to be read before any finding."""
    if not any(row.time for row in run.rows.values()):
        yield "No case has a time."
    if failures := _failures(run):
        yield failures
    yield from run.cautions
    if throttled := len(_throttled(run)):
        yield f"The GPU throttled in {plural(throttled, 'case')}, which are counted as measured."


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
            f"The GPU sorts were timed only in the {code('device')} scope, so they are not compared with the "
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
