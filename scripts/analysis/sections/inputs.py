"""What the distribution, the key's width and values cost."""

from collections import Counter

from ..charts.model import Chart
from ..pages.model import Section, Table
from ..rows import Kind
from ..timings import Timing, Timings, best_supported, by_kind, general, grouped, leading_scope
from ..words import code, duration, listed, size, times
from . import common
from .common import LOG_THROUGHPUT, caption, panel, quantity, rates, thinned

BASE = Kind("u32")
COSTS = {
    Kind("u64"): "64-bit keys",
    Kind("u32", "u32"): "32-bit values",
}


def section(timings: Timings) -> Section:
    found = Section("Distributions, key width and values")
    for where, sorts in (("GPU", timings.gpu), ("CPU", timings.cpu)):
        generated = leading_scope(timing for timing in general(sorts) if not timings.is_file(timing.dist))
        _add_distributions(found, where, generated)
        _add_kinds(found, where, generated)
    return found


def _quoted(timings: list[Timing]) -> list[list[Timing]]:
    """The timings of the sort that a finding names: the tuned one, if it has several."""
    impls = grouped(sorted(timings, key=lambda timing: timing.role != "tuned"), lambda timing: timing.impl)
    return [same for same in impls.values() if len(same) > 1][:1]


def _add_distributions(found: Section, where: str, timings: list[Timing]) -> None:
    sweeps = common.distribution_sweeps(timings)
    if not sweeps:
        return
    panels = [
        panel(quantity(sweep[0]), rates(thinned(_on_several(sweep), most=3)), common.dist_of)
        for sweep in sweeps
    ]
    text = caption(f"The {where} sorts on each distribution; further right is faster.", timings)
    title = f"{where} sorts by distribution"
    found.add(Chart(f"distributions-{where.lower()}", "dots", title, text, LOG_THROUGHPUT, panels=panels))
    found.find(*map(_spread, _quoted(sweeps[0])))


def _on_several(sweep: list[Timing]) -> list[Timing]:
    """A slow sort that was timed on uniform keys alone would only stretch the axis."""
    counts = Counter(timing.impl for timing in sweep)
    return [timing for timing in sweep if counts[timing.impl] > 1] or sweep


def _spread(timings: list[Timing]) -> str:
    best, *_, worst = sorted(timings, key=lambda timing: timing.time.value)
    return (
        f"On {quantity(best)}, {best.name} takes from {duration(best.time.value)} ({code(best.dist)}) to "
        f"{duration(worst.time.value)} ({code(worst.dist)})."
    )


def _add_kinds(found: Section, where: str, timings: list[Timing]) -> None:
    leading = [timing for of_kind in by_kind(timings).values() for timing in of_kind]
    chosen = best_supported((t for t in leading if t.dist == leading[0].dist), lambda timing: timing.kind)
    if not common.has_many(chosen, lambda timing: timing.kind):
        return
    first = chosen[0]
    title = f"{where} sorts by key and value type"
    text = caption("A key with its value counts as one key; further right is faster.", chosen)
    panels = [
        panel(
            f"{size(first.n)} keys, {code(first.dist)}",
            rates(thinned(chosen)),
            lambda timing: str(timing.kind),
        )
    ]
    found.add(
        Chart(f"types-{where.lower()}", "dots", title, text, LOG_THROUGHPUT, panels=panels),
        _cost_table(chosen),
    )
    found.find(*map(_costs, _quoted(chosen)))


def _costs(timings: list[Timing]) -> str:
    taken = {timing.kind: timing.time.value for timing in timings}
    if BASE not in taken:
        return ""
    costs = [
        f"{times(taken[kind] / taken[BASE])} as long with {what}"
        for kind, what in COSTS.items()
        if kind in taken
    ]
    first = timings[0]
    return f"Compared with {size(first.n)} u32 keys, {first.name} takes {listed(costs)}." if costs else ""


def _cost_table(timings: list[Timing]) -> Table:
    base = timings[0]
    taken = {(timing.name, timing.kind): timing.time.value for timing in timings}
    impls = [
        impl
        for impl, same in grouped(timings, lambda timing: timing.name).items()
        if len(same) > 1 and (impl, base.kind) in taken
    ]
    rows = [
        [str(kind)]
        + [times(taken[i, kind] / taken[i, base.kind]) if (i, kind) in taken else "" for i in impls]
        for kind in dict.fromkeys(timing.kind for timing in timings)
        if impls and kind != base.kind
    ]
    return Table(f"Time relative to the same sort on {quantity(base)}", ["Input", *impls], rows)
