"""Keys of one and two bytes."""

from ..pages.model import Section, Table
from ..timings import Timing, Timings, contenders, leading_scope
from ..words import code, duration, size, times
from . import common, families, segments


def section(timings: Timings) -> Section:
    found = Section("Narrow keys")
    families.add_family(found, timings, members(timings), "narrow", "keys of 1 and 2 bytes")
    found.add(_beside_f32(timings))
    return found


def members(timings: Timings) -> list[Timing]:
    return [t for t in timings.sorts if t.kind.narrow and not (t.kind.segments or t.kind.argsort)]


def _beside_f32(timings: Timings) -> Table:
    halves = leading_scope(t for t in timings.gpu if t.kind.key in ("bf16", "f16") and t.kind.segments)
    contests = common.against_itself(timings, contenders(halves), lambda kind: kind._replace(key="f32"))
    rows = []
    for contest in sorted(contests, key=lambda contest: segments.layout_rank(contest.ours)):
        ours, wide = contest.ours, contest.rival
        names = ours.name, str(ours.kind._replace(segments="")), code(ours.kind.segments), size(ours.n)
        rows.append(
            [*names, duration(ours.time.value), duration(wide.time.value), times(contest.speedup.value)]
        )
    header = ["Sort", "Input", "Segments", "Keys in all", "Time", "Time as f32", "Speed-up"]
    return Table("Segments of half floats beside the same segments of f32", header, rows, names=3)
