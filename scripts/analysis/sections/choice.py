"""Which sort to use for which job."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from ..distributions import ORDERED
from ..pages.model import Section, Table
from ..python_rows import PythonRow
from ..timings import Timing, Timings, grouped, leading_scope
from ..words import code, size_span, times
from . import python

MOST_SMALL, MOST_MIDDLING = 1 << 14, 1 << 20  # keys
CLEAR_LEAD = 0.8  # the share of cases that a sort must win for its jobs to share a row


def section(timings: Timings) -> Section:
    found = Section("Which sort to use")
    rows = []
    for place, entrants in _places(timings):
        races = [race for race in entrants if len({t.impl for t in race}) > 1 and race[0].dist not in ORDERED]
        shapes = grouped(races, lambda race: _shape(race[0]))
        for _, alike in groupby((shapes[shape] for shape in sorted(shapes)), _clear_winner):
            rows.append([place, *_advice([race for same in alike for race in same])])
    for same in python.by_library(timings.run.python_rows):
        rows += map(_python_advice, grouped(same, lambda row: row.case.rows > 1).values())
    header = [
        "The keys are",
        "Job and size",
        "Use",
        "Fastest in",
        "Its worst, relative to the fastest",
        "Runner-up",
    ]
    title = "The sort that won most cases, leaving out sorted, reversed and constant inputs"
    found.add(Table(title, header, rows, names=3, notes=1))
    return found


def _races(timings: list[Timing]) -> list[list[Timing]]:
    """The timings of each input, whatever their scope."""
    return list(grouped(timings, lambda timing: timing.job._replace(scope="")).values())


def _places(timings: Timings) -> Iterator[tuple[str, list[list[Timing]]]]:
    selections = [timing for timing in timings.selections if timing.on_gpu]
    for on_gpu in timings.gpu, selections:
        yield "on the GPU", _races(leading_scope(t for t in on_gpu if t.scope != "transfer"))
    either = _races(timings.cpu + [timing for timing in timings.gpu if timing.scope == "transfer"])
    yield "on the host, with a GPU at hand", [race for race in either if len({t.on_gpu for t in race}) > 1]
    on_cpu = _races([timing for timing in timings.every if not timing.on_gpu])
    yield "on the host, many threads", [race for race in on_cpu if any(t.case.threads > 1 for t in race)]
    yield "on the host, one thread", list(map(_on_one_thread, on_cpu))


def _on_one_thread(race: list[Timing]) -> list[Timing]:
    """Nobody, unless every sort ran on one thread: the others would win unopposed."""
    single = [timing for timing in race if timing.case.threads == 1]
    return single if {timing.impl for timing in single} == {timing.impl for timing in race} else []


def _shape(timing: Timing) -> tuple[int, str]:
    """A kind of job's place in the table, and its name. Plain arrays are small, middling or large."""
    kind = timing.kind
    if kind.k is not None:
        return 6, "selection"
    if kind.segments:
        return 3, "segments"
    if kind.argsort:
        return 5, "argsort"
    if kind.narrow:
        return 4, "narrow keys"
    return (timing.n > MOST_SMALL) + (timing.n > MOST_MIDDLING), "one array"


def _clear_winner(races: list[list[Timing]]) -> object:
    """Its name. A close contest is told by its job instead, so that it keeps a row of its own."""
    ((winner, wins),) = Counter(min(race, key=lambda t: t.time.value).name for race in races).most_common(1)
    return winner if wins >= CLEAR_LEAD * len(races) else _shape(races[0][0])


def _worst(name: str, ranked: list[list[Timing]]) -> float:
    """A sort's least speed, relative to the fastest of each race."""
    own_best = ((race[0], next((t for t in race if t.name == name), None)) for race in ranked)
    return min(best.time.value / own.time.value for best, own in own_best if own)


def _advice(races: list[list[Timing]]) -> list[str]:
    ranked = [sorted(race, key=lambda timing: timing.time.value) for race in races]
    wins = Counter(race[0].name for race in ranked)
    winner, *others = sorted(wins, key=lambda name: (-wins[name], -_worst(name, ranked)))
    shapes = grouped((race[0] for race in races), lambda timing: _shape(timing)[1])
    job = "; ".join(f"{shape}, {size_span(t.n for t in same)}" for shape, same in shapes.items())
    record = f"{wins[winner]} of {len(races)}", times(_worst(winner, ranked))
    return [job, winner, *record, others[0] if others else ""]


def _python_advice(rows: list[PythonRow]) -> list[str]:
    """For one library, and either its arrays or its matrices."""
    theirs = code(rows[0].case.library)
    shares = {code("radixlab"): [row.speedup for row in rows], theirs: [1 / row.speedup for row in rows]}
    wins = {name: sum(share >= 1 for share in shares[name]) for name in shares}
    winner, *others = sorted(wins, key=lambda name: -wins[name])
    shape = "rows" if rows[0].case.rows > 1 else "one array"
    job = f"{shape}, {size_span(row.case.rows * row.case.row_length for row in rows)}"
    record = f"{wins[winner]} of {len(rows)}", times(min(1, *shares[winner]))
    return [f"in {theirs}", job, winner, *record, next((name for name in others if wins[name]), "")]
