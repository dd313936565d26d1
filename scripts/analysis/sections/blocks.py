"""How many threads a block: 32 or 256?"""

import re

from ..charts.model import Axis, Chart, Panel, Point, Series
from ..pages.model import Section, Table
from ..results import Winner
from ..rows import Estimate
from ..timings import Timing, Timings, best_supported, by_kind, grouped, leading_scope
from ..words import code, figure, interval, listed, percent, size, times
from .common import LOG_THROUGHPUT, SIZES, caption, input_of, panel, quantity, rates
from .ladder import rung_of

BLOCKS = Axis("threads per block", "counts")


def section(timings: Timings) -> Section:
    found = Section("Threads per block")
    jobs = grouped((t for t in timings.every if t.case.block), lambda timing: (timing.impl, timing.job))
    swept = leading_scope(timing for sweep in jobs.values() if len(sweep) > 1 for timing in sweep)
    impls = grouped(swept, lambda timing: timing.impl)
    order = sorted(impls, key=lambda impl: rung_of(impls[impl][0]))
    kinds = {impl: list(by_kind(impls[impl]).values()) for impl in order}
    # Each sort at its own largest size, since the slow ones are not given the largest.
    every_size = [of_kind for impl in order for of_kind in kinds[impl]]
    sweeps = [best_supported(of_kind, _block_of) for of_kind in every_size]
    if sweeps:
        leading = [best_supported(kinds[impl][0], _block_of) for impl in order]
        found.find(_answer(leading))
    panels = [
        panel(f"{quantity(same[0])}, {code(same[0].dist)}", rates(same), _block_of)
        for same in grouped((t for sweep in sweeps for t in sweep), lambda timing: timing.job).values()
    ]
    text = caption("Each sort at the block sizes that it supports; higher is faster.", swept)
    header = ["Sort", "Input", "Tied with the best", "Best block", "Gkeys/s", "256 over 32", "95% interval"]
    header.append("256 over 32, across array sizes")
    rows = [[*_row(sweep), _gain_span(of_kind)] for sweep, of_kind in zip(sweeps, every_size, strict=True)]
    found.add(
        Chart("block-size", "lines", "Throughput against block size", text, LOG_THROUGHPUT, BLOCKS, panels),
        Table("The best block size", header, rows, names=3),
        *(_heat_map(impl, kinds[impl], number) for number, impl in enumerate(order, 1)),
        _winners(timings),
    )
    return found


def _block_of(timing: Timing) -> int:
    return timing.case.block


def _best(sweep: list[Timing]) -> Timing:
    return min(sweep, key=lambda timing: timing.time.value)


def _ties(sweep: list[Timing]) -> list[int]:
    best = _best(sweep)
    return sorted(_block_of(t) for t in sweep if t is not best and t.time.low <= best.time.high)


def _gain(sweep: list[Timing]) -> Estimate | None:
    """The speed with 256 threads a block over that with 32."""
    blocks = {_block_of(timing): timing.time for timing in sweep}
    return blocks[32].over(blocks[256]) if 32 in blocks and 256 in blocks else None


def _gain_span(timings: list[Timing]) -> str:
    """Over the sizes of a heat map."""
    sizes = grouped(timings, lambda timing: timing.n).values()
    gains = [gain.value for sweep in sizes if (gain := _gain(sweep))]
    return " to ".join(dict.fromkeys(map(times, (min(gains), max(gains))))) if gains else ""


def _answer(sweeps: list[list[Timing]]) -> str:
    """It names the input, since the heat maps have other figures for other sizes."""
    inputs = listed(dict.fromkeys(quantity(sweep[0]) for sweep in sweeps))
    gains = {sweep[0].name: gain.value for sweep in sweeps if (gain := _gain(sweep))}
    if not gains:
        bests = (f"{_block_of(_best(sweep))} for {sweep[0].name}" for sweep in sweeps)
        return f"On {inputs}, the best number of threads per block is {listed(bests)}."
    sides = grouped(gains, lambda name: 256 if gains[name] > 1 else 32)
    answers = []
    for block, names in sorted(sides.items(), reverse=True):
        leads = (f"{name} ({times(max(gains[name], 1 / gains[name]))})" for name in names)
        answers.append(f"{block} threads per block beat {32 if block == 256 else 256} for {listed(leads)}")
    return f"On {inputs}, {'; '.join(answers)}."


def _row(sweep: list[Timing]) -> list[str]:
    best, gain = _best(sweep), _gain(sweep)
    names = best.label, quantity(best), ", ".join(map(str, _ties(sweep)))
    contrast = (times(gain.value), interval(gain)) if gain else ("", "")
    return [*names, str(_block_of(best)), figure(best.rate.value), *contrast]


def _heat_panel(timings: list[Timing]) -> Panel:
    sizes = grouped(timings, lambda timing: timing.n)
    rows = []
    for block, cells in sorted(grouped(timings, _block_of).items()):
        points = []
        for timing in cells:
            best = _best(sizes[timing.n])
            mark = "*" if timing is best else "=" if block in _ties(sizes[timing.n]) else ""
            points.append(Point(timing.n, timing.time.into(best.time.value), mark))
        rows.append(Series(str(block), points))
    return Panel(input_of(timings[0]), rows)


def _heat_map(impl: str, kinds: list[list[Timing]], number: int) -> Chart:
    what = (
        f"The speed of {code(impl)} at each block size, as a percentage of the best at that array size; "
        "darker is faster. A star marks the best median, and “=” a block size whose interval overlaps the "
        "best's."
    )
    text = caption(what, kinds[0], "Under each figure is its 95% interval, in percentage points.")
    name = impl if re.fullmatch(r"[a-zA-Z][\w-]{0,63}", impl, re.ASCII) else str(number)
    title = f"Block size against array size: {code(impl)} (% of the best speed)"
    return Chart(f"heat-{name}", "heat", title, text, BLOCKS, SIZES, list(map(_heat_panel, kinds)))


def _occupancy(winner: Winner) -> str:
    return percent(winner.occupancy) if winner.occupancy else ""


def _winners(timings: Timings) -> Table:
    rows = [
        [code(won.impl), f"{size(won.n)} {won.kind}", str(won.block), won.ties, _occupancy(won)]
        for won in timings.run.winners
    ]
    header = ["Sort", "Input", "Winner", "Ties", "Theoretical occupancy"]
    return Table(
        f"The winners of {code('radixlab tune')}, measured again on fresh samples", header, rows, names=2
    )
