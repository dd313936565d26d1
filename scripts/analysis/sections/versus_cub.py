"""Our GPU sorts against the fastest CUB: by size, by distribution, on files, and in scratch memory."""

from collections.abc import Callable

from ..charts.model import Chart
from ..distributions import ADVERSARIAL, ORDERED
from ..pages.model import Section, Table
from ..timings import (
    Contest,
    Timing,
    Timings,
    best_supported,
    by_kind,
    contenders,
    general,
    grouped,
    leading_scope,
)
from ..words import code, is_power_of_two, listed, memory, percent, plural, size, times
from . import common
from .common import RATIO_BARS, SPEEDUP, SPREAD_COLUMNS, caption, contest_table, panel, quantity, speedups

QUOTED_KINDS = 2


def section(timings: Timings) -> Section:
    found = Section("Against CUB")
    everyone = leading_scope(
        contest.ours for contest in timings.against_cub(contenders(general(timings.gpu)))
    )
    if not everyone:
        return found
    each = list(grouped(everyone, lambda timing: timing.impl).values())
    for same in each:
        _add_kinds(found, timings, same)
    _add_sizes(found, timings, everyone)
    generated = [timing for timing in everyone if not timings.is_file(timing.dist)]
    _add_family(found, timings, "distribution", [t for t in generated if t.dist not in ADVERSARIAL])
    _add_family(found, timings, "adversarial input", [t for t in generated if t.dist in ADVERSARIAL])
    for same in each:
        contests = timings.against_cub(same)
        files = [contest for contest in contests if timings.is_file(contest.ours.dist)]
        between = [c for c in contests if not is_power_of_two(c.ours.n) and c not in files]
        found.add(
            contest_table(f"{same[0].name} on keys from files", files),
            contest_table(
                f"{same[0].name} at sizes between the powers of two", between, folded=len(between) > 12
            ),
            _scratch(contests),
        )
    return found


def _add_kinds(found: Section, timings: Timings, ours: list[Timing]) -> None:
    leading = [timing for of_kind in by_kind(ours).values() for timing in of_kind]
    chosen = best_supported((t for t in leading if t.dist == leading[0].dist), lambda timing: timing.kind)
    contests, first = timings.against_cub(chosen), chosen[0]
    leads = (f"{times(c.speedup.value)} for {c.ours.kind}" for c in contests[:QUOTED_KINDS])
    found.find(
        f"On {size(first.n)} {code(first.dist)} keys, the speed-up of {first.name} over "
        f"{common.fastest_cub(timings)} is {listed(leads)}."
    )
    found.add(contest_table(f"{first.name} on each type of key and value", contests))


def _add_sizes(found: Section, timings: Timings, everyone: list[Timing]) -> None:
    panels = [
        panel(common.input_of(sweep[0]), speedups(timings.against_cub(sweep)), common.size_of, 1)
        for sweep in common.size_sweeps(everyone)
    ]
    what = "Above the dashed line is faster than CUB."
    text = caption(what, everyone, RATIO_BARS)
    title = f"Speed-up over {common.fastest_cub(timings)} against size"
    found.add(Chart("cub-by-size", "lines", title, text, SPEEDUP, common.SIZES, panels))


def _add_family(found: Section, timings: Timings, noun: str, members: list[Timing]) -> None:
    sweeps = [timings.against_cub(sweep) for sweep in common.distribution_sweeps(members)]
    panels = [panel(quantity(sweep[0].ours), speedups(sweep), common.dist_of, 1) for sweep in sweeps]
    text = caption("Right of the dashed line is faster than CUB.", members, RATIO_BARS)
    title = f"Speed-up over {common.fastest_cub(timings)} on the {noun}s"
    found.add(Chart(f"cub-{f'{noun}s'.split()[0]}", "dots", title, text, SPEEDUP, panels=panels))
    everyone = (contest for sweep in sweeps for contest in sweep)
    for contests in grouped(everyone, lambda contest: contest.ours.impl).values():
        _add_means(found, noun, contests)


def _add_means(found: Section, noun: str, contests: list[Contest]) -> None:
    lines: dict[str, Callable[[str], bool]] = {
        "unsorted": lambda dist: dist not in ORDERED,
        "already sorted, reversed or constant": lambda dist: dist in ORDERED,
    }
    rows = []
    for line, belongs in lines.items():
        kinds = grouped((c for c in contests if belongs(c.ours.dist)), lambda contest: contest.ours.kind)
        rows += [[line, quantity(same[0].ours), *common.spread_cells(same)] for same in kinds.values()]
        for same in list(kinds.values())[:1]:
            inputs = f"{plural(len(same), noun)} of {quantity(same[0].ours)} that are {line}"
            found.find(f"On {inputs}, {common.averages(same, 'CUB')}.")
    title = f"The speed-up of {contests[0].ours.name} over CUB on the {noun}s"
    found.add(Table(title, ["Keys", "Input", *SPREAD_COLUMNS], rows, names=2, notes=1))


def _share(timing: Timing) -> float:
    return (timing.scratch_bytes or 0) / (timing.n * timing.kind.item_bytes)


def _scratch(contests: list[Contest]) -> Table:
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
    header = ["Input", "Data", contests[0].ours.name, "Share of the data", "CUB", "Share of the data"]
    return Table("Scratch memory beyond the second buffer, at the largest size of each type", header, rows)
