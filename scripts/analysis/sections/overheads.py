"""What transfers and Thrust's allocations cost."""

from ..charts.model import Axis, Chart, Panel, Point, series_of
from ..pages.model import Section, Table
from ..rows import SCOPES
from ..timings import Contest, Timing, Timings, best_supported, grouped, leading_input, named
from ..words import bandwidth, code, duration
from . import common
from .common import RATIO_BARS, SIZES, caption, input_of, panel, quantity, scoped


def section(timings: Timings) -> Section:
    found = Section("Transfers and allocations")
    _add_transfers(found, timings)
    _add_allocations(found, timings)
    return found


def _add_transfers(found: Section, timings: Timings) -> None:
    moved = leading_input(timing for timing in timings.gpu if timing.scope == "transfer")
    rows = [_in_each_scope(timings, timing) for timing in best_supported(moved, common.impl_of)]
    rows = sorted((row for row in rows if len(row) > 1), key=lambda row: row[0].time.value)
    if not rows:
        return
    first, (resident, transfer) = rows[0][0], rows[0][-2:]
    extra = transfer.time.value - resident.time.value
    speed = f", at {bandwidth(2 * first.n * first.kind.item_bytes / extra)} each way" if extra > 0 else ""
    found.find(
        f"Upload and download add {duration(extra)} to the {duration(resident.time.value)} that "
        f"{first.label} takes on {quantity(first)}{speed}."
    )
    flat = [timing for row in rows for timing in row]
    points = ((f"{t.scope} scope", Point(t.label, t.time.scaled(1e-6))) for t in flat)
    panels = [Panel(f"{quantity(first)}, {code(first.dist)}", series_of(points))]
    text = caption("Each sort in each scope; further left is faster.", flat)
    axis = Axis("time (ms, log scale)", "log")
    header = ["Sort", *map(code, SCOPES), "Transfers add"]
    found.add(
        Chart("transfers", "dots", "What transfers cost", text, axis, panels=panels),
        Table(f"Times for {quantity(first)} in each scope", header, list(map(_scope_row, rows))),
    )


def _in_each_scope(timings: Timings, timing: Timing) -> list[Timing]:
    scopes = (timings.best(named(timing.impl), timing.job._replace(scope=scope)) for scope in SCOPES)
    return [one for one in scopes if one]


def _scope_row(row: list[Timing]) -> list[str]:
    taken = {timing.scope: duration(timing.time.value) for timing in row}
    extra = duration(row[-1].time.value - row[-2].time.value)
    return [row[0].label, *(taken.get(scope, "") for scope in SCOPES), extra]


def _add_allocations(found: Section, timings: Timings) -> None:
    cached = [
        timing for timing in timings.gpu if timing.impl == "thrust-cached" and timing.scope != "transfer"
    ]
    paired = leading_input(contest.ours for contest in timings.against(named("thrust"), cached))
    scopes = grouped(timings.against(named("thrust"), paired), lambda contest: contest.ours.scope)
    if not scopes:
        return
    # Allocation is work for the host, which the wall clock sees best.
    quoted = sorted(scopes.get("call") or scopes["device"], key=lambda contest: contest.ours.n)
    costs = " and ".join(dict.fromkeys(map(_allocation_cost, (quoted[0], quoted[-1]))))
    found.find(f"Thrust's allocations cost {costs}, in the {scoped(quoted[0].ours)}.")
    panels = [
        panel(f"{input_of(same[0].ours)}, {scope}", [(c.rival, c.speedup) for c in same], common.size_of, 1)
        for scope, same in scopes.items()
    ]
    what = (
        f"{code('thrust')} allocates in every call, and {code('thrust-cached')} is the same sort with its "
        "memory allocated beforehand."
    )
    axis = Axis("time relative to thrust-cached (×)")
    text = caption(what, paired, RATIO_BARS)
    found.add(
        Chart("thrust-allocations", "lines", "What Thrust's allocations cost", text, axis, SIZES, panels)
    )


def _allocation_cost(contest: Contest) -> str:
    return f"{duration(contest.rival.time.value - contest.ours.time.value)} on {quantity(contest.ours)}"
