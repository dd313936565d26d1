"""Axes, panels and phrases that several sections use."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from statistics import geometric_mean
from typing import NamedTuple

from ..charts.model import MOST_SERIES, Axis, Panel, Point, series_of
from ..charts.styles import FASTEST_CUB
from ..distributions import ORDERED, dist_rank
from ..pages.model import Table
from ..rows import SCOPES, Estimate, Kind
from ..timings import Contest, Timing, Timings, best_supported, by_kind, grouped, named
from ..words import code, duration, interval, listed, size, times

SIZES = Axis("size (keys)", "sizes")
THROUGHPUT = Axis("throughput (Gkeys/s)")
LOG_THROUGHPUT = Axis("throughput (Gkeys/s, log scale)", "log")
SPEEDUP = Axis("speed-up over CUB (×, log scale)", "log")
SCOPE_MEANINGS = {
    "device": "GPU time alone, by CUDA events",
    "call": "wall clock until the result is ready",
    "transfer": "wall clock with upload and download",
}
MEDIAN_BARS = "Points are medians, and bars are 95% intervals."
RATIO_BARS = "Points are ratios of medians, and bars are 95% intervals."
CONTEST_COLUMNS = ["Time", "Rival", "Rival's time", "Speed-up", "95% interval"]
SPREAD_COLUMNS = ["Cases", "Mean", "Worst", "Best", "Worst case"]


def caption(what: str, timings: Iterable[Timing], bars: str = MEDIAN_BARS) -> str:
    used = {timing.scope for timing in timings}
    scopes = [f"{code(scope)} ({SCOPE_MEANINGS[scope]})" for scope in SCOPES if scope in used]
    return f"{what} Timed as {listed(scopes)}. {bars}" if scopes else what


def left_undrawn(drawn: int, inputs: int) -> str:
    return f" The chart has {drawn} of the {inputs} inputs measured." if drawn < inputs else ""


def input_of(timing: Timing) -> str:
    return f"{timing.kind}, {code(timing.dist)}"


def quantity(timing: Timing) -> str:
    return f"{size(timing.n)} {timing.kind}"


def scoped(timing: Timing) -> str:
    return f"{code(timing.scope)} scope"


def has_many(timings: Iterable[Timing], what: Callable[[Timing], object]) -> bool:
    return len({what(timing) for timing in timings}) > 1


def size_sweeps(timings: Iterable[Timing]) -> list[list[Timing]]:
    """For each kind that some sort was given at several sizes, the timings of its leading distribution."""
    return [
        sweep
        for sweep in by_kind(timings).values()
        if any(len(one) > 1 for one in grouped(sweep, lambda timing: timing.impl).values())
    ]


def distribution_sweeps(timings: Iterable[Timing]) -> list[list[Timing]]:
    """For each kind with several distributions, its timings at the size that has most of them."""
    kinds = grouped(timings, lambda timing: timing.kind)
    sweeps = (
        best_supported(kinds[kind], lambda timing: timing.dist)
        for kind in sorted(kinds, key=lambda k: k.rank)
    )
    return [
        sorted(sweep, key=lambda timing: dist_rank(timing.dist))
        for sweep in sweeps
        if has_many(sweep, lambda timing: timing.dist)
    ]


def panel(
    title: str, values: Iterable[tuple[Timing, Estimate]], at: Callable[[Timing], float | str], *lines: float
) -> Panel:
    """A series for each implementation."""
    return Panel(title, series_of((timing.impl, Point(at(timing), value)) for timing, value in values), lines)


def thinned(timings: list[Timing], most: int = MOST_SERIES) -> list[Timing]:
    """For a chart that would be crowded. CUB's sorts become one series, the fastest in each case, and
    thrust-cached goes, since it runs CUB's kernels and its points would lie on theirs."""
    if len({timing.impl for timing in timings}) <= most:
        return timings
    races = grouped((timing for timing in timings if timing.is_cub), lambda timing: timing.job).values()
    winners = (min(race, key=lambda timing: timing.time.value) for race in races)
    cub = [replace(timing, case=timing.case._replace(impl=FASTEST_CUB)) for timing in winners]
    return [t for t in timings if not t.is_cub and not (cub and t.impl == "thrust-cached")] + cub


def rates(timings: Iterable[Timing]) -> list[tuple[Timing, Estimate]]:
    return [(timing, timing.rate) for timing in timings]


def speedups(contests: Iterable[Contest]) -> list[tuple[Timing, Estimate]]:
    return [(contest.ours, contest.speedup) for contest in contests]


def size_of(timing: Timing) -> int:
    return timing.n


def dist_of(timing: Timing) -> str:
    return code(timing.dist)


def impl_of(timing: Timing) -> str:
    return timing.label


def contest_cells(contest: Contest) -> list[str]:
    ours, rival, speedup = contest.ours, contest.rival, contest.speedup
    return [
        duration(ours.time.value),
        rival.label,
        duration(rival.time.value),
        times(speedup.value),
        interval(speedup),
    ]


def contest_table(title: str, contests: list[Contest], *, folded: bool = False) -> Table:
    on_gpu = all(contest.ours.on_gpu for contest in contests)
    rows = []
    for contest in contests:
        ours = contest.ours
        setting = code(ours.scope) if on_gpu else str(ours.case.threads)
        rows.append([code(ours.dist), quantity(ours), setting, *contest_cells(contest)])
    header = ["Distribution", "Input", "Scope" if on_gpu else "Threads", *CONTEST_COLUMNS]
    return Table(title, header, rows, names=3, folded=folded)


def table_by_size(
    title: str, header: list[str], cells: Iterable[tuple[tuple[str, ...], int, float]]
) -> Table:
    """Each cell is its row's names, a size and a ratio. The sizes become columns."""
    rows: dict[tuple[str, ...], dict[int, str]] = {}
    for names, n, ratio in cells:
        rows.setdefault(names, {})[n] = times(ratio)
    sizes = sorted({n for row in rows.values() for n in row})
    body = [[*names, *(row.get(n, "") for n in sizes)] for names, row in rows.items()]
    return Table(title, [*header, *map(size, sizes)], body, names=len(header))


def in_order(timings: Iterable[Timing]) -> list[Timing]:
    return sorted(timings, key=lambda timing: (timing.kind.rank, dist_rank(timing.dist), timing.n))


def against_itself(timings: Timings, ours: Iterable[Timing], change: Callable[[Kind], Kind]) -> list[Contest]:
    """Each timing beside the same sort's on the changed kind of job."""
    pairs = ((t, timings.best(named(t.impl), t.job._replace(kind=change(t.kind)))) for t in in_order(ours))
    return [Contest(timing, other) for timing, other in pairs if other]


def cost_table(title: str, contests: list[Contest]) -> Table:
    """For the contests of against_itself()."""
    cells = (((c.ours.name, input_of(c.ours)), c.ours.n, 1 / speedup_of(c)) for c in contests)
    return table_by_size(title, ["Sort", "Input"], cells)


def fastest_cub(timings: Timings) -> str:
    return f"the fastest {timings.run.version('cub') or 'CUB'} sort"


def speedup_of(contest: Contest) -> float:
    return contest.speedup.value


class Spread(NamedTuple):
    mean: float  # geometric
    worst: Contest
    best: Contest


def spread(contests: list[Contest]) -> Spread:
    mean = geometric_mean(map(speedup_of, contests))
    return Spread(mean, min(contests, key=speedup_of), max(contests, key=speedup_of))


def spread_cells(contests: list[Contest]) -> list[str]:
    mean, worst, best = spread(contests)
    figures = map(times, (mean, speedup_of(worst), speedup_of(best)))
    return [str(len(contests)), *figures, f"{code(worst.ours.dist)} {worst.ours.kind}"]


def averages(contests: list[Contest], rival: str) -> str:
    """No mean is given without its worst case."""
    mean, worst, _ = spread(contests)
    least = times(speedup_of(worst))
    return f"{worst.ours.name} averages {times(mean)} the speed of {rival}, and {least} at worst"


def without_ordered(contests: list[Contest]) -> str:
    """Follows a count of cases, where a table counts more than a mean does."""
    ordered = sum(contest.ours.dist in ORDERED for contest in contests)
    return f", leaving out {ordered} already sorted, reversed or constant" if ordered else ""


def ahead_from(contests: Sequence[Contest]) -> str:
    """From which size our side wins for good."""
    ordered = sorted(contests, key=lambda contest: contest.ours.n)
    losses = [index for index, contest in enumerate(ordered) if contest.speedup.value <= 1]
    if not losses:
        return f"faster at every size measured (from {size(ordered[0].ours.n)} keys)"
    if len(losses) == len(ordered):
        return "slower at every size measured"
    if losses[-1] == len(ordered) - 1:
        return "faster only at some smaller sizes"
    return f"faster from {size(ordered[losses[-1] + 1].ours.n)} keys up"
