"""The one chart at the top of the report."""

from dataclasses import replace

from ..charts.model import Chart
from ..pages.model import Section
from ..timings import Timing, Timings, best_supported, by_kind, general, leading_scope
from ..words import is_power_of_two
from . import common, segments, selection, workloads
from .common import SIZES, THROUGHPUT, caption, thinned
from .throughput import by_size, ranking


def section(timings: Timings) -> Section:
    """The first of these charts that the run has the times for."""
    found = Section("Findings")
    found.add(
        workloads.band_chart(timings),
        _throughput(general(timings.gpu)),
        segments.chart(timings.gpu),
        workloads.chart(timings.gpu),
        selection.chart(timings, on_gpu=True),
        _throughput(general(timings.cpu)),
        segments.chart(timings.cpu),
        workloads.chart(timings.cpu),
        selection.chart(timings, on_gpu=False),
    )
    found.blocks = [replace(chart, name="headline") for chart in found.charts[:1]]
    return found


def _throughput(timings: list[Timing]) -> Chart | None:
    timings = leading_scope(timings)
    if not timings:
        return None
    where = timings[0].device
    round_sizes = [timing for timing in timings if is_power_of_two(timing.n)]
    if sweeps := (common.size_sweeps(thinned(round_sizes)) or common.size_sweeps(thinned(timings)))[:2]:
        text = caption(f"The {where} sorts by size; higher is faster.", timings)
        title = f"{where} sorts: throughput against size"
        return Chart("headline", "lines", title, text, THROUGHPUT, SIZES, list(map(by_size, sweeps)))
    text = caption(f"The {where} sorts, fastest first.", timings)
    panels = [ranking(best_supported(one, common.impl_of)) for one in by_kind(timings).values()]
    return Chart("headline", "dots", f"{where} sorts: throughput", text, THROUGHPUT, panels=panels)
