"""radixlab report --one-page: the main figures, with a column for each machine."""

from collections.abc import Callable, Hashable, Iterable
from statistics import geometric_mean
from typing import NamedTuple

from .distributions import ORDERED
from .pages.model import Document, Section, Table
from .results import Run
from .sections import (
    calls,
    common,
    families,
    headline,
    losses,
    method,
    narrow,
    python,
    segments,
    selection,
    workloads,
)
from .side_by_side import side_by_side
from .timings import Contest, Timing, Timings, best_supported, by_kind, contenders, general, grouped
from .words import bandwidth, code, duration, listed, plural, size, times

FACTS = {
    "gpu": "GPU",
    "gpu_sm_count": "Multiprocessors",
    "cpu": "CPU",
    "cpu_threads": "CPU threads",
    "shared_kib": "Shared memory allowed (KiB)",
    "driver": "Driver",
    "cuda_compiler": "Compiler",
    "cub_version": "CUB",
    "commit": "Commit",
}
LEGEND = (
    "A cell is the speed-up on that machine: the other library's time over ours. For one case our time is "
    "beside it. For several it is their geometric mean, with the worst in brackets. Only cases that every "
    "machine timed are counted, and no input that is already sorted, reversed or constant."
)


class Entry(NamedTuple):
    """One case on one machine."""

    row: tuple[str, str]  # our sort, and the job or jobs
    case: Hashable
    ns: float
    speedup: float


def compose(runs: list[Run]) -> Document:
    timings = [Timings(run) for run in runs]
    opening = Section("The machines")
    opening.add(
        *map(method.stand_in, runs),
        *(f"Warning for {code(run.name)}: {warning}" for run in runs for warning in method.warnings(run)),
        _machines(runs),
        *side_by_side([(one.run, headline.section(one)) for one in timings]).blocks,
    )
    figures = Section("Speed-ups")
    figures.add(
        *(_table(title, runs, [list(find(one)) for one in timings]) for title, find in SUBJECTS.items())
    )
    figures.blocks.insert(
        0, LEGEND if figures.blocks else "No case was timed against a rival on every machine."
    )
    return Document(f"Sorting on {listed(code(run.name) for run in runs)}", [opening, figures])


def _machines(runs: list[Run]) -> Table:
    rows = [[name, *(run.fact(key) for run in runs)] for key, name in FACTS.items()]
    rows.append(
        ["Device copy", *(bandwidth(r.copy_bytes_per_s / 1e9) if r.copy_bytes_per_s else "" for r in runs)]
    )
    header = ["", *(code(run.name) for run in runs)]
    return Table("Hardware and build", header, [row for row in rows if any(row[1:])], names=len(header))


def _table(title: str, runs: list[Run], entries: list[list[Entry]]) -> Table:
    machines = [{entry.case: entry for entry in own} for own in entries]
    shared = (entry for entry in entries[0] if all(entry.case in machine for machine in machines))
    rows = []
    for names, first in grouped(shared, lambda entry: entry.row).items():
        columns = [[machine[entry.case] for entry in first] for machine in machines]
        gains = (geometric_mean(a.ns / b.ns for a, b in zip(first, own, strict=True)) for own in columns[1:])
        rows.append([*names, str(len(first)), *map(_cell, columns), *map(times, gains)])
    header = ["Sort", "Job", "Cases", *(code(run.name) for run in runs)]
    header += (f"Our speed on {code(run.name)} relative to the first machine" for run in runs[1:])
    return Table(title, header, rows, names=2)


def _cell(entries: list[Entry]) -> str:
    speedups = [entry.speedup for entry in entries]
    if len(entries) == 1:
        return f"{times(speedups[0])} in {duration(entries[0].ns)}"
    return f"{times(geometric_mean(speedups))} ({times(min(speedups))})"


def _entries(contests: Iterable[Contest], job: Callable[[Timing], str]) -> list[Entry]:
    """A card may prefer another block size, and the case is still the same."""
    return [
        Entry((c.ours.name, job(c.ours)), c.ours.case._replace(block=0), c.ours.time.value, c.speedup.value)
        for c in contests
        if c.ours.dist not in ORDERED
    ]


def _workloads(timings: Timings) -> list[Entry]:
    cells = workloads.by_width_and_size(workloads.against_cub(timings)).values()
    return _entries(
        (c for cell in cells for c in cell), lambda t: f"{t.kind.key_bytes}-byte keys, {size(t.n)}"
    )


def _types(timings: Timings) -> list[Entry]:
    ours = [contest.ours for contest in families.against_cub(timings, general(timings.gpu))]
    chosen = best_supported((t for same in by_kind(ours).values() for t in same), lambda timing: timing.kind)
    return _entries(timings.against_cub(chosen), lambda t: f"{size(t.n)} {common.input_of(t)}")


def _segments(timings: Timings) -> list[Entry]:
    leading = next(iter(segments.by_input(timings.gpu)), [])
    return _entries(timings.against_cub(contenders(leading)), common.quantity)


def _narrow_and_argsort(timings: Timings) -> list[Entry]:
    members = narrow.members(timings) + calls.argsorts(timings)
    return _entries(families.against_cub(timings, members), common.input_of)


def _selection(timings: Timings) -> list[Entry]:
    return _entries(selection.against_cub(timings), selection.input_of)


def _everything(timings: Timings) -> list[Entry]:
    return _entries(timings.all_against_cub(), lambda t: f"{code(t.scope)} scope")


def _python(timings: Timings) -> Iterable[Entry]:
    for same in python.by_library(timings.run.python_rows):
        for row in same:
            job = f"{code(row.case.library)}, {'rows' if row.case.rows > 1 else 'one array'}"
            yield Entry((code("radixlab"), job), row.case, row.our_ns, row.speedup)


def _cpu(timings: Timings) -> list[Entry]:
    contests = sorted(losses.against_cpu_peers(timings), key=lambda contest: contest.ours.case.threads)
    return _entries(contests, lambda timing: f"on {plural(timing.case.threads, 'thread')}")


SUBJECTS: dict[str, Callable[[Timings], Iterable[Entry]]] = {
    "The workloads, against the fastest CUB sort": _workloads,
    "Each type of key and value, against CUB": _types,
    "Segments, against CUB": _segments,
    "Selection, against CUB's fastest top-k or sort": _selection,
    "Narrow keys and argsort at every size, against CUB": _narrow_and_argsort,
    "Every case against CUB": _everything,
    "From Python, against the library's own call": _python,
    "On the CPU, against the fastest peer with no more threads": _cpu,
}
