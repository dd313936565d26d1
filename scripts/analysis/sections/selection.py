"""Top-k and other slices of the sort: against the top-k peers, a full sort, and one read of the keys."""

import re

from ..charts.model import Axis, Chart, Panel, Point, series_of
from ..charts.styles import FULL_SORT, ONE_READ
from ..distributions import ORDERED, dist_rank
from ..pages.model import Section, Table
from ..rows import Estimate
from ..timings import Contest, Timing, Timings, contenders, fastest, grouped, leading_scope
from ..words import code, duration, figure, listed, plural, size, times
from . import common
from .common import caption

TIME = Axis("time (µs, log scale)", "log")
MOST_PANELS = 4


def section(timings: Timings) -> Section:
    found = Section("Selection")
    if not timings.selections:
        return found
    found.add(
        "A selection returns k consecutive ranks of each row's sorted order: the top k, unless a first rank "
        "is given. A peer marked “unsorted” returns its keys in any order, which is less work. “Full sort” "
        "is the fastest of the timed ways to get the same result by sorting everything."
    )
    for contests in grouped(against_cub(timings), lambda contest: contest.ours.impl).values():
        found.find(_finding(timings, contests))
    for on_gpu in (True, False):
        found.add(chart(timings, on_gpu=on_gpu))
        for same in grouped(_ours(timings, on_gpu), lambda timing: timing.impl).values():
            found.add(_table(timings, same))
    return found


def _measured(timings: Timings, on_gpu: bool) -> list[Timing]:
    """By size within each input, and first the input that has most cases."""
    chosen = leading_scope(timing for timing in timings.selections if timing.on_gpu == on_gpu)
    inputs = grouped(sorted(chosen, key=lambda t: (t.n, t.kind.rank)), input_of).values()
    ranked = sorted(inputs, key=lambda same: (-_cases(same), dist_rank(same[0].dist), same[0].kind.rank))
    return [timing for same in ranked for timing in same]


def _cases(timings: list[Timing]) -> int:
    return len({timing.job for timing in timings})


def _ours(timings: Timings, on_gpu: bool) -> list[Timing]:
    return contenders([timing for timing in _measured(timings, on_gpu) if not timing.full_sort])


def against_cub(timings: Timings) -> list[Contest]:
    return timings.against_cub(_ours(timings, on_gpu=True))


def input_of(timing: Timing) -> str:
    """Without the layout and the slice, which vary within a chart."""
    kind = timing.kind
    indices = f", {kind.value} indices" if kind.value != "none" else ""
    return f"{kind._replace(value='none', segments='', k=None)}{indices}, {code(timing.dist)}"


def _shape(timing: Timing) -> str:
    layout = timing.kind.segments
    if rows := re.fullmatch(r"(rows|ragged)-([1-9]\d{0,18})", layout):
        return f"{timing.n // int(rows[2]):,} × {'up to ' if rows[1] == 'ragged' else ''}{int(rows[2]):,}"
    return f"{size(timing.n)} in {code(layout)}" if layout else f"1 × {size(timing.n)}"


def _slice(timing: Timing) -> str:
    k, first = timing.kind.k or 0, timing.kind.first
    return _count(k) + (f" from rank {_count(first)}" if first else "")


def _count(count: int) -> str:
    return size(count) if count > 10_000 else f"{count:,}"


def _read_ns(timings: Timings, timing: Timing) -> float | None:
    copy = timings.run.copy_bytes_per_s
    return timing.keys * timing.kind.key_bytes / copy * 1e9 if copy and timing.on_gpu else None


def _finding(timings: Timings, contests: list[Contest]) -> str:
    counted = [contest for contest in contests if contest.ours.dist not in ORDERED]
    if not counted:
        return ""
    cases = plural(len(counted), "case") + common.without_ordered(contests)
    rival = f"the fastest {timings.run.version('cub') or 'CUB'} top-k or sort"
    unsorted = sum(not contest.rival.sorted for contest in counted)
    note = f"; in {unsorted:,} of them that rival leaves its output unsorted" if unsorted else ""
    averages = common.averages(counted, rival)
    return f"On top-k and other selections ({cases}), {averages}{note}.{_missing_rivals(timings, counted)}"


def _missing_rivals(timings: Timings, contests: list[Contest]) -> str:
    """A peer that the build left out might have been the fastest."""
    jobs = {contest.ours.job for contest in contests}
    missing = [row.case for row in timings.run.rows.values() if row.not_compiled and row.case.job in jobs]
    if not missing:
        return ""
    names, count = listed(sorted({code(case.impl) for case in missing})), len({case.job for case in missing})
    return f" The build lacked {names} for {count:,} of them, so there the lead may be smaller."


def _panel(timings: Timings, members: list[Timing]) -> Panel:
    points = []
    for race in grouped(members, lambda timing: timing.job).values():
        taken = {timing.impl: timing.time for timing in race if not timing.full_sort}
        if whole := fastest(timing for timing in race if timing.full_sort):
            taken[FULL_SORT] = whole.time
        if read := _read_ns(timings, race[0]):
            taken[ONE_READ] = Estimate(read, read, read)
        row = f"{_shape(race[0])}, k = {_slice(race[0])}"
        points += [(name, Point(row, time.scaled(1e-3))) for name, time in taken.items()]
    return Panel(
        input_of(members[0]), series_of(points), rows=list(dict.fromkeys(str(p.at) for _, p in points))
    )


def chart(timings: Timings, *, on_gpu: bool) -> Chart | None:
    measured = _measured(timings, on_gpu)
    if not measured:
        return None
    inputs = list(grouped(measured, input_of).values())
    shown = [same for same in inputs if _cases(same) == _cases(inputs[0])][:MOST_PANELS]
    what = "Further left is faster. A label gives rows × row length, and k."
    if _read_ns(timings, measured[0]):
        what += " “One read” is the time to read the keys once at the bandwidth of a device copy."
    what += common.left_undrawn(len(shown), len(inputs))
    where = measured[0].device
    return Chart(
        f"selection-{where.lower()}",
        "dots",
        f"Selection on the {where}",
        caption(what, measured),
        TIME,
        panels=[_panel(timings, same) for same in shown],
        unsorted=frozenset(timing.impl for timing in measured if not timing.sorted),
    )


def _rival_cells(ours: Timing, rival: Timing | None) -> list[str]:
    if not rival:
        return ["", "", ""]
    return [rival.label, duration(rival.time.value), times(Contest(ours, rival).speedup.value)]


def _table(timings: Timings, ours: list[Timing]) -> Table:
    header = ["Input", "Rows × length", "k", "Time", "Time, in reads of the keys"]
    header += ["Top-k peer", "Its time", "Speed-up", "Full sort", "Its time", "Speed-up"]
    on_gpu = ours[0].on_gpu
    rows = []
    for timing in ours:
        peer = timings.best(lambda t: t.on_gpu == on_gpu and t.role == "peer" and not t.full_sort, timing.job)
        whole = timings.best(lambda t: t.on_gpu == on_gpu and t.full_sort, timing.job)
        read = _read_ns(timings, timing)
        names = input_of(timing), _shape(timing), _slice(timing)
        taken = duration(timing.time.value), figure(timing.time.value / read) if read else ""
        rows.append([*names, *taken, *_rival_cells(timing, peer), *_rival_cells(timing, whole)])
    filled = [column for column in range(len(header)) if any(row[column] for row in rows)]
    title = f"{ours[0].name} on each selection"
    return Table(title, [header[c] for c in filled], [[row[c] for c in filled] for row in rows], names=2)
