"""How the CPU sorts scale with threads, and how ours stands against the peers."""

from ..charts.model import Axis, Chart
from ..pages.model import Section, Table
from ..timings import Contest, Timing, Timings, best_supported, by_kind, fastest, general, grouped
from ..words import code, described, figure, plural, rate, times
from .common import LOG_THROUGHPUT, caption, contest_table, panel, quantity, rates

THREADS = Axis("threads", "counts")


def section(timings: Timings) -> Section:
    found = Section("CPU sorts")
    every = [timing for timing in general(timings.every) if not timing.on_gpu]
    kinds = list(by_kind(every).values())[:2]
    largest = [best_supported(of_kind, _threads) for of_kind in kinds]
    sweeps = [sweep for sweep in largest + _smallest_sweeps(kinds, largest) if _scaling(sweep)]
    contests = [contest for of_kind in kinds for contest in _contests(of_kind)]
    if contests:
        found.find(_lead(contests[0], timings))
    if sweeps:
        found.find(*map(_gain, _scaling(sweeps[0])))
    panels = [
        panel(f"{quantity(sweep[0])}, {code(sweep[0].dist)}", rates(sweep), _threads) for sweep in sweeps
    ]
    text = caption("Higher is faster. A single-threaded sort is one point.", every)
    found.add(
        Chart(
            "cpu-threads", "lines", "Throughput against thread count", text, LOG_THROUGHPUT, THREADS, panels
        ),
        *map(_table, largest),
        contest_table(f"{contests[0].ours.name} against each other sort", contests) if contests else None,
    )
    return found


def _threads(timing: Timing) -> int:
    return timing.case.threads


def _scaling(timings: list[Timing]) -> list[list[Timing]]:
    """The timings of each sort that was given several thread counts."""
    ours_first = sorted(timings, key=lambda timing: (timing.role != "tuned", _threads(timing)))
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
        f"On {quantity(few)}, {few.name} goes from {rate(few.rate.value)} on "
        f"{plural(_threads(few), 'thread')} to {rate(many.rate.value)} on {_threads(many)}, "
        f"{times(few.time.value / many.time.value)} the speed."
    )


def _contests(timings: list[Timing]) -> list[Contest]:
    """Our tuned sort against each other sort at the largest size where they met, and with no more threads.
    The peers come first, and the closest of them first of all."""
    tuned = [timing for timing in timings if timing.role == "tuned"]
    found = []
    for rival in grouped((t for t in timings if t.role != "tuned"), lambda timing: timing.impl).values():
        met = []
        for same in grouped(rival, lambda timing: timing.n).values():
            most = max(map(_threads, same))
            ours = fastest(timing for timing in tuned if timing.n == same[0].n and _threads(timing) <= most)
            if ours and (theirs := fastest(same)):
                met.append(Contest(ours, theirs))
        found += sorted(met, key=lambda contest: contest.ours.n)[-1:]
    return sorted(found, key=lambda contest: (contest.rival.role != "peer", contest.speedup.value))


def _lead(contest: Contest, timings: Timings) -> str:
    ours, rival = contest.ours, contest.rival
    threads = f" on {_threads(rival)}" if _threads(rival) != _threads(ours) else ""
    return (
        f"On {quantity(ours)} and {plural(_threads(ours), 'CPU thread')}, {ours.name} has "
        f"{times(contest.speedup.value)} the speed of {timings.versioned(rival)}{threads}."
    )


def _table(timings: list[Timing]) -> Table:
    counts = sorted(set(map(_threads, timings)))
    rows = []
    for same in grouped(timings, lambda timing: timing.impl).values():
        measured = {_threads(timing): figure(timing.rate.value * 1e3) for timing in same}
        rows.append([same[0].name, *(measured.get(count, "") for count in counts)])
    header = ["Sort", *(plural(count, "thread") for count in counts)]
    return Table(f"Millions of keys per second on {described(timings[0].case)}", header, rows)
