"""What the sections on narrow keys and on argsort both show of their jobs."""

from ..charts.model import Chart
from ..distributions import ORDERED
from ..pages.model import Section, Table
from ..timings import Contest, Timing, Timings, contenders, grouped, leading_scope
from ..words import duration, plural, rate, size, size_span
from . import common
from .common import RATIO_BARS, SIZES, SPEEDUP, caption, input_of, panel, speedups

MOST_PANELS = 6


def against_cub(timings: Timings, members: list[Timing]) -> list[Contest]:
    on_gpu = leading_scope(timing for timing in members if timing.on_gpu)
    return timings.against_cub(contenders(common.in_order(on_gpu)))


def add_family(found: Section, timings: Timings, members: list[Timing], name: str, subject: str) -> None:
    """`name` is the chart's, and `subject` follows "on" in a sentence."""
    contests = against_cub(timings, members)
    cub = common.fastest_cub(timings)
    sweeps = [same for same in grouped(contests, lambda c: input_of(c.ours)).values() if _sizes(same) > 1]
    panels = [panel(input_of(same[0].ours), speedups(same), common.size_of, 1) for same in sweeps]
    cut = common.left_undrawn(MOST_PANELS, len(panels))
    text = caption(
        f"Above the dashed line is faster than CUB.{cut}", (contest.ours for contest in contests), RATIO_BARS
    )
    found.add(
        Chart(name, "lines", f"Speed-up over {cub} on {subject}", text, SPEEDUP, SIZES, panels[:MOST_PANELS])
    )
    for same in grouped(contests, lambda contest: contest.ours.impl).values():
        if unordered := [contest for contest in same if contest.ours.dist not in ORDERED]:
            cases = f"{plural(len(unordered), 'case')} of {size_span(c.ours.n for c in unordered)} keys"
            cases += common.without_ordered(same)
            found.find(f"On {subject} ({cases}), {common.averages(unordered, cub)}.")
        largest = {input_of(contest.ours): contest for contest in same}
        found.add(
            speedup_table(same),
            common.contest_table("The times at the largest size of each input", list(largest.values())),
        )
    found.add(_without_cub(timings, members))


def _sizes(contests: list[Contest]) -> int:
    return len({contest.ours.n for contest in contests})


def speedup_table(contests: list[Contest], condition: str = "") -> Table:
    cells = (((input_of(c.ours),), c.ours.n, c.speedup.value) for c in contests)
    return common.table_by_size(
        f"The speed-up of {contests[0].ours.name} over CUB{condition}", ["Input"], cells
    )


def _without_cub(timings: Timings, members: list[Timing]) -> Table:
    rows = []
    for same in grouped(common.in_order(members), lambda timing: (timing.on_gpu, input_of(timing))).values():
        largest = leading_scope(timing for timing in same if timing.n == same[-1].n)
        if not timings.against_cub(same):
            rows += [
                [input_of(t), t.label, size(t.n), duration(t.time.value), rate(t.rate.value)] for t in largest
            ]
    header = ["Input", "Sort", "Keys", "Time", "Throughput"]
    return Table(
        "Cases with no CUB time to compare, such as the CPU's", header, rows, names=2, folded=len(rows) > 12
    )
