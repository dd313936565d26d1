"""Looks up a run's times: which row stands for an implementation, and which sizes to quote."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from typing import TypeVar

from .results import Run
from .rows import Case, Estimate, Job, Kind
from .words import code, is_power_of_two, plural

CUB = ("cub", "cub64")
LADDER = ("naive", "bitwise", "onesweep", "hybrid")
GPU_PEERS = (*CUB, "cub-merge", "thrust", "thrust-cached")
CPU_SORTS = ("serial-decimal", "serial", "parallel", "qsort", "vqsort", "ips4o")
DISTRIBUTIONS = (
    *("uniform", "gaussian", "and2", "and3", "and5", "zipf", "exponential", "rootdup", "few", "equal"),
    *("sorted", "reversed", "nearly-sorted", "staggered", "narrow", "outlier", "morton", "splat"),
)

Item = TypeVar("Item")
Key = TypeVar("Key", bound=Hashable)


def grouped(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    groups: dict[Key, list[Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def dist_rank(dist: str) -> tuple[int, str]:
    return DISTRIBUTIONS.index(dist) if dist in DISTRIBUTIONS else len(DISTRIBUTIONS), dist


@dataclass(frozen=True)
class Timing:
    """A case that has a time."""

    case: Case
    time: Estimate
    scratch_bytes: float | None

    @property
    def impl(self) -> str:
        return self.case.impl

    @property
    def job(self) -> Job:
        return self.case.job

    @property
    def kind(self) -> Kind:
        return self.job.kind

    @property
    def dist(self) -> str:
        return self.job.dist

    @property
    def n(self) -> int:
        return self.job.n

    @property
    def scope(self) -> str:
        return self.job.scope

    @property
    def on_gpu(self) -> bool:
        if self.impl in CPU_SORTS or self.impl == "serial-reverse":
            return False
        return self.impl in LADDER + GPU_PEERS or self.scope != "call" or not self.case.threads

    @property
    def rate(self) -> Estimate:
        """Keys a nanosecond, which is Gkeys/s."""
        return self.time.into(self.n)

    @property
    def label(self) -> str:
        threaded = not self.on_gpu and self.case.threads > 1
        return code(self.impl) + (f" on {plural(self.case.threads, 'thread')}" if threaded else "")


@dataclass(frozen=True)
class Contest:
    """Two sorts on one input."""

    ours: Timing
    rival: Timing

    @property
    def speedup(self) -> Estimate:
        return self.rival.time.over(self.ours.time)


def fastest(timings: Iterable[Timing]) -> Timing | None:
    return min(timings, key=lambda timing: timing.time.value, default=None)


def best_supported(timings: Iterable[Timing], variety: Callable[[Timing], Hashable]) -> list[Timing]:
    """Those at the size where `variety` takes most values; of such sizes, the largest power of two."""
    by_size = grouped(timings, lambda timing: timing.n)
    best = max(by_size, key=lambda n: (len(set(map(variety, by_size[n]))), is_power_of_two(n), n), default=0)
    return by_size.get(best, [])


def leading_input(timings: Iterable[Timing]) -> list[Timing]:
    """Those of one kind and distribution: uniform u32 keys, or the nearest to it that was measured."""
    groups = grouped(timings, lambda timing: (dist_rank(timing.dist), timing.kind.rank))
    return groups[min(groups)] if groups else []


def by_kind(timings: Iterable[Timing]) -> dict[Kind, list[Timing]]:
    """For each kind, its timings on uniform keys, or failing that on its first distribution."""
    groups = grouped(timings, lambda timing: timing.kind)
    return {kind: leading_input(groups[kind]) for kind in sorted(groups, key=lambda kind: kind.rank)}


def leading_scope(timings: Iterable[Timing]) -> list[Timing]:
    """Those in the narrowest scope that was measured."""
    groups = grouped(timings, lambda timing: timing.scope)
    return next((groups[scope] for scope in ("device", "call", "transfer") if scope in groups), [])


class Timings:
    """One run's times. `sorts` has one for each implementation and job; `every` keeps the sweeps."""

    def __init__(self, run: Run) -> None:
        self.run = run
        timed = [
            Timing(row.case, row.time, row.scratch_bytes)
            for row in run.rows.values()
            if row.time and row.case.job.n
        ]
        self.every = [timing for timing in timed if timing.case.op == "sort"]
        self.sorts = list(_representatives(self.every))
        self.mirrors = list(_representatives([timing for timing in timed if timing.case.op == "mirror"]))
        self.gpu = [timing for timing in self.sorts if timing.on_gpu]
        self.cpu = [timing for timing in self.sorts if not timing.on_gpu]
        self._rivals = grouped(self.sorts, lambda timing: timing.job)
        self._inputs = {
            name
            for key in run.fact_keys
            if key.startswith("input")
            for names in run.facts(key)
            for name in (names, *names.split("; "))
        }

    def best(self, impls: Iterable[str], job: Job) -> Timing | None:
        names = set(impls)
        return fastest(timing for timing in self._rivals.get(job, []) if timing.impl in names)

    def against(self, rivals: Iterable[str], timings: Iterable[Timing]) -> list[Contest]:
        """Each timing beside the fastest of the rivals on the same input, in the same scope."""
        names = set(rivals)
        return [Contest(ours, rival) for ours in timings if (rival := self.best(names, ours.job))]

    def against_cpu(self, rivals: Iterable[str], timings: Iterable[Timing]) -> list[Contest]:
        """Likewise for CPU rivals. Their keys start and end on the host, so their `call` time also answers a
        `transfer` time. A `device` time leaves out the call itself, and is never held against one."""
        names = set(rivals)
        return [
            Contest(ours, rival)
            for ours in timings
            if ours.scope != "device" and (rival := self.best(names, ours.job._replace(scope="call")))
        ]

    def is_file(self, dist: str) -> bool:
        return dist in self._inputs or "." in dist


def _representatives(timings: list[Timing]) -> Iterator[Timing]:
    """Where a job was swept, the block size used throughout the run, then the best thread count."""
    uses = Counter((timing.impl, timing.kind, timing.case.block) for timing in timings)
    for sweep in grouped(timings, lambda timing: (timing.impl, timing.job)).values():
        yield min(sweep, key=lambda t: (-uses[t.impl, t.kind, t.case.block], t.time.value))
