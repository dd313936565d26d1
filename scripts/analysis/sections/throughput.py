"""Throughput against size, and a ranking where there is only one size."""

from ..charts.model import Chart, Panel
from ..pages.model import Section, Table
from ..rows import SCOPES
from ..timings import Timing, Timings, best_supported, by_kind, grouped, leading_input, leading_scope
from ..words import code, duration, figure, is_power_of_two, listed, rate, times
from . import common
from .common import LOG_THROUGHPUT, SIZES, THROUGHPUT, caption, input_of, panel, quantity, rates, scoped


def section(timings: Timings) -> Section:
    found = Section("Throughput")
    leaders = leading_scope(timings.gpu or timings.cpu)
    if not leaders:
        return found
    found.find(_fastest(leading_input(leaders)))
    found.add(_headline(leaders))
    for scope in SCOPES:
        in_scope = [timing for timing in timings.sorts if timing.scope == scope]
        what = "Every sort that was measured, on a logarithmic scale."
        title = f"Throughput against size, {scope} scope"
        panels = [_by_size(sweep) for sweep in common.size_sweeps(in_scope)]
        found.add(
            Chart(
                f"throughput-{scope}", "lines", title, caption(what, in_scope), LOG_THROUGHPUT, SIZES, panels
            )
        )
    return found


def own_keys(timings: Timings) -> Section:
    """Which sort is fastest on each file that was given to `run --input`."""
    found = Section("Keys from files")
    files = [timing for timing in timings.sorts if timings.is_file(timing.dist)]
    rows, panels = [], []
    for of_file in grouped(files, lambda timing: (timing.dist, timing.kind)).values():
        whole = max(timing.n for timing in of_file)
        scopes = grouped((timing for timing in of_file if timing.n == whole), lambda timing: timing.scope)
        rankings = [_ranked(scopes[scope]) for scope in SCOPES if scope in scopes]
        winners = (
            f"{best.label} in the {scoped(best)} ({duration(best.time.value)})" for best, *_ in rankings
        )
        first = rankings[0][0]
        found.find(f"On {code(first.dist)} ({quantity(first)}) the fastest sort is {listed(winners)}.")
        panels += [_ranking(ranked) for ranked in rankings]
        rows += [_ranking_row(timing, ranked[0]) for ranked in rankings for timing in ranked]
    text = caption("The sorts on each file, fastest first.", files)
    header = ["File", "Keys", "Scope", "Sort", "Time", "Gkeys/s", "Time over the fastest"]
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


def _ranking(ranked: list[Timing]) -> Panel:
    first = ranked[0]
    return panel(f"{code(first.dist)}, {quantity(first)}, {first.scope}", rates(ranked), common.impl_of)


def _by_size(sweep: list[Timing]) -> Panel:
    return panel(input_of(sweep[0]), rates(sweep), common.size_of)


def _fastest(timings: list[Timing]) -> str:
    # The largest size at which there is still a rival.
    sizes = grouped(timings, lambda timing: timing.n)
    best, *others = _ranked(sizes[max(sizes, key=lambda n: (len(sizes[n]) > 1, n))])
    runner_up = f", followed by {others[0].label} at {rate(others[0].rate.value)}" if others else ""
    return (
        f"The fastest {'GPU' if best.on_gpu else 'CPU'} sort measured on {quantity(best)} "
        f"({code(best.dist)}, {scoped(best)}) is {best.label}, at {rate(best.rate.value)} or "
        f"{duration(best.time.value)}{runner_up}."
    )


def _headline(timings: list[Timing]) -> Chart:
    where = "GPU" if timings[0].on_gpu else "CPU"
    round_sizes = [timing for timing in timings if is_power_of_two(timing.n)]
    sweeps = (common.size_sweeps(round_sizes) or common.size_sweeps(timings))[:2]
    if sweeps:
        text = caption(f"The {where} sorts by size; higher is faster.", timings)
        panels = [_by_size(sweep) for sweep in sweeps]
        return Chart(
            "headline", "lines", f"{where} sorts: throughput against size", text, THROUGHPUT, SIZES, panels
        )
    text = caption(f"The {where} sorts, fastest first.", timings)
    panels = [_ranking(_ranked(best_supported(one, common.impl_of))) for one in by_kind(timings).values()]
    return Chart("headline", "dots", f"{where} sorts: throughput", text, THROUGHPUT, panels=panels)
