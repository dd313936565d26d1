"""The calls beside the plain sort: argsort, a const input and NaNs last."""

from ..pages.model import Section
from ..timings import Timing, Timings, contenders, grouped, leading_scope
from . import common, families


def argsort(timings: Timings) -> Section:
    found = Section("Argsort")
    if members := argsorts(timings):
        found.add(
            "The input is left as it is, and only the indices are written unless a row says “keys too”. "
            "CUB has no argsort, so its time is that of filling an array of indices and sorting pairs."
        )
        families.add_family(found, timings, members, "argsort", "argsort")
    return found


def argsorts(timings: Timings) -> list[Timing]:
    """NaNs last is left to the next section, since CUB cannot."""
    return [t for t in timings.sorts if t.kind.argsort and not t.kind.segments and not _has_nans_last(t)]


def _has_nans_last(timing: Timing) -> bool:
    return "nans-last" in timing.kind.options


def options(timings: Timings) -> Section:
    found = Section("Const input and NaNs last")
    for sorts in timings.gpu, timings.cpu:
        ours = contenders(leading_scope(timing for timing in sorts if timing.kind.options))
        costs = common.against_itself(timings, ours, lambda kind: kind._replace(options=()))
        for same in grouped(costs, lambda contest: contest.ours.kind.argsort).values():
            first = same[0].ours
            title = f"{'An argsort' if first.kind.argsort else 'A sort'} on the {first.device}"
            found.add(common.cost_table(f"{title}: time with the option, relative to without", same))
    const = [timing for timing in timings.gpu if "const" in timing.kind.options]
    for same in grouped(families.against_cub(timings, const), lambda contest: contest.ours.impl).values():
        found.add(families.speedup_table(same, ", both from a const input"))
    return found
