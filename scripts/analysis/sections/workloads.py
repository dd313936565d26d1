"""The twelve inputs that are shaped like real jobs: against CUB on the GPU, and the peers on the CPU."""

from dataclasses import replace
from typing import Literal

from ..charts.model import Chart, Panel, Point, series_of
from ..distributions import WORKLOADS, is_workload
from ..pages.model import Section, Table
from ..rows import Estimate
from ..timings import Contest, Timing, Timings, best_supported, contenders, grouped, leading_scope
from ..words import code, plural, size, size_span
from . import common
from .common import (
    LOG_THROUGHPUT,
    SIZES,
    SPEEDUP,
    SPREAD_COLUMNS,
    caption,
    panel,
    rates,
    spread,
    spread_cells,
)


def section(timings: Timings) -> Section:
    found = Section("Workloads")
    if not _of_workloads(timings.sorts):
        return found
    found.add(
        "The workloads are synthetic keys shaped like real jobs, such as logits, graph edges and Morton "
        "codes. Each has its own key type and bit range, and none is already sorted or constant. A mean "
        "covers keys alone and key-value pairs together."
    )
    for contests in grouped(against_cub(timings), lambda contest: contest.ours.impl).values():
        found.find(_finding(contests, common.fastest_cub(timings)))
        found.add(_by_size(contests), _every_case(contests))
    found.add(chart(timings.gpu))
    _add_cpu(found, timings)
    found.add(chart(timings.cpu))
    return found


def _of_workloads(timings: list[Timing]) -> list[Timing]:
    """In the order of their definitions."""
    chosen = leading_scope(timing for timing in timings if is_workload(timing.job))
    return sorted(chosen, key=lambda timing: (list(WORKLOADS).index(timing.dist), timing.kind.rank, timing.n))


def against_cub(timings: Timings) -> list[Contest]:
    return timings.against_cub(contenders(_of_workloads(timings.gpu)))


def _how_many(contests: list[Contest]) -> str:
    count = len({contest.ours.dist for contest in contests})
    return (
        f"the {count} workloads" if count == len(WORKLOADS) else f"{count} of the {len(WORKLOADS)} workloads"
    )


def _finding(contests: list[Contest], rival: str) -> str:
    sizes = size_span(contest.ours.n for contest in contests)
    return f"On {_how_many(contests)} at {sizes} keys, {common.averages(contests, rival)}."


def by_width_and_size(contests: list[Contest]) -> dict[tuple[int, int], list[Contest]]:
    cells = grouped(contests, lambda contest: (contest.ours.kind.key_bytes, contest.ours.n))
    return dict(sorted(cells.items()))


def _by_size(contests: list[Contest]) -> Table:
    rows = [
        [f"{width}-byte", size(n), *spread_cells(cell)]
        for (width, n), cell in by_width_and_size(contests).items()
    ]
    title = f"The speed-up of {contests[0].ours.name} over CUB on the workloads"
    return Table(title, ["Keys", "Size", *SPREAD_COLUMNS], rows, names=2, notes=1)


def _every_case(contests: list[Contest]) -> Table:
    cells = (((code(c.ours.dist), str(c.ours.kind)), c.ours.n, c.speedup.value) for c in contests)
    title = f"The speed-up of {contests[0].ours.name} over CUB on each workload"
    return replace(common.table_by_size(title, ["Workload", "Input"], cells), folded=True)


def band_chart(timings: Timings) -> Chart:
    contests = against_cub(timings)
    points: dict[int, list[tuple[str, Point]]] = {}
    for same in grouped(contests, lambda contest: contest.ours.impl).values():
        for (width, n), cell in by_width_and_size(same).items():
            mean, worst, best = spread(cell)
            band = Estimate(mean, worst.speedup.value, best.speedup.value)
            points.setdefault(width, []).append((worst.ours.impl, Point(n, band)))
    panels = [
        Panel(f"{width}-byte keys: mean, worst and best", series_of(points[width]), (1,))
        for width in sorted(points)
    ]
    form: Literal["band", "lines"] = "band" if len({c.ours.n for c in contests}) > 1 else "lines"
    shape = "band" if form == "band" else "bar"
    text = caption(
        "Above the dashed line is faster than CUB.",
        (contest.ours for contest in contests),
        f"Points are means over the workloads, and the {shape} runs from the worst case to the best.",
    )
    title = f"Speed-up over {common.fastest_cub(timings)} on {_how_many(contests)}"
    return Chart("headline", form, title, text, SPEEDUP, SIZES, panels)


def chart(timings: list[Timing]) -> Chart | None:
    """Every sort of one device, at the size that has most workloads."""
    chosen = best_supported(_of_workloads(timings), lambda timing: timing.dist)
    if not chosen:
        return None
    panels = [
        panel(f"{size(same[0].n)} {_items(same[0])}", rates(same), common.dist_of)
        for same in grouped(chosen, _items).values()
    ]
    where = chosen[0].device
    threads = max(timing.case.threads for timing in chosen)
    limit = f", with at most {plural(threads, 'thread')}" if threads else ""
    text = caption(f"The {where} sorts on each workload{limit}; further right is faster.", chosen)
    title = f"{where} sorts by workload"
    return Chart(f"workloads-{where.lower()}", "dots", title, text, LOG_THROUGHPUT, panels=panels)


def _items(timing: Timing) -> str:
    _, value, order, *_ = timing.kind
    return ("keys" if value == "none" else f"keys with {value} values") + (
        ", descending" if order == "desc" else ""
    )


def _add_cpu(found: Section, timings: Timings) -> None:
    """Each peer apart, since they take different workloads, and on as many threads as ours."""
    measured = _of_workloads([timing for timing in timings.every if not timing.on_gpu])
    rivals = grouped(
        (t for t in measured if t.role == "peer"), lambda timing: (timing.job, timing.case.threads)
    )
    contests = [
        Contest(ours, peer)
        for ours in contenders(measured)
        for peer in rivals.get((ours.job, ours.case.threads), [])
    ]
    groups = grouped(contests, lambda c: (c.ours.impl, c.rival.impl, c.ours.case.threads, c.ours.n)).values()
    hardest_first = sorted(groups, key=lambda same: (-same[0].ours.n, spread(same).mean))
    rows = []
    for same in hardest_first:
        ours, rival = same[0].ours, same[0].rival
        names = ours.name, timings.versioned(rival), size(ours.n), plural(ours.case.threads, "thread")
        rows.append([*names, *spread_cells(same)])
    header = ["Sort", "Rival", "Size", "Both on", *SPREAD_COLUMNS]
    found.add(
        Table(
            "Speed-ups on the CPU, over the workloads that both sorts support", header, rows, names=4, notes=1
        )
    )
    for same in hardest_first[:1]:
        ours, rival = same[0].ours, same[0].rival
        found.find(
            f"On {_how_many(same)} at {size(ours.n)} keys and {plural(ours.case.threads, 'CPU thread')}, "
            f"{common.averages(same, timings.versioned(rival))}."
        )
