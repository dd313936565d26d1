"""The rows of python.csv, which scripts/bench_python.py writes."""

from pathlib import Path
from typing import NamedTuple

from .rows import KEY_TYPES
from .spreadsheet import Record, read_records

COLUMNS = ("library", "version", "call", "key_type", "rows", "row_length", "peer_ns", "radixlab_ns")
LATER_COLUMNS = ("axis", "k", "mode")  # release 0.2 did not write these


class PythonCase(NamedTuple):
    library: str
    call: str
    key_type: str
    rows: int
    row_length: int
    axis: str
    k: int | None
    mode: str


class PythonRow(NamedTuple):
    """One call of a library, and the radixlab call that replaces it."""

    case: PythonCase
    version: str
    peer_ns: float
    our_ns: float
    peer_peak_bytes: float | None
    our_peak_bytes: float | None

    @property
    def speedup(self) -> float:
        return self.peer_ns / self.our_ns


def read_python_rows(path: Path) -> list[PythonRow]:
    return [_row(record) for record in read_records(path, COLUMNS, LATER_COLUMNS)]


def _row(record: Record) -> PythonRow:
    shape = record.required_count("rows"), record.required_count("row_length")
    peer_ns, our_ns = record.number("peer_ns"), record.number("radixlab_ns")
    if not peer_ns or not our_ns or not all(shape):
        raise record.fail("rows, row_length, peer_ns and radixlab_ns must be above 0; is the file cut short?")
    names = record.name("library"), record.name("call"), record.word("key_type", KEY_TYPES)
    axis, k, mode = record.text("axis") or "last", record.count("k"), record.text("mode") or "eager"
    case = PythonCase(*names, shape[0], shape[1], axis, k, mode)
    peaks = record.number("peer_peak_bytes"), record.number("radixlab_peak_bytes")
    return PythonRow(case, record.text("version"), peer_ns, our_ns, *peaks)
