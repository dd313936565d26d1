"""The best way to reverse an array of records."""

from ..charts.model import Axis, Chart, Panel
from ..pages.model import Section, Table
from ..rows import Estimate
from ..timings import Timing, Timings, best_supported, by_kind, grouped, leading_scope
from ..words import code, duration, figure, memory, percent
from . import common
from .common import caption, panel, scoped

BANDWIDTH = Axis("read and written (GB/s)")


def section(timings: Timings) -> Section:
    found = Section("Mirroring records")
    kinds = list(by_kind(timings.mirrors).values())
    if not kinds:
        return found
    largest = [_ranked(best_supported(of_kind, common.impl_of)) for of_kind in kinds]
    copy = timings.run.copy_bytes_per_s
    found.find(_ways(largest[0]))
    line = " The dashed line is the bandwidth of one large device copy." if copy else ""
    text = caption(f"Bandwidth counts one read and one write of every record.{line}", timings.mirrors)
    references = [copy / 1e9] if copy else []
    panels = [panel(_input(same[0]), _bandwidths(same), _way, *references) for same in largest]
    header = ["Input", "Way", "Scope", "Time", "GB/s", f"Share of the speed of {code('copy')}"]
    rows = [_row(timing, same) for same in largest for timing in same]
    by_size = [_by_size(of_kind, references) for of_kind in kinds if common.has_many(of_kind, common.size_of)]
    sizes = Axis("size (records)", "sizes")
    found.add(
        Chart(
            "mirror", "dots", "Ways to mirror (reverse) an array of records", text, BANDWIDTH, panels=panels
        ),
        Table("Each way at the largest size", header, rows, names=3),
        Chart(
            "mirror-by-size",
            "lines",
            "Mirroring: bandwidth against size",
            text,
            BANDWIDTH,
            sizes,
            by_size,
        ),
    )
    return found


def _ranked(timings: list[Timing]) -> list[Timing]:
    """Each way once, in the narrowest scope that it has, fastest first."""
    ways = grouped(timings, lambda timing: timing.impl).values()
    return sorted((leading_scope(way)[0] for way in ways), key=lambda timing: timing.time.value)


def _way(timing: Timing) -> str:
    return code(timing.impl) + ("" if timing.scope == "device" else f" ({timing.scope})")


def _input(timing: Timing) -> str:
    return f"{memory(timing.n * timing.kind.item_bytes)} of {timing.kind}"


def _bandwidth(timing: Timing) -> Estimate:
    return timing.rate.scaled(2 * timing.kind.item_bytes)


def _bandwidths(timings: list[Timing]) -> list[tuple[Timing, Estimate]]:
    return [(timing, _bandwidth(timing)) for timing in timings]


def _by_size(timings: list[Timing], references: list[float]) -> Panel:
    shown = [timing for same in grouped(timings, common.size_of).values() for timing in _ranked(same)]
    return panel(str(timings[0].kind), _bandwidths(shown), common.size_of, *references)


def _share_of_copy(timing: Timing, rivals: list[Timing]) -> str:
    copies = (rival for rival in rivals if rival.impl == "copy" and rival.scope == timing.scope)
    return next((percent(copy.time.value / timing.time.value) for copy in copies), "")


def _ways(ranked: list[Timing]) -> str:
    ways = [timing for timing in ranked if timing.impl != "copy"]
    if not ways:
        return ""
    best = ways[0]
    share = _share_of_copy(best, ranked)
    return (
        f"The fastest way to mirror (reverse) {_input(best)} is {best.label}, in {duration(best.time.value)}"
        + (f", at {share} of the speed of {code('copy')}." if share else f" ({scoped(best)}).")
    )


def _row(timing: Timing, rivals: list[Timing]) -> list[str]:
    figures = duration(timing.time.value), figure(_bandwidth(timing).value), _share_of_copy(timing, rivals)
    return [_input(timing), timing.label, code(timing.scope), *figures]
