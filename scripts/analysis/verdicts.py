"""Decides, case by case, whether one run is slower than another.

A case's own intervals cover only the scatter of its samples. Two runs of one build also differ by drift
(clocks, where the buffers landed, the neighbours), and among hundreds of cases some stray far by chance. So
the drift is estimated from the two runs themselves, and a change must stand out from all the cases."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import combinations
from statistics import NormalDist, median

from .results import Run
from .rows import Case, Estimate, Row
from .timings import grouped
from .words import code

VERDICTS = ("slower", "faster", "inconclusive", "missing", "same")
FALSE_ALARM_RATE = 0.01  # for a whole comparison, however many cases it has
Z95 = NormalDist().inv_cdf(0.975)
LEAST_SAMPLES = 3  # fewer give no interval worth the name
LEAST_DRIFT = 0.005
# A slowdown that differs widely from case to case looks like drift, and must not excuse itself.
MOST_DRIFT = 0.25
# Factors that count without an interval: for a sort that passed --sort-cap, and for too few samples.
SURE_OVER_CAP, SURE_FROM_FEW_SAMPLES = 1.5, 10
# Launch latency and the timers move by about this much from one process to the next, whatever the case.
GPU_JITTER_NS, CPU_JITTER_NS = 1000, 50
NEARLY_ALL = 0.9
SHORT_CASE_NS = 100_000
LEAST_PAIRS, MOST_CASES_A_SORT = 10, 200
# Two normal draws of deviation 1 are closer than this a quarter of the time.
QUARTILE_OF_GAPS = math.sqrt(2) * NormalDist().inv_cdf(0.625)


@dataclass
class Outcome:
    case: Case
    old: Row | None
    new: Row | None
    verdict: str = "missing"
    ratio: Estimate | None = None  # the new time over the old
    failed: bool = False  # the new run gave a wrong result, or broke a case that worked
    notes: list[str] = field(default_factory=list)

    @property
    def alarming(self) -> bool:
        return self.failed or self.verdict == "slower"

    @property
    def time_lost(self) -> bool:
        """OLD has a time, and NEW has a row that says nothing of its speed."""
        return bool(self.old and self.old.time and self.new) and self.verdict == "missing" and not self.failed

    @property
    def throttled(self) -> bool:
        return any(row and row.throttled for row in (self.old, self.new))


@dataclass
class Pair:
    """A case that has a time in both runs."""

    outcome: Outcome
    old: Estimate
    new: Estimate

    @property
    def change(self) -> float:
        return math.log(self.new.value / self.old.value)

    @property
    def below(self) -> float:
        """The standard error of `change` downwards, by the two intervals."""
        return (
            math.hypot(math.log(self.new.value / self.new.low), math.log(self.old.high / self.old.value))
            / Z95
        )

    @property
    def above(self) -> float:
        return (
            math.hypot(math.log(self.new.high / self.new.value), math.log(self.old.value / self.old.low))
            / Z95
        )

    @property
    def on_cpu(self) -> bool:
        return bool(self.outcome.case.threads)

    @property
    def family(self) -> tuple[bool, str, bool]:
        """Cases that drift alike: on the CPU or not, in one scope, and short or long."""
        return self.on_cpu, self.outcome.case.job.scope, self.old.value < SHORT_CASE_NS


def judge(old: Run, new: Run, threshold: float) -> list[Outcome]:
    outcomes = list(_match(old, new))
    pairs = []
    for outcome in outcomes:
        _note_failures(outcome)
        if outcome.old and outcome.old.time and outcome.new and outcome.new.time:
            pairs.append(Pair(outcome, outcome.old.time, outcome.new.time))
        elif outcome.old and outcome.old.time and outcome.new and outcome.new.over_cap_ns:
            sure = outcome.new.over_cap_ns > outcome.old.time.high * max(SURE_OVER_CAP, 1 + threshold)
            outcome.verdict = "slower" if sure else "inconclusive"
    # Bonferroni's correction.
    strict = NormalDist().inv_cdf(1 - FALSE_ALARM_RATE / 2 / max(len(pairs), 1))
    limit = math.log1p(threshold)
    disturbance = _disturbance([pair for pair in pairs if pair.on_cpu], strict, limit)
    for family in grouped(pairs, lambda pair: pair.family).values():
        drift = _drift(family)
        for pair in family:
            allowed = max(drift, disturbance.get(pair.outcome.case.impl, 0))
            _decide(pair, min(allowed, MOST_DRIFT), strict, limit)
    return outcomes


def _match(old: Run, new: Run) -> Iterator[Outcome]:
    """Equal cases meet. So do two that differ only because a sort's default block size has changed."""
    left = grouped((case for case in old.rows if case not in new.rows), lambda case: case._replace(block=0))
    right = grouped((case for case in new.rows if case not in old.rows), lambda case: case._replace(block=0))
    moved = {
        right[key][0]: same[0] for key, same in left.items() if len(same) == len(right.get(key, [])) == 1
    }
    for case, row in new.rows.items():
        notes = [f"block {moved[case].block} before"] if case in moved else []
        yield Outcome(case, old.rows.get(moved.get(case, case)), row, notes=notes)
    met = {*new.rows, *moved.values()}
    yield from (Outcome(case, row, None) for case, row in old.rows.items() if case not in met)


def _note_failures(outcome: Outcome) -> None:
    old, new = outcome.old, outcome.new
    for side, row in (("OLD", old), ("NEW", new)):
        if not row:
            outcome.notes.append(f"not in {side}")
        elif row.over_cap_ns:
            outcome.notes.append(f"over {code('--sort-cap')} in {side}")
        elif row.status != "ok":
            outcome.notes.append(f"{code(row.status)} in {side}")
        elif row.throttled:
            outcome.notes.append(f"throttled in {side}" + (f" ({row.sm_mhz:.0f} MHz)" if row.sm_mhz else ""))
    broke = bool(old and old.status == "ok" and new and new.status in ("crash", "timeout"))
    outcome.failed = broke or bool(new and new.status == "wrong")


def _drift(family: list[Pair]) -> float:
    """The deviation of a log ratio when nothing changed, after Rousseeuw and Croux's Qn.

    It looks at the gaps between cases of one sort, so a slowdown that they share is not taken for noise,
    and at the lower quartile of those, so neither is one that hits only some of them."""
    gaps: list[float] = []
    for pairs in grouped(family, lambda pair: pair.outcome.case.impl).values():
        changes = [pair.change for pair in pairs[:: math.ceil(len(pairs) / MOST_CASES_A_SORT)]]
        gaps += (abs(one - other) for one, other in combinations(changes, 2))
    if len(gaps) < LEAST_PAIRS:
        return LEAST_DRIFT
    return max(LEAST_DRIFT, sorted(gaps)[len(gaps) // 4] / QUARTILE_OF_GAPS)


def _disturbance(on_cpu: list[Pair], strict: float, limit: float) -> dict[str, float]:
    """The interference to allow for in each CPU sort's cases: none where they bear each other out."""
    interference = _interference(on_cpu)
    return {
        impl: interference
        for impl, pairs in grouped(on_cpu, lambda pair: pair.outcome.case.impl).items()
        if not _has_shifted([pair.change for pair in pairs], limit, strict * interference)
    }


def _interference(pairs: list[Pair]) -> float:
    """How far other programs can throw a CPU case, as a deviation; on a quiet machine, no further than drift.

    They come and go, so a case whose samples agree may just have had them throughout. They show in the widest
    intervals of other cases, and in changes that scatter both ways, which no regression does."""
    if len(pairs) < 3:
        return 0
    errors = sorted(max(pair.below, pair.above) for pair in pairs)
    changes = sorted(pair.change for pair in pairs)
    tail, middle = len(pairs) // 20, median(changes)
    scatter = min(middle - changes[tail], changes[-1 - tail] - middle) / NormalDist().inv_cdf(0.95)
    return max(errors[-2 - tail], scatter)


def _has_shifted(changes: list[float], limit: float, allowance: float) -> bool:
    """Whether nearly all of a sort's cases moved one way, and by more than interference would on average."""
    middle = median(changes)
    agreeing = sum(change * math.copysign(1, middle) > limit for change in changes)
    return agreeing >= NEARLY_ALL * len(changes) and abs(middle) - allowance / math.sqrt(len(changes)) > limit


def _clock_change(outcome: Outcome) -> float:
    """How much of a log ratio a throttled clock could explain; positive if the new run's was lower."""
    old, new = outcome.old, outcome.new
    if outcome.throttled and old and old.sm_mhz and new and new.sm_mhz:
        return math.log(old.sm_mhz / new.sm_mhz)
    return 0


def _decide(pair: Pair, drift: float, strict: float, limit: float) -> None:
    outcome, old, new = pair.outcome, pair.old, pair.new
    jitter = (CPU_JITTER_NS if pair.on_cpu else GPU_JITTER_NS) / min(old.value, new.value)
    # The drift was seen with the samples' scatter in it, so the two do not add.
    least = math.hypot(drift, jitter)
    below, above = max(pair.below, least), max(pair.above, least)
    low, high = pair.change - Z95 * below, pair.change + Z95 * above
    outcome.ratio = Estimate(new.value / old.value, math.exp(max(low, -50)), math.exp(min(high, 50)))
    clock = _clock_change(outcome)
    outcome.verdict = "inconclusive"
    if any(row and row.samples < LEAST_SAMPLES for row in (outcome.old, outcome.new)):
        outcome.notes.append("too few samples")
        if abs(pair.change) > max(math.log(SURE_FROM_FEW_SAMPLES), limit, strict * jitter):
            outcome.verdict = "slower" if pair.change > 0 else "faster"
    elif pair.change - strict * below - max(clock, 0) > limit:
        outcome.verdict = "slower"
    elif pair.change + strict * above - min(clock, 0) < -limit:
        outcome.verdict = "faster"
    elif -limit <= low and high <= limit:
        outcome.verdict = "same"
    elif low > limit or high < -limit:
        outcome.notes.append("the clock could explain it" if clock * pair.change > 0 else "could be chance")
