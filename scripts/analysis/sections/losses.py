"""Every case in which a rival was faster."""

from ..pages.model import Section, Table
from ..python_rows import PythonRow
from ..timings import Contest, Timings, contenders, fastest, grouped
from ..words import code, described, plural, times
from . import common, python
from .common import speedup_of

LISTED_UNFOLDED, ON_THE_FRONT_PAGE = 40, 3


def section(timings: Timings) -> Section:
    found = Section("Lost cases")
    fields = _fields(timings)
    header = ["Sort", "Against", "Cases", "Faster", "Ahead within the noise", "Behind within the noise"]
    rows = [
        [contests[0].ours.name, rival, *(f"{n:,}" for n in (len(contests), *_tally(contests)))]
        for rival, contests in fields
    ]
    title = "All cases, in every scope"
    if rows:
        found.add(
            "A case is within the noise if the 95% interval of its speed-up includes 1. A CPU sort is "
            "compared with libraries that had no more threads than it had."
        )
    found.add(Table(title, [*header, "Slower"], rows, names=2))
    for rival, contests in fields:
        lost = _lost(contests)
        title = f"Every case in which {contests[0].ours.name} is behind {rival}, worst first"
        found.add(common.contest_table(title, lost, folded=len(lost) > LISTED_UNFOLDED))
    title = "Every call from Python that is behind the library's own, worst first"
    found.add(python.table(title, _lost_from_python(timings)))
    if timings.run.python_rows and not _lost_from_python(timings):
        found.add(_python_finding(timings))
    return found


def worst(timings: Timings) -> Section:
    """For the front page."""
    found = Section("Lost cases")
    rows = []
    for rival, contests in _fields(timings):
        found.find(_finding(rival, contests))
        for contest in _lost(contests)[:ON_THE_FRONT_PAGE]:
            ours = contest.ours
            case = f"{described(ours.case)}, {common.scoped(ours)}"
            rows.append([ours.label, case, *common.contest_cells(contest)[:-1]])
    found.find(_python_finding(timings))
    found.add(Table("The worst of each sort", ["Sort", "Case", *common.CONTEST_COLUMNS[:-1]], rows, names=2))
    found.add(python.table("The worst from Python", _lost_from_python(timings)[:ON_THE_FRONT_PAGE]))
    return found


def _fields(timings: Timings) -> list[tuple[str, list[Contest]]]:
    """Each of our sorts with its rival's name, and all their contests."""
    rivals = {"CUB": timings.all_against_cub(), "the fastest other CPU library": against_cpu_peers(timings)}
    return [
        (rival, contests)
        for rival, everyone in rivals.items()
        for contests in grouped(everyone, lambda contest: contest.ours.impl).values()
    ]


def against_cpu_peers(timings: Timings) -> list[Contest]:
    """At each of our thread counts, the fastest peer that had no more threads."""
    measured = [timing for timing in timings.every if not timing.on_gpu]
    peers = grouped((timing for timing in measured if timing.role == "peer"), lambda timing: timing.job)
    return [
        Contest(ours, rival)
        for ours in contenders(measured)
        if (rival := fastest(p for p in peers.get(ours.job, []) if p.case.threads <= ours.case.threads))
    ]


def _lost(contests: list[Contest]) -> list[Contest]:
    return sorted((contest for contest in contests if speedup_of(contest) < 1), key=speedup_of)


def _lost_from_python(timings: Timings) -> list[PythonRow]:
    return sorted((row for row in timings.run.python_rows if row.speedup < 1), key=python.speedup_of)


def _tally(contests: list[Contest]) -> tuple[int, int, int, int]:
    faster = sum(contest.speedup.low > 1 for contest in contests)
    slower = sum(contest.speedup.high < 1 for contest in contests)
    behind = len(_lost(contests))
    return faster, len(contests) - faster - behind, behind - slower, slower


def _finding(rival: str, contests: list[Contest]) -> str:
    lost, slower = _lost(contests), _tally(contests)[-1]
    said = f"{contests[0].ours.name} is behind {rival} in {_some_of(len(lost), len(contests))}"
    if not lost:
        return f"{said}."
    least = times(speedup_of(lost[0]))
    return f"{said}, {slower or 'none'} of them by more than the noise. The worst speed-up is {least}."


def _python_finding(timings: Timings) -> str:
    rows, lost = timings.run.python_rows, _lost_from_python(timings)
    if not rows:
        return ""
    count = _some_of(len(lost), len(rows))
    said = f"From Python, {code('radixlab')} is behind the library's own call in {count}."
    if lost:
        said += f" The worst speed-up is {times(lost[0].speedup)}, against {python.versioned(lost[0])}."
    return said


def _some_of(some: int, cases: int) -> str:
    return f"{f'{some:,}' if some else 'none'} of {plural(cases, 'case')}"
