"""Finds results folders, and takes those of one machine and build together as one run."""

import re
import statistics
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from .errors import InputError
from .python_rows import PythonRow, read_python_rows
from .rows import Case, Kind, Row, read_bits, read_summary
from .spreadsheet import printable, read_records
from .words import code, listed, plural

HARDWARE = ("machine", "gpu", "cpu")
BUILD = ("commit", "build", "shared_kib")
FAILURES = ("wrong", "crash")


class Winner(NamedTuple):
    """A row of the winners.csv that `radixlab tune` writes."""

    impl: str
    kind: Kind
    n: int
    block: int
    ties: str
    occupancy: float | None


@dataclass
class Folder:
    path: Path
    facts: dict[str, str]
    copy_bytes_per_s: float | None
    planned_cases: int
    rows: list[Row]
    winners: list[Winner]
    python_rows: list[PythonRow]

    @property
    def unfinished(self) -> bool:
        return len(self.rows) < self.planned_cases


@dataclass
class Run:
    """Everything measured by one build on one kind of machine."""

    name: str
    folders: list[Folder]
    rows: dict[Case, Row] = field(default_factory=dict)
    cautions: list[str] = field(default_factory=list)

    def facts(self, key: str) -> list[str]:
        """The different values that its folders give for a key of machine.csv."""
        return list(dict.fromkeys(f.facts[key] for f in self.folders if f.facts.get(key)))

    def fact(self, key: str) -> str:
        return "; ".join(self.facts(key))

    def version(self, impl: str) -> str:
        """A peer's library and its version. Those of CUB's sorts are under one key, as a bare number."""
        if re.match(r"cub(\d|-|$)", impl) and self.fact("cub_version"):
            return f"CUB {self.fact('cub_version')}"
        return self.fact(f"{impl}_version")

    @property
    def hardware(self) -> str:
        return ", ".join(self.facts("gpu") + self.facts("cpu"))

    @property
    def stand_in(self) -> str:
        """What ran, if `run --shared-kib` made the card stand in for one with less shared memory."""
        if not self.fact("shared_kib"):
            return ""
        archs = dict.fromkeys(re.findall(r"\bsm_\d+[af]?", self.fact("cuda_flags")))
        built = f"{listed(archs)} code" if archs else "code"
        return f"{built} limited to {self.fact('shared_kib')} KiB of shared memory per block"

    @property
    def description(self) -> str:
        return code(self.name) + (f" ({self.hardware})" if self.hardware else "")

    @property
    def fact_keys(self) -> list[str]:
        return list(dict.fromkeys(key for folder in self.folders for key in folder.facts))

    @property
    def copy_bytes_per_s(self) -> float | None:
        rates = [folder.copy_bytes_per_s for folder in self.folders if folder.copy_bytes_per_s]
        return statistics.median(rates) if rates else None

    @property
    def partial_sweeps(self) -> list[tuple[int, int]]:
        """For each sweep that lacks shards, how many are here and how many it has."""
        present = Counter(shard.partition("/")[2] for shard in self.facts("shard"))
        return [
            (here, int(total)) for total, here in present.items() if total.isdecimal() and here < int(total)
        ]

    @property
    def unstable(self) -> frozenset[str]:
        return frozenset(row.case.impl for row in self.rows.values() if not row.stable)

    @property
    def winners(self) -> list[Winner]:
        return [winner for folder in self.folders for winner in folder.winners]

    @property
    def python_rows(self) -> list[PythonRow]:
        """Where a case comes twice, the later folder's row stands."""
        return list({row.case: row for folder in self.folders for row in folder.python_rows}.values())


def read_runs(paths: Sequence[Path]) -> list[Run]:
    """Each path is a results folder, a folder of such folders, or a summary file."""
    summaries = {summary.resolve(): summary for path in paths for summary in _summaries(path)}
    groups: dict[tuple[str, ...], list[Folder]] = {}
    for summary in summaries.values():
        folder = _read_folder(summary)
        groups.setdefault(tuple(folder.facts.get(key, "") for key in HARDWARE + BUILD), []).append(folder)
    runs = [_merge(folders) for folders in groups.values()]
    if not any(run.rows for run in runs):
        raise InputError(f"{', '.join(map(str, summaries.values()))}: no rows under the header")
    runs = [run for run in runs if run.rows]
    _tell_apart(runs)
    return runs


def _summaries(path: Path) -> list[Path]:
    if not path.exists():
        raise InputError(f"{path}: no such file or folder")
    if not path.is_dir():
        return [path]
    for pattern in ("summary.csv", "*/summary.csv"):
        if found := sorted(path.glob(pattern)):
            return found
    raise InputError(f"{path}: no summary.csv in this folder or in the folders directly under it")


def _read_folder(summary: Path) -> Folder:
    rows = read_summary(summary)
    machine, winners, python = map(summary.with_name, ("machine.csv", "winners.csv", "python.csv"))
    records = read_records(machine, ("key", "value")) if machine.exists() else []
    rates = [record.number("value") for record in records if record.text("key") == "copy_bytes_per_s"]
    planned = [record.count("value") or 0 for record in records if record.text("key") == "cases"]
    facts: dict[str, str] = {}
    for record in records:
        key, value = record.text("key"), record.text("value")
        facts[key] = f"{facts[key]}; {value}" if key in facts else value
    return Folder(
        path=summary.parent,
        facts=facts,
        copy_bytes_per_s=rates[0] if rates else None,
        planned_cases=sum(planned),
        rows=rows,
        winners=_read_winners(winners) if winners.exists() else [],
        python_rows=read_python_rows(python) if python.exists() else [],
    )


def _read_winners(path: Path) -> list[Winner]:
    return [
        Winner(
            record.text("impl"),
            Kind(
                record.text("key_type"),
                record.text("value_type"),
                "asc",
                read_bits(record),
                record.text("segments"),
            ),
            record.count("n") or 0,
            record.count("block") or 0,
            record.text("ties"),
            record.number("occupancy"),
        )
        for record in read_records(path, ("impl", "key_type", "value_type", "n", "block"))
    ]


def _merge(folders: list[Folder]) -> Run:
    folders = sorted(folders, key=lambda folder: folder.facts.get("date", ""))
    first = folders[0]
    run = Run(first.facts.get("machine") or printable(first.path.resolve().name) or "results", folders)
    if run.stand_in:
        run.name += " (stand-in)"
    repeated = set()
    for row in (row for folder in folders for row in folder.rows):
        earlier = run.rows.get(row.case, row)
        if earlier != row:
            repeated.add(row.case)
        run.rows[row.case] = max(row, earlier, key=_weight)
    if repeated:
        run.cautions.append(
            f"{plural(len(repeated), 'case')} came more than once with different results. The latest time "
            "stands, unless one of them was wrong or crashed."
        )
    run.cautions += _cautions(run)
    return run


def _weight(row: Row) -> tuple[bool, bool]:
    """Measuring again never hides a failure, and a case left out never hides a time."""
    return row.status in FAILURES, row.status == "ok"


def _cautions(run: Run) -> Iterable[str]:
    if not run.fact_keys:
        yield "There is no machine.csv, so the machine and the build are unknown."
    if len(run.facts("seed")) > 1:
        yield f"The folders used different seeds: {listed(map(code, run.facts('seed')))}."
    for folder in run.folders:
        if folder.unfinished:
            name = f"Shard {folder.facts['shard']}" if folder.facts.get("shard") else "The run"
            cases = plural(folder.planned_cases, "case")
            yield f"{name} has only {len(folder.rows):,} of its {cases}; {code('--resume')} does the rest."
    for here, total in run.partial_sweeps:
        yield f"Only {here} of {total} shards are here."


def _tell_apart(runs: list[Run]) -> None:
    """Runs that share a machine's name also get their folder's, and failing that a number."""
    for numbered in (False, True):
        uses = Counter(run.name for run in runs)
        for number, run in enumerate(runs, 1):
            if uses[run.name] > 1:
                run.name += f" ({number if numbered else printable(run.folders[0].path.resolve().name)})"
