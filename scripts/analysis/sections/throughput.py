"""Throughput against size, and a ranking on each file of keys."""

from collections import Counter
from dataclasses import replace

from ..charts.model import Chart, Panel
from ..pages.model import Section, Table
from ..rows import SCOPES
from ..timings import Timing, Timings, general, grouped, leading_input, leading_scope
from ..words import code, duration, figure, is_power_of_two, rate, times
from . import common
from .common import LOG_THROUGHPUT, SIZES, caption, input_of, panel, quantity, rates, scoped

MOST_SIZES = 16  # more markers than this along a line hide the other lines


def section(timings: Timings) -> Section:
    found = Section("Throughput by size")
    # A run of other jobs has a finding here only if it has none against CUB.
    others = [] if timings.all_against_cub() else timings.gpu or timings.cpu
    leaders = leading_scope(general(timings.gpu) or general(timings.cpu) or others)
    if not leaders:
        return found
    found.find(_fastest(leading_input(leaders)))
    for scope in SCOPES:
        in_scope = [timing for timing in general(timings.sorts) if timing.scope == scope]
        on_gpu = common.thinned([timing for timing in in_scope if timing.on_gpu])
        drawn = on_gpu + [timing for timing in in_scope if not timing.on_gpu]
        panels = [
            replace(by_size(_spaced(same)), part=device)
            for sweep in common.size_sweeps(drawn)
            for device, same in grouped(sweep, lambda timing: timing.device).items()
        ]
        title = f"Throughput against size, {scope} scope"
        text = caption("Higher is faster.", in_scope)
        found.add(Chart(f"throughput-{scope}", "lines", title, text, LOG_THROUGHPUT, SIZES, panels))
    return found


def _spaced(sweep: list[Timing]) -> list[Timing]:
    """A dense sweep keeps only its powers of four, unless some sort would then vanish or lose its line."""
    fours = [timing for timing in sweep if is_power_of_two(timing.n) and timing.n.bit_length() % 2]
    lines = {impl for impl, count in Counter(timing.impl for timing in fours).items() if count > 2}
    dense = len({timing.n for timing in sweep}) > MOST_SIZES
    return fours if dense and lines == {timing.impl for timing in sweep} else sweep


def own_keys(timings: Timings) -> Section:
    """Which sort is fastest on each file that was given to `run --input`."""
    found = Section("Keys from files")
    files = [timing for timing in timings.sorts if timings.is_file(timing.dist)]
    rows, drawn = [], []
    for of_file in grouped(files, lambda timing: (timing.dist, timing.kind)).values():
        whole = max(timing.n for timing in of_file)
        scopes = grouped((timing for timing in of_file if timing.n == whole), lambda timing: timing.scope)
        rankings = [_ranked(scopes[scope]) for scope in SCOPES if scope in scopes]
        first = rankings[0][0]
        found.find(
            f"On {code(first.dist)} ({quantity(first)}) the fastest sort is {first.label}, "
            f"in {duration(first.time.value)} ({scoped(first)})."
        )
        drawn += rankings
        rows += [_ranking_row(timing, ranked[0]) for ranked in rankings for timing in ranked]
    panels = [ranking(ranked) for ranked in sorted(drawn, key=lambda ranked: SCOPES.index(ranked[0].scope))]
    text = caption("The sorts on each file, fastest first.", files)
    header = ["File", "Keys", "Scope", "Sort", "Time", "Gkeys/s", "Time relative to the fastest"]
    found.add(
        Chart("files", "dots", "Throughput on keys from files", text, LOG_THROUGHPUT, panels=panels),
        Table("Every time on the files", header, rows, names=4, folded=len(rows) > 16),
    )
    return found


def _ranked(timings: list[Timing]) -> list[Timing]:
    return sorted(timings, key=lambda timing: timing.time.value)


def _ranking_row(timing: Timing, best: Timing) -> list[str]:
    figures = (
        duration(timing.time.value),
        figure(timing.rate.value),
        times(timing.time.value / best.time.value),
    )
    return [code(timing.dist), str(timing.kind), code(timing.scope), timing.label, *figures]


def ranking(timings: list[Timing]) -> Panel:
    ranked = _ranked(timings)
    first = ranked[0]
    return panel(f"{code(first.dist)}, {quantity(first)}, {first.scope}", rates(ranked), common.impl_of)


def by_size(sweep: list[Timing]) -> Panel:
    return panel(input_of(sweep[0]), rates(sweep), common.size_of)


def _fastest(timings: list[Timing]) -> str:
    # The largest size at which there is still a rival.
    sizes = grouped(timings, lambda timing: timing.n)
    best, *others = _ranked(sizes[max(sizes, key=lambda n: (len(sizes[n]) > 1, n))])
    runner_up = f", followed by {others[0].label} at {rate(others[0].rate.value)}" if others else ""
    return (
        f"The fastest {best.device} sort measured on {quantity(best)} "
        f"({code(best.dist)}, {scoped(best)}) is {best.label}, at {rate(best.rate.value)} or "
        f"{duration(best.time.value)}{runner_up}."
    )
