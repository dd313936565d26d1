"""The Python package against the libraries whose sorts it replaces."""

from statistics import geometric_mean

from ..charts.model import Axis, Chart, Panel, Point, Series
from ..pages.model import Section, Table
from ..python_rows import PythonCase, PythonRow
from ..rows import Estimate
from ..timings import Timings, grouped
from ..words import code, duration, memory, plural, size, times
from . import common

METHOD = (
    "A time is the median wall clock of one call from Python, with its allocations, until the result is "
    "ready. The two sides take turns on the same array, and their results are compared first."
)


def section(timings: Timings) -> Section:
    found = Section("From Python")
    rows = timings.run.python_rows
    if not rows:
        return found
    libraries = by_library(rows)
    for same in libraries:
        mean, worst = geometric_mean(map(speedup_of, same)), min(map(speedup_of, same))
        found.find(
            f"From Python, over {plural(len(same), 'case')}, {code('radixlab')} averages {times(mean)} the "
            f"speed of {versioned(same[0])}, and {times(worst)} at worst."
        )
    arrays = [row for row in rows if row.case.rows == 1]
    cells = (((_call(row.case), row.case.key_type), row.case.row_length, row.speedup) for row in arrays)
    found.add(
        METHOD,
        _chart([row for row in libraries[0] if row in arrays]),
        common.table_by_size("The speed-up on one array", ["Call", "Keys"], cells),
        table("Sorting every row of a matrix", [row for row in rows if row not in arrays]),
        table("The times and peak memory on one array", arrays, folded=True),
    )
    return found


def by_library(rows: list[PythonRow]) -> list[list[PythonRow]]:
    return list(grouped(rows, lambda row: row.case.library).values())


def speedup_of(row: PythonRow) -> float:
    return row.speedup


def versioned(row: PythonRow) -> str:
    return code(f"{row.case.library} {row.version}".strip())


def _call(case: PythonCase) -> str:
    return code(f"{case.library}.{case.call}")


def _chart(rows: list[PythonRow]) -> Chart | None:
    """Of one library."""
    panels = []
    for same in grouped(rows, lambda row: (row.case.call, row.case.key_type)).values():
        points = [Point(row.case.row_length, Estimate(row.speedup, row.speedup, row.speedup)) for row in same]
        title = f"{_call(same[0].case)}, {same[0].case.key_type} keys"
        panels += [Panel(title, [Series("radixlab", points)], (1,))] if len(points) > 1 else []
    if not panels:
        return None
    text = f"One array. Points are ratios of medians, and the dashed line is {versioned(rows[0])}."
    title = f"Speed-up over {code(rows[0].case.library)} from Python"
    return Chart("python", "lines", title, text, Axis("speed-up (×, log scale)", "log"), common.SIZES, panels)


def table(title: str, rows: list[PythonRow], *, folded: bool = False) -> Table:
    header = ["Call", "Keys", "Shape", "Its time", "Ours", "Speed-up", "Its peak memory", "Ours"]
    body = []
    for row in rows:
        case = row.case
        shape = size(case.row_length) if case.rows == 1 else f"{case.rows:,} × {case.row_length:,}"
        peaks = ("" if peak is None else memory(peak) for peak in (row.peer_peak_bytes, row.our_peak_bytes))
        figures = duration(row.peer_ns), duration(row.our_ns), times(row.speedup)
        body.append([_call(case), case.key_type, shape, *figures, *peaks])
    return Table(title, header, body, names=2, folded=folded)
