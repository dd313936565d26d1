"""Every case in which a rival was faster."""

from ..pages.model import Section, Table
from ..timings import Contest, Timings, contenders, fastest, grouped
from ..words import plural, times
from . import common, python
from .common import speedup_of

LISTED_UNFOLDED = 40


def section(timings: Timings) -> Section:
    found = Section("Lost cases")
    fields = [
        (rival, contests)
        for rival, everyone in (
            ("CUB", timings.all_against_cub()),
            ("the fastest CPU peer", against_cpu_peers(timings)),
        )
        for contests in grouped(everyone, lambda contest: contest.ours.impl).values()
    ]
    header = ["Sort", "Against", "Cases", "Faster", "Level", "Slower"]
    rows = [
        [contests[0].ours.name, rival, *(f"{n:,}" for n in (len(contests), *_tally(contests)))]
        for rival, contests in fields
    ]
    found.add(Table("Cases in all scopes; one is level if its interval includes 1", header, rows, names=2))
    for rival, contests in fields:
        lost = sorted((contest for contest in contests if speedup_of(contest) < 1), key=speedup_of)
        found.find(_finding(rival, contests, lost))
        title = f"Every case in which {contests[0].ours.name} has a longer median than {rival}, worst first"
        found.add(common.contest_table(title, lost, folded=len(lost) > LISTED_UNFOLDED))
    from_python = sorted((row for row in timings.run.python_rows if row.speedup < 1), key=python.speedup_of)
    found.add(python.table("Every call from Python that takes longer than the library's own", from_python))
    return found


def against_cpu_peers(timings: Timings) -> list[Contest]:
    """At each of our thread counts, the fastest peer that had no more threads."""
    measured = [timing for timing in timings.every if not timing.on_gpu]
    peers = grouped((timing for timing in measured if timing.role == "peer"), lambda timing: timing.job)
    return [
        Contest(ours, rival)
        for ours in contenders(measured)
        if (rival := fastest(p for p in peers.get(ours.job, []) if p.case.threads <= ours.case.threads))
    ]


def _tally(contests: list[Contest]) -> tuple[int, int, int]:
    faster = sum(contest.speedup.low > 1 for contest in contests)
    slower = sum(contest.speedup.high < 1 for contest in contests)
    return faster, len(contests) - faster - slower, slower


def _finding(rival: str, contests: list[Contest], lost: list[Contest]) -> str:
    _, level, slower = _tally(contests)
    count = f"{slower:,}" if slower else "none"
    said = f"{contests[0].ours.name} is slower than {rival} in {count} of {plural(len(contests), 'case')}"
    if len(lost) > slower:
        said += f", has the longer median in {len(lost) - slower:,} of the {level:,} that are level"
    return f"{said}, and at worst has {times(speedup_of(lost[0]))} its speed." if lost else f"{said}."
