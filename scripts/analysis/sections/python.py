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
    "ready. The two sides take turns on the same input, and their results are compared first."
)
MODES = {
    "eager": "",
    "enable": "with enable()",
    "backward": "and backward",
    "enable backward": "and backward, with enable()",
    "compile": "compiled",
    "jit": "under jit",
    "vmap": "under vmap",
    "step": "with enable()",
}


def section(timings: Timings) -> Section:
    found = Section("From Python")
    rows = timings.run.python_rows
    if not rows:
        return found
    steps = [row for row in rows if row.case.mode == "step"]
    calls = [row for row in rows if row not in steps]
    for same in by_library(calls):
        mean, worst = geometric_mean(map(speedup_of, same)), min(map(speedup_of, same))
        found.find(
            f"From Python, over {plural(len(same), 'case')}, {code('radixlab')} averages {times(mean)} the "
            f"speed of {versioned(same[0])}, and {times(worst)} at worst."
        )
    if steps:
        least, most = (times(pick(map(speedup_of, steps))) for pick in (min, max))
        found.find(f"With {code('enable()')}, whole steps in PyTorch run at {least} to {most} their speed.")
    arrays = [row for row in calls if row.case.rows == 1]
    matrices = [row for row in calls if row not in arrays]
    cells = (((_call(row.case), row.case.key_type), row.case.row_length, row.speedup) for row in arrays)
    found.add(
        METHOD,
        _chart([row for row in arrays if row.case.library == calls[0].case.library]),
        common.table_by_size("The speed-up on one array", ["Call", "Keys"], cells),
        *map(_table_by_shape, grouped(matrices, lambda row: (row.case.library, row.case.mode)).values()),
        _vmap_table(matrices),
        table(f"Whole steps, without and with {code('enable()')}", steps),
        table("The times and peak memory on one array", arrays, folded=True),
        table("The times and peak memory on a matrix", matrices, folded=True),
    )
    return found


def by_library(rows: list[PythonRow]) -> list[list[PythonRow]]:
    return list(grouped(rows, lambda row: row.case.library).values())


def speedup_of(row: PythonRow) -> float:
    return row.speedup


def versioned(row: PythonRow) -> str:
    return code(f"{row.case.library} {row.version}".strip())


def _name(case: PythonCase) -> str:
    name = case.call if case.mode == "step" else f"{case.library}.{case.call}"
    return name if case.axis == "last" else f"{name} along the {case.axis} axis"


def _call(case: PythonCase) -> str:
    return f"{_name(case)} {MODES.get(case.mode, case.mode)}".strip()


def _shape(case: PythonCase) -> str:
    return size(case.row_length) if case.rows == 1 else f"{case.rows:,} × {case.row_length:,}"


def _table_by_shape(rows: list[PythonRow]) -> Table:
    """Of one library and mode."""
    first = rows[0].case
    calls = grouped(rows, lambda row: (_name(row.case), row.case.key_type))
    body = []
    shapes = grouped(rows, lambda row: (row.case.rows * row.case.row_length, row.case.rows))
    for same in map(shapes.__getitem__, sorted(shapes)):
        speedups = {(_name(row.case), row.case.key_type): times(row.speedup) for row in same}
        body.append([_shape(same[0].case), *(speedups.get(call, "") for call in calls)])
    title = f"The speed-up on a matrix: {code(first.library)} {MODES.get(first.mode, first.mode)}".strip()
    return Table(title, ["Sorts × keys", *(f"{name}, {key_type}" for name, key_type in calls)], body)


def _vmap_table(rows: list[PythonRow]) -> Table:
    whole = {row.case._replace(mode="vmap"): row.our_ns for row in rows if row.case.mode == "jit"}
    body = []
    for row in rows:
        if ns := whole.get(row.case):
            figures = duration(ns), duration(row.our_ns), times(row.our_ns / ns)
            body.append([row.case.call, _shape(row.case), *figures])
    header = ["Call", "Shape", "Whole", "Mapped", "Mapped over whole"]
    return Table(f"Our time for a batch, whole and under {code('jax.vmap')}", header, body, names=2)


def _chart(rows: list[PythonRow]) -> Chart | None:
    """Of one library."""
    panels = []
    for same in grouped(rows, lambda row: (_call(row.case), row.case.key_type)).values():
        points = [Point(row.case.row_length, Estimate(row.speedup, row.speedup, row.speedup)) for row in same]
        title = f"{code(_call(same[0].case))}, {same[0].case.key_type} keys"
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
        peaks = ("" if peak is None else memory(peak) for peak in (row.peer_peak_bytes, row.our_peak_bytes))
        figures = duration(row.peer_ns), duration(row.our_ns), times(row.speedup)
        call = _call(case) if case.k is None else f"{_call(case)}, k = {case.k:,}"
        body.append([call, case.key_type, _shape(case), *figures, *peaks])
    return Table(title, header, body, names=2, folded=folded)
