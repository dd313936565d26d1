"""Where hybrid beats the faster CUB, and where it does not."""

from collections.abc import Callable
from statistics import geometric_mean

from ..charts.model import Axis, Chart
from ..pages.model import Section, Table
from ..timings import (
    CUB,
    DISTRIBUTIONS,
    GPU_PEERS,
    Contest,
    Timing,
    Timings,
    best_supported,
    by_kind,
    grouped,
    leading_scope,
)
from ..words import code, described, is_power_of_two, listed, memory, percent, plural, size, size_span, times
from . import common
from .common import CONTEST_COLUMNS, RATIO_BARS, caption, contest_cells, panel, quantity, scoped, speedups

SPEEDUP = Axis("speed-up over CUB (×, log scale)", "log")
HYBRID = code("hybrid")


def section(timings: Timings) -> Section:
    found = Section("Against CUB")
    # Our tuned sorts, and any that a user has added.
    contenders = [t for t in timings.gpu if t.impl not in (*GPU_PEERS, "naive", "bitwise")]
    everyone = leading_scope(contest.ours for contest in timings.against(CUB, contenders))
    if not everyone:
        return found
    hybrid = [timing for timing in everyone if timing.impl == "hybrid"]
    contests = timings.against(CUB, hybrid)
    all_scopes = timings.against(CUB, [timing for timing in contenders if timing.impl == "hybrid"])
    found.add(
        f"“CUB” is the faster of {code('cub')} (a 32-bit count) and {code('cub64')} (a 64-bit count) in each "
        "case, of those that were measured. A speed-up is CUB's time over ours: above 1 we are ahead."
    )
    if contests:
        found.find(_large_arrays(timings, hybrid), _sizes(timings, hybrid))
        found.find(*_tally(all_scopes))
    _add_sizes(found, timings, everyone)
    _add_distributions(found, timings, everyone)
    files = [contest for contest in contests if timings.is_file(contest.ours.dist)]
    between = [c for c in contests if not is_power_of_two(c.ours.n) and not timings.is_file(c.ours.dist)]
    if files:
        leads = (f"{times(c.speedup.value)} on {code(c.ours.dist)} ({c.ours.kind})" for c in files)
        found.find(f"On keys from files the speed-up of {HYBRID} over CUB is {listed(leads)}.")
    losses = sorted((c for c in all_scopes if c.speedup.value < 1), key=lambda contest: contest.speedup.value)
    found.add(
        _table(f"{HYBRID} on keys from files", files),
        _table(f"{HYBRID} at sizes between the powers of two", between, folded=len(between) > 12),
        _table(
            f"Every case in which {HYBRID} has a longer median than CUB, worst first",
            losses,
            folded=len(losses) > 40,
        ),
    )
    _add_scratch(found, contests)
    return found


def _speedup_of(contest: Contest) -> float:
    return contest.speedup.value


def _large_arrays(timings: Timings, hybrid: list[Timing]) -> str:
    leading = [timing for of_kind in by_kind(hybrid).values() for timing in of_kind]
    chosen = best_supported((t for t in leading if t.dist == leading[0].dist), lambda timing: timing.kind)
    ascending = [timing for timing in chosen if timing.kind.order == "asc"] or chosen
    leads = (f"{times(c.speedup.value)} on {c.ours.kind}" for c in timings.against(CUB, ascending))
    first = chosen[0]
    return (
        f"At {size(first.n)} ({code(first.dist)}, {scoped(first)}) the speed-up of {HYBRID} over the faster "
        f"CUB is {listed(leads)}."
    )


def _sizes(timings: Timings, hybrid: list[Timing]) -> str:
    contests = timings.against(CUB, [timing for sweep in common.size_sweeps(hybrid) for timing in sweep])
    if not contests:
        return ""
    least, most = min(contests, key=_speedup_of), max(contests, key=_speedup_of)
    return (
        f"Over the sizes {size_span(c.ours.n for c in contests)} it ranges from {times(least.speedup.value)} "
        f"({quantity(least.ours)}) to {times(most.speedup.value)} ({quantity(most.ours)})."
    )


def _tally(contests: list[Contest]) -> list[str]:
    ahead = sum(contest.speedup.low > 1 for contest in contests)
    behind = sum(contest.speedup.high < 1 for contest in contests)
    worst = min(contests, key=_speedup_of)
    return [
        f"Of {plural(len(contests), 'case')} against CUB in all scopes, {HYBRID} is ahead in {ahead}, "
        f"behind in {behind}, and level within the intervals in {len(contests) - ahead - behind}.",
        f"Its worst is {times(worst.speedup.value)}, on {described(worst.ours.case)} in the "
        f"{scoped(worst.ours)}.",
    ]


def _add_sizes(found: Section, timings: Timings, everyone: list[Timing]) -> None:
    panels = [
        panel(common.input_of(sweep[0]), speedups(timings.against(CUB, sweep)), common.size_of, 1)
        for sweep in common.size_sweeps(everyone)
    ]
    what = "Every size measured, those between the powers of two included. The dashed line is CUB."
    text = caption(what, everyone, RATIO_BARS)
    found.add(
        Chart("cub-by-size", "lines", "Speed-up over CUB against size", text, SPEEDUP, common.SIZES, panels)
    )


def _add_distributions(found: Section, timings: Timings, everyone: list[Timing]) -> None:
    sets: dict[str, Callable[[str], bool]] = {
        "distributions": lambda dist: dist in DISTRIBUTIONS,
        "adversarial inputs": lambda dist: dist not in DISTRIBUTIONS and not timings.is_file(dist),
    }
    for name, belongs in sets.items():
        sweeps = common.distribution_sweeps(timing for timing in everyone if belongs(timing.dist))
        panels = [panel(quantity(s[0]), speedups(timings.against(CUB, s)), common.dist_of, 1) for s in sweeps]
        ours = [timings.against(CUB, [timing for timing in s if timing.impl == "hybrid"]) for s in sweeps]
        ours = [contests for contests in ours if contests]
        about = "Inputs written to hurt a top-down sort." if name != "distributions" else "Each distribution."
        text = caption(f"{about} The dashed line is CUB.", everyone, RATIO_BARS)
        header = ["Input", "Worst on", "Best on", "Count", "Geometric mean", "Worst", "Best"]
        found.add(
            Chart(
                f"cub-{name.split()[0]}",
                "dots",
                f"Speed-up over CUB on the {name}",
                text,
                SPEEDUP,
                panels=panels,
            ),
            Table(f"{HYBRID} against CUB over the {name}", header, [_summary(one) for one in ours], names=3),
        )
        if ours:
            found.find(_means(name, ours))


def _mean(contests: list[Contest]) -> str:
    return times(geometric_mean(map(_speedup_of, contests)))


def _means(name: str, sweeps: list[list[Contest]]) -> str:
    means = (f"{_mean(sweep)} on {quantity(sweep[0].ours)}" for sweep in sweeps)
    worst = min((contest for sweep in sweeps for contest in sweep), key=_speedup_of)
    return (
        f"Over {max(map(len, sweeps))} {name} the geometric mean of {HYBRID}'s speed-up over CUB is "
        f"{listed(means)}; the worst is {times(worst.speedup.value)}, on {code(worst.ours.dist)} "
        f"{worst.ours.kind}."
    )


def _summary(contests: list[Contest]) -> list[str]:
    worst, best = min(contests, key=_speedup_of), max(contests, key=_speedup_of)
    names = quantity(worst.ours), code(worst.ours.dist), code(best.ours.dist)
    return [
        *names,
        str(len(contests)),
        _mean(contests),
        times(worst.speedup.value),
        times(best.speedup.value),
    ]


def _table(title: str, contests: list[Contest], *, folded: bool = False) -> Table:
    rows = [[code(c.ours.dist), quantity(c.ours), code(c.ours.scope), *contest_cells(c)] for c in contests]
    return Table(title, ["Keys", "Input", "Scope", *CONTEST_COLUMNS], rows, names=3, folded=folded)


def _share(timing: Timing) -> float:
    return (timing.scratch_bytes or 0) / (timing.n * timing.kind.item_bytes)


def _add_scratch(found: Section, contests: list[Contest]) -> None:
    known = (c for c in contests if c.ours.scratch_bytes is not None and c.rival.scratch_bytes is not None)
    kinds = grouped(known, lambda contest: contest.ours.kind)
    largest = [
        max(kinds[kind], key=lambda contest: (contest.ours.n, _share(contest.ours)))
        for kind in sorted(kinds, key=lambda kind: kind.rank)
    ]
    rows = [
        [quantity(c.ours), memory(c.ours.n * c.ours.kind.item_bytes)]
        + [cell for t in (c.ours, c.rival) for cell in (memory(t.scratch_bytes or 0), percent(_share(t)))]
        for c in largest
    ]
    header = ["Input", "Data", f"{HYBRID}'s scratch", "Share", "CUB's scratch", "Share"]
    found.add(
        Table("Scratch memory beyond the second buffer, at the largest size of each kind", header, rows)
    )
    if largest:
        ours, rival = largest[0].ours, largest[0].rival
        found.find(
            f"Beyond the second buffer, {HYBRID} takes {memory(ours.scratch_bytes or 0)} of scratch for "
            f"{quantity(ours)}, {percent(_share(ours))} of the data; CUB takes "
            f"{memory(rival.scratch_bytes or 0)}."
        )
