"""How the CPU sorts scale with threads, and how ours stands against the peers."""

from ..charts.model import Axis, Chart
from ..pages.model import Section, Table
from ..timings import Contest, Timing, Timings, best_supported, by_kind, fastest, grouped
from ..words import code, described, figure, listed, plural, rate, times
from . import common
from .common import CONTEST_COLUMNS, LOG_THROUGHPUT, caption, contest_cells, panel, quantity, rates

PEERS = ("vqsort", "ips4o", "qsort")
THREADS = Axis("threads", "counts")


def section(timings: Timings) -> Section:
    found = Section("The CPU sorts")
    every = [timing for timing in timings.every if not timing.on_gpu and timing.case.threads]
    kinds = list(by_kind(every).values())[:2]
    largest = [best_supported(of_kind, _threads) for of_kind in kinds]
    sweeps = [sweep for sweep in largest + _smallest_sweeps(kinds, largest) if _scaling(sweep)]
    if sweeps:
        found.find(*map(_gain, _scaling(sweeps[0])))
    contested = [_largest_contest(of_kind) for of_kind in kinds]
    found.find(*map(_against_peers, contested))
    panels = [
        panel(f"{quantity(sweep[0])}, {code(sweep[0].dist)}", rates(sweep), _threads) for sweep in sweeps
    ]
    text = caption("A sort that uses one thread is a single point.", every)
    found.add(
        Chart(
            "cpu-threads", "lines", "Throughput against thread count", text, LOG_THROUGHPUT, THREADS, panels
        ),
        *map(_table, largest),
        _losses(timings),
    )
    return found


def _threads(timing: Timing) -> int:
    return timing.case.threads


def _scaling(timings: list[Timing]) -> list[list[Timing]]:
    """The timings of each sort that was given several thread counts."""
    ours_first = sorted(timings, key=lambda timing: (timing.impl != "parallel", _threads(timing)))
    impls = grouped(ours_first, lambda timing: timing.impl)
    return [same for same in impls.values() if len(same) > 1]


def _smallest_sweeps(kinds: list[list[Timing]], largest: list[list[Timing]]) -> list[list[Timing]]:
    """More threads should not slow a small array, so the chart shows one too."""
    found = []
    for of_kind, large in zip(kinds, largest, strict=True):
        small = [timing for timing in of_kind if timing.n < large[0].n]
        sizes = grouped(small, lambda timing: timing.n)
        found += sorted(sizes.values(), key=lambda same: (-len(set(map(_threads, same))), same[0].n))[:1]
    return found


def _gain(sweep: list[Timing]) -> str:
    few, many = sweep[0], sweep[-1]
    return (
        f"On {quantity(few)}, {code(few.impl)} goes from {rate(few.rate.value)} on "
        f"{plural(_threads(few), 'thread')} to {rate(many.rate.value)} on {_threads(many)}, "
        f"{times(few.time.value / many.time.value)} the speed."
    )


def _largest_contest(timings: list[Timing]) -> list[Timing]:
    """The timings at the largest size where ours met the most peers."""
    rivals = [timing for timing in timings if timing.impl in ("parallel", "vqsort", "ips4o")]
    sizes = {timing.n for timing in best_supported(rivals, lambda timing: timing.impl)}
    return [timing for timing in timings if timing.n in sizes]


def _against_peers(timings: list[Timing]) -> str:
    """Ours against each peer at its best, given no more threads than that peer had."""
    leads = []
    for name in ("vqsort", "ips4o", "serial"):
        peer = fastest(timing for timing in timings if timing.impl == name)
        most = max((_threads(timing) for timing in timings if timing.impl == name), default=0)
        ours = fastest(timing for timing in timings if timing.impl == "parallel" and _threads(timing) <= most)
        if peer and ours:
            speedup = times(peer.time.value / ours.time.value)
            leads.append(f"{speedup} over {code(name)} ({plural(most, 'thread')} each)")
    return (
        f"The speed-up of {code('parallel')} on {quantity(timings[0])} is {listed(leads)}." if leads else ""
    )


def _table(timings: list[Timing]) -> Table:
    counts = sorted(set(map(_threads, timings)))
    rows = []
    for impl, same in grouped(timings, lambda timing: timing.impl).items():
        measured = {_threads(timing): figure(timing.rate.value * 1e3) for timing in same}
        rows.append([code(impl), *(measured.get(count, "") for count in counts)])
    header = ["Sort", *(plural(count, "thread") for count in counts)]
    return Table(f"Millions of keys a second on {described(timings[0].case)}", header, rows)


def _losses(timings: Timings) -> Table:
    contests = timings.against(PEERS, [timing for timing in timings.cpu if timing.impl == "parallel"])
    lost: list[Contest] = sorted((c for c in contests if c.speedup.value < 1), key=lambda c: c.speedup.value)
    rows = [
        [common.dist_of(c.ours), quantity(c.ours), str(_threads(c.ours)), *contest_cells(c)] for c in lost
    ]
    title = f"Every case in which {code('parallel')} has a longer median than a peer at its best"
    return Table(title, ["Keys", "Input", "Threads", *CONTEST_COLUMNS], rows, names=2, folded=len(rows) > 12)
