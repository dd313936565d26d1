"""What each rung of the GPU ladder buys, against the measured copy bandwidth."""

from itertools import pairwise

from ..charts.model import Chart
from ..pages.model import Section, Table
from ..timings import Timing, Timings, best_supported, by_kind, leading_scope
from ..words import bandwidth, code, duration, figure, listed, percent, times
from . import common
from .common import LOG_THROUGHPUT, caption, panel, quantity, rates

CHANGES = {
    "naive": "count, scan and scatter for each decimal digit, in global memory",
    "bitwise": "splits tiles in shared memory, and writes them out in runs",
    "onesweep": "8 bits a pass, one histogram, and look-back in place of a scan",
    "hybrid": "partitions from the top, and finishes each bucket in one block",
}


def section(timings: Timings) -> Section:
    found = Section("The ladder of GPU sorts")
    rungs = leading_scope(timing for timing in timings.gpu if timing.role in ("teaching", "tuned"))
    ladders = [best_supported(of_kind, common.impl_of) for of_kind in by_kind(rungs).values()]
    ladders = [sorted(ladder, key=rung_of) for ladder in ladders]
    tallest = max(map(len, ladders), default=0)
    ladders = [ladder for ladder in ladders if len(ladder) > 1 and len(ladder) >= tallest - 1][:2]
    if not ladders:
        return found
    copy = timings.run.copy_bytes_per_s
    found.find(_steps(ladders[0]), _against_copy(ladders[0], copy))
    panels, tables = [], []
    for ladder in ladders:
        cub = timings.best(lambda timing: timing.is_cub, ladder[0].job)
        shown = ladder + ([cub] if cub else [])
        limit = [copy / 1e9 / (2 * ladder[0].kind.item_bytes)] if copy else []
        panels.append(
            panel(f"{quantity(ladder[0])}, {code(ladder[0].dist)}", rates(shown), common.impl_of, *limit)
        )
        tables.append(_table(ladder, cub, copy))
    line = (
        " The dashed line is a device copy of the same keys, which reads and writes each once."
        if copy
        else ""
    )
    text = caption(f"Each sort removes one cost of the sort before it.{line}", rungs)
    found.add(
        Chart(
            "ladder",
            "dots",
            "From the simplest GPU sort to the tuned one",
            text,
            LOG_THROUGHPUT,
            panels=panels,
        ),
        *tables,
    )
    return found


def rung_of(timing: Timing) -> int:
    return list(CHANGES).index(timing.impl) if timing.impl in CHANGES else len(CHANGES)


def _steps(ladder: list[Timing]) -> str:
    steps = (
        f"{upper.label} is {times(lower.time.value / upper.time.value)} as fast as {lower.label}"
        for lower, upper in pairwise(ladder)
    )
    return f"On {quantity(ladder[0])}, {listed(steps)}."


def _against_copy(ladder: list[Timing], copy: float | None) -> str:
    if not copy:
        return ""
    first, last = ladder[0], ladder[-1]
    return (
        f"{first.label} takes as long as {figure(first.copies(copy))} device copies of its input at "
        f"{bandwidth(copy / 1e9)}, and {last.label} as long as {figure(last.copies(copy))}."
    )


def _table(ladder: list[Timing], cub: Timing | None, copy: float | None) -> Table:
    gains = {upper: times(lower.time.value / upper.time.value) for lower, upper in pairwise(ladder)}
    header = ["Sort", "What it does", "Time", "Gkeys/s", "Speed-up over the row above"]
    rows = []
    for timing in ladder + ([cub] if cub else []):
        about = "the fastest CUB sort, for comparison" if timing is cub else CHANGES.get(timing.impl, "")
        row = [
            timing.label,
            about,
            duration(timing.time.value),
            figure(timing.rate.value),
            gains.get(timing, ""),
        ]
        if copy:
            row += [figure(timing.copies(copy)), percent(1 / timing.copies(copy))]
        rows.append(row)
    header += ["Time, in device copies", "Share of a copy's speed"] if copy else []
    return Table(f"The ladder on {quantity(ladder[0])}", header, rows, names=2)
