"""Many short sorts in one call."""

import re

from ..charts.model import Chart
from ..distributions import ORDERED, dist_rank
from ..pages.model import Section, Table
from ..timings import Contest, Timing, Timings, contenders, grouped, leading_scope
from ..words import code, figure, plural, size
from . import common
from .common import CONTEST_COLUMNS, LOG_THROUGHPUT, SPREAD_COLUMNS, caption, contest_cells, panel, rates

MOST_PANELS = 6


def section(timings: Timings) -> Section:
    found = Section("Segments")
    found.add(chart(timings.gpu))
    inputs = [timings.against_cub(contenders(same)) for same in by_input(timings.gpu)]
    everyone = [contest for same in inputs for contest in same]
    for contests in grouped(everyone, lambda contest: contest.ours.impl).values():
        _add_contests(found, timings, contests)
    found.add(_capacities(timings), chart(timings.cpu))
    return found


def _input(timing: Timing) -> str:
    return f"{timing.kind._replace(segments='')}, {code(timing.dist)}"


def _has_capacity(timing: Timing) -> bool:
    """One array whose count is on the GPU, which has a table of its own."""
    return timing.kind.segments.startswith("capacity-")


def layout_rank(timing: Timing) -> tuple[bool, str, int, int]:
    """Equal rows first, and rows-32 before rows-256."""
    name, length = re.findall(r"^(.*?)(\d{0,18})$", timing.kind.segments)[0]
    return name != "rows-", name, int(length or 0), timing.n


def _layouts(timings: list[Timing]) -> int:
    return len({timing.job for timing in timings})


def by_input(timings: list[Timing]) -> list[list[Timing]]:
    """The timings of each kind of key and distribution, first the one with most layouts."""
    laid_out = leading_scope(timing for timing in timings if timing.kind.segments)
    segmented = sorted([t for t in laid_out if not _has_capacity(t)] or laid_out, key=layout_rank)
    return sorted(
        grouped(segmented, _input).values(),
        key=lambda same: (-_layouts(same), dist_rank(same[0].dist), same[0].kind.rank),
    )


def chart(timings: list[Timing]) -> Chart | None:
    """Every sort of one device."""
    inputs = by_input(timings)
    if not inputs:
        return None
    shown = [same for same in inputs if _layouts(same) == _layouts(inputs[0])][:MOST_PANELS]
    panels = [
        panel(_input(same[0]), rates(same), lambda t: f"{code(t.kind.segments)} (n = {size(t.n)})")
        for same in shown
    ]
    where = inputs[0][0].device
    what = "Further right is faster. A label gives the layout, and n the number of keys in all segments."
    if any(timing.kind.segments.startswith("rows-") for timing in inputs[0]):
        what += f" {code('rows-N')} is segments of N keys each, and the other layouts have uneven lengths."
    text = caption(what + common.left_undrawn(len(shown), len(inputs)), inputs[0])
    title = f"{where} sorts by segment layout"
    return Chart(f"segments-{where.lower()}", "dots", title, text, LOG_THROUGHPUT, panels=panels)


def _add_contests(found: Section, timings: Timings, contests: list[Contest]) -> None:
    name = contests[0].ours.name
    if unordered := [contest for contest in contests if contest.ours.dist not in ORDERED]:
        cases = plural(len(unordered), "case") + common.without_ordered(contests)
        found.find(
            f"On segmented sorts ({cases}), {common.averages(unordered, common.fastest_cub(timings))}."
        )
    leading, *others = inputs = list(grouped(contests, lambda contest: _input(contest.ours)).values())
    found.add(_cases(f"{name} against CUB on {_input(leading[0].ours)}", leading, timings, folded=False))
    if others:
        rows = [[_input(same[0].ours), *common.spread_cells(same)] for same in inputs]
        title = f"The speed-up of {name} over CUB on each input"
        rest = [contest for same in others for contest in same]
        found.add(
            Table(title, ["Input", *SPREAD_COLUMNS], rows, notes=1),
            _cases("The cases of the other inputs", rest, timings, folded=True),
        )


def _capacities(timings: Timings) -> Table:
    counted = leading_scope(filter(_has_capacity, timings.gpu))
    contests = common.against_itself(timings, counted, lambda kind: kind._replace(segments=""))
    return common.cost_table("With the key count in device memory: time relative to a plain sort", contests)


def _cases(title: str, contests: list[Contest], timings: Timings, *, folded: bool) -> Table:
    """A folded table is of several inputs, so it names them."""
    header = [*(["Input"] if folded else []), "Segments", "Keys in all"]
    names = len(header)
    copy = timings.run.copy_bytes_per_s
    rows = []
    for contest in contests:
        ours = contest.ours
        row = [_input(ours), code(ours.kind.segments), size(ours.n)][-names:] + contest_cells(contest)
        rows.append(row + ([figure(ours.copies(copy))] if copy else []))
    header += CONTEST_COLUMNS + (["Time, in device copies"] if copy else [])
    return Table(title, header, rows, names=names, folded=folded)
