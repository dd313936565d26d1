"""How far ahead of the CPU the GPU is, and from what size."""

from ..charts.model import Axis, Chart, Panel
from ..pages.model import Section, Table
from ..timings import Contest, Timings, by_kind, grouped, named
from ..words import code, times
from . import common
from .common import RATIO_BARS, SIZES, ahead_from, caption, input_of, panel, quantity, speedups

CONDITIONS = {"call": "With the keys already on the GPU", "transfer": "With upload and download"}
FAIRNESS = (
    f"A CPU sort is timed in the {code('call')} scope. It is held against a GPU sort's {code('call')} time, "
    f"for keys that live on the GPU, and against its {code('transfer')} time, which like the CPU's starts "
    f"and ends in host memory and is the fair comparison. A {code('device')} time is never divided by a "
    "CPU's."
)


def section(timings: Timings) -> Section:
    found = Section("Speed-up over the CPU baseline")
    # With no GPU sort to hold against serial, the other CPU sorts take the chart.
    others = [timing for timing in timings.cpu if timing.impl != "serial"]
    serial = _sweeps(
        timings.against_cpu(named("serial"), timings.gpu) or timings.against(named("serial"), others)
    )
    moved = [timing for timing in timings.gpu if timing.scope == "transfer"]
    best = _sweeps(timings.against_cpu(lambda rival: not rival.on_gpu, moved))
    if any(contest.ours.on_gpu for sweep in serial + best for contest in sweep):
        found.add(FAIRNESS)
    found.find(*_leads(serial, code("serial")))
    found.find(*_leads(best, "the best CPU sort"))
    found.add(
        _chart("speedup-over-serial", code("serial"), serial),
        _table(f"Where each sort overtakes {code('serial')}", serial),
        _chart("gpu-against-best-cpu", "the best CPU sort", best),
        _table("Where each GPU sort, with its transfers, overtakes the best CPU sort at each size", best),
    )
    return found


def _sweeps(contests: list[Contest]) -> list[list[Contest]]:
    """For the two leading kinds, the contests of each scope."""
    by_timing = {contest.ours: contest for contest in contests}
    sweeps = []
    for of_kind in list(by_kind(by_timing).values())[:2]:
        scopes = grouped(of_kind, lambda timing: timing.scope)
        sweeps += [[by_timing[timing] for timing in scopes[scope]] for scope in CONDITIONS if scope in scopes]
    return sweeps


def _largest(contests: list[Contest]) -> Contest:
    """The best at the largest size."""
    return max(contests, key=lambda contest: (contest.ours.n, contest.speedup.value))


def _leads(sweeps: list[list[Contest]], rival: str) -> list[str]:
    """What the best GPU sort does in each scope, on the leading kind."""
    sentences = []
    for sweep in sweeps:
        on_gpu = [contest for contest in sweep if contest.ours.on_gpu]
        if not on_gpu or sweep[0].ours.kind != sweeps[0][0].ours.kind:
            continue
        top = _largest(on_gpu)
        which = "" if rival == top.rival.label else f" ({top.rival.label})"
        sentences.append(
            f"{CONDITIONS[top.ours.scope]}, {top.ours.label} sorts "
            f"{quantity(top.ours)} at {times(top.speedup.value)} the speed of {rival}{which}, and is "
            f"{ahead_from([contest for contest in on_gpu if contest.ours.impl == top.ours.impl])}."
        )
    return sentences


def _panel(sweep: list[Contest]) -> Panel:
    first = sweep[0].ours
    scopes = "call against call" if first.scope == "call" else "with transfers"
    return panel(f"{input_of(first)}, {scopes}", speedups(sweep), common.size_of, 1)


def _chart(name: str, rival: str, sweeps: list[list[Contest]]) -> Chart:
    what = f"The time of {rival} over each sort's. A sort overtakes it where its line crosses the dashed one."
    text = caption(what, (t for sweep in sweeps for c in sweep for t in (c.ours, c.rival)), RATIO_BARS)
    axis = Axis("speed-up (×, log scale)", "log")
    return Chart(
        name, "lines", f"Speed-up over {rival} against size", text, axis, SIZES, list(map(_panel, sweeps))
    )


def _table(title: str, sweeps: list[list[Contest]]) -> Table:
    rows = []
    for sweep in sweeps:
        for contests in grouped(sweep, lambda contest: contest.ours.impl).values():
            top = _largest(contests)
            names = (
                top.ours.name,
                code(top.ours.scope),
                ahead_from(contests),
                quantity(top.ours),
                top.rival.label,
            )
            rows.append([*names, times(top.speedup.value)])
    header = ["Sort", "Scope", "It is", "Largest input", "Rival there", "Speed-up there"]
    return Table(title, header, rows, names=5, folded=len(rows) > 8)
