"""Looks up a run's times: which row stands for an implementation, and which sizes to quote."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from typing import TypeVar

from .distributions import dist_rank, is_workload
from .results import Run
from .rows import Case, Estimate, Job, Kind
from .words import code, is_power_of_two, marked, plural

Item = TypeVar("Item")
Key = TypeVar("Key", bound=Hashable)


def grouped(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    groups: dict[Key, list[Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


@dataclass(frozen=True)
class Timing:
    """A case that has a time."""

    case: Case
    role: str
    stable: bool
    sorted: bool
    full_sort: bool
    keys: float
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
        return self.scope != "call" or not self.case.threads

    @property
    def device(self) -> str:
        return "GPU" if self.on_gpu else "CPU"

    @property
    def is_cub(self) -> bool:
        return self.role == "peer" and self.impl.startswith("cub")

    @property
    def rate(self) -> Estimate:
        """Keys a nanosecond, which is Gkeys/s."""
        return self.time.into(self.keys)

    def copies(self, copy_bytes_per_s: float) -> float:
        """How many times a device copy could have read and written the data meanwhile."""
        return self.time.value * 1e-9 * copy_bytes_per_s / (2 * self.keys * self.kind.item_bytes)

    @property
    def name(self) -> str:
        return marked(code(self.impl), stable=self.stable, in_order=self.sorted)

    @property
    def label(self) -> str:
        threaded = not self.on_gpu and self.case.threads > 1
        return self.name + (f" on {plural(self.case.threads, 'thread')}" if threaded else "")


@dataclass(frozen=True)
class Contest:
    """Two sorts on one input."""

    ours: Timing
    rival: Timing

    @property
    def speedup(self) -> Estimate:
        return self.rival.time.over(self.ours.time)


Filter = Callable[[Timing], bool]


def named(impl: str) -> Filter:
    return lambda timing: timing.impl == impl


def general(timings: Iterable[Timing]) -> list[Timing]:
    """Those that have no section of their own. Narrow keys and the other calls have one, and count only in
    a run that has nothing else."""
    arrays = [timing for timing in timings if not timing.kind.segments and not is_workload(timing.job)]
    return [t for t in arrays if not (t.kind.narrow or t.kind.options or t.kind.argsort)] or arrays


def contenders(timings: list[Timing]) -> list[Timing]:
    """Those to hold against the peers: plugins and our tuned sort, or failing both the teaching sorts.
    Plugins come first, so that a report opens with the sort that its reader brought."""
    found = [timing for role in ("plugin", "tuned") for timing in timings if timing.role == role]
    return found or [timing for timing in timings if timing.role == "teaching"]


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
    """One run's times. `sorts` has one for each implementation and job; `every` keeps the sweeps.
    Selections and mirrors are in neither."""

    def __init__(self, run: Run) -> None:
        self.run = run
        timed = [
            Timing(
                row.case,
                row.role,
                row.stable,
                row.sorted,
                row.full_sort,
                row.keys,
                row.time,
                row.scratch_bytes,
            )
            for row in run.rows.values()
            if row.time and row.case.job.n
        ]
        self.every = [timing for timing in timed if timing.case.op in ("sort", "argsort")]
        self.sorts = list(_representatives(self.every))
        self.mirrors = list(_representatives([timing for timing in timed if timing.case.op == "mirror"]))
        self.selections = list(_representatives([timing for timing in timed if timing.case.op == "select"]))
        self.gpu = [timing for timing in self.sorts if timing.on_gpu]
        self.cpu = [timing for timing in self.sorts if not timing.on_gpu]
        self._rivals = grouped(self.sorts + self.selections, lambda timing: timing.job)
        self._inputs = {
            name
            for key in run.fact_keys
            if key.startswith("input")
            for names in run.facts(key)
            for name in (names, *names.split("; "))
        }

    def best(self, accept: Filter, job: Job) -> Timing | None:
        return fastest(filter(accept, self._rivals.get(job, [])))

    def against(self, is_rival: Filter, timings: Iterable[Timing]) -> list[Contest]:
        """Each timing beside the fastest of the rivals on the same input, in the same scope."""
        return [Contest(ours, rival) for ours in timings if (rival := self.best(is_rival, ours.job))]

    def against_cub(self, timings: Iterable[Timing]) -> list[Contest]:
        return self.against(lambda rival: rival.is_cub, timings)

    def all_against_cub(self) -> list[Contest]:
        """Sorts and selections, in every scope."""
        selections = [timing for timing in self.selections if timing.on_gpu and not timing.full_sort]
        return self.against_cub(contenders(self.gpu) + contenders(selections))

    def against_cpu(self, is_rival: Filter, timings: Iterable[Timing]) -> list[Contest]:
        """For CPU rivals. Their keys start and end on the host, so their `call` time also answers a
        `transfer` time. A `device` time leaves out the call itself, and is never held against one."""
        return [
            Contest(ours, rival)
            for ours in timings
            if ours.scope != "device" and (rival := self.best(is_rival, ours.job._replace(scope="call")))
        ]

    def versioned(self, peer: Timing) -> str:
        notes = ", ".join(filter(None, (self.run.version(peer.impl), "" if peer.stable else "unstable")))
        return code(peer.impl) + (f" ({notes})" if notes else "")

    def is_file(self, dist: str) -> bool:
        return dist in self._inputs or "." in dist


def _representatives(timings: list[Timing]) -> Iterator[Timing]:
    """Where a job was swept, the block size used throughout the run, then the best thread count."""
    uses = Counter((timing.impl, timing.kind, timing.case.block) for timing in timings)
    for sweep in grouped(timings, lambda timing: (timing.impl, timing.job)).values():
        yield min(sweep, key=lambda t: (-uses[t.impl, t.kind, t.case.block], t.time.value))
