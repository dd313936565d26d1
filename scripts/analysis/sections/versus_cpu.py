"""How far ahead of the CPU the GPU is, and from what size."""

from ..charts.model import Axis, Chart, Panel
from ..pages.model import Section, Table
from ..timings import Contest, Timing, Timings, by_kind, grouped, named
from ..words import code, times
from . import common
from .common import RATIO_BARS, SIZES, ahead_from, caption, input_of, panel, quantity, speedups

CONDITIONS = {"call": "With the keys on the GPU", "transfer": "With upload and download"}
FAIRNESS = (
    "Every time here is by the wall clock. A CPU sort's keys start and end in host memory, so the fair "
    f"comparison is with a GPU sort's {code('transfer')} time, which includes upload and download. The "
    f"{code('call')} time is for keys that already live on the GPU."
)


def section(timings: Timings) -> Section:
    found = Section("Serial against parallel")
    # With no GPU sort to hold against serial, the other CPU sorts take the chart.
    on_cpu = timings.against(named("serial"), (t for t in timings.cpu if t.impl != "serial"))
    serial = _sweeps(timings.against_cpu(named("serial"), timings.gpu) or on_cpu)
    moved = [timing for timing in timings.gpu if timing.scope == "transfer"]
    best = _sweeps(timings.against_cpu(lambda rival: not rival.on_gpu, moved))
    if any(contest.ours.on_gpu for sweep in serial + best for contest in sweep):
        found.add(FAIRNESS)
    found.find(*_leads(serial, code("serial")))
    found.find(*_leads(best, "the best CPU sort"))
    leading = [sweep for sweep in serial if sweep[0].ours.kind == serial[0][0].ours.kind]
    found.add(
        _chart("speedup-over-serial", code("serial"), leading),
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
    """What the best sort does in each scope, on the leading kind."""
    sentences = []
    for sweep in sweeps:
        if sweep[0].ours.kind != sweeps[0][0].ours.kind:
            continue
        top = _largest(sweep)
        where = CONDITIONS[top.ours.scope] if top.ours.on_gpu else "On the CPU"
        which = "" if rival == top.rival.label else f" ({top.rival.label})"
        sentences.append(
            f"{where}, {top.ours.label} sorts {quantity(top.ours)} at {times(top.speedup.value)} the speed "
            f"of {rival}{which}, and is {ahead_from([c for c in sweep if c.ours.impl == top.ours.impl])}."
        )
    return sentences


def _panel(sweep: list[Contest], drawn: list[Timing]) -> Panel:
    first = sweep[0].ours
    rivals = {contest.ours.job: contest.rival for contest in sweep}
    contests = [Contest(timing, rivals[timing.job]) for timing in drawn if timing.job in rivals]
    where = f", {CONDITIONS[first.scope].replace('With', 'with')}" if first.on_gpu else ""
    return panel(f"{input_of(first)}{where}", speedups(contests), common.size_of, 1)


def _chart(name: str, rival: str, sweeps: list[list[Contest]]) -> Chart:
    drawn = common.thinned([contest.ours for sweep in sweeps for contest in sweep])
    what = f"Above the dashed line a sort is faster than {rival}."
    text = caption(what, (t for sweep in sweeps for c in sweep for t in (c.ours, c.rival)), RATIO_BARS)
    axis = Axis("speed-up (×, log scale)", "log")
    panels = [_panel(sweep, drawn) for sweep in sweeps]
    return Chart(name, "lines", f"Speed-up over {rival}", text, axis, SIZES, panels)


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
    header = ["Sort", "Scope", "Against the CPU", "Largest input", "CPU sort", "Speed-up on that input"]
    return Table(title, header, rows, names=5, folded=len(rows) > 8)
