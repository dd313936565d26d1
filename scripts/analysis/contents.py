"""What the report holds: a short front page, and a linked page for each subject."""

from .pages.model import FRONT, Bullets, Document, Section
from .results import Run
from .sections import (
    blocks,
    calls,
    choice,
    cpu,
    headline,
    inputs,
    ladder,
    losses,
    method,
    mirror,
    narrow,
    overheads,
    python,
    segments,
    selection,
    throughput,
    versus_cpu,
    versus_cub,
    workloads,
)
from .side_by_side import side_by_side
from .timings import Timings
from .words import code, link, listed

# The pages by name, under their headings in the front page's index. The front page quotes them in this order.
INDEX = {
    "Against other libraries": {
        "workloads": workloads.section,
        "cub": versus_cub.section,
        "segments": segments.section,
        "selection": selection.section,
        "narrow": narrow.section,
        "argsort": calls.argsort,
        "python": python.section,
        "cpu": cpu.section,
        "losses": losses.section,
    },
    "From the CPU to a tuned kernel": {
        "serial": versus_cpu.section,
        "ladder": ladder.section,
        "blocks": blocks.section,
    },
    "What the job costs": {
        "files": throughput.own_keys,
        "throughput": throughput.section,
        "inputs": inputs.section,
        "options": calls.options,
        "overheads": overheads.section,
        "mirror": mirror.section,
    },
    "How it was measured": {"method": method.section, "left-out": method.left_out},
}
MOST_FINDINGS = 8
# The pages that lend the front page a chart.
FRONT_CHARTS = {
    "segments": "segments-gpu",
    "selection": "selection-gpu",
    "serial": "speedup-over-serial",
    "ladder": "ladder",
    "blocks": "block-size",
}
# Their findings stand in their own part of the front page, and not in its opening list.
QUOTED_IN_PLACE = ("losses", "serial", "ladder", "blocks")

Parts = dict[str, list[tuple[Run, Section]]]  # for each page, every run's section


def compose(runs: list[Run]) -> Document:
    timings = [Timings(run) for run in runs]
    builders = {name: build for group in INDEX.values() for name, build in group.items()}
    parts = {name: [(one.run, build(one)) for one in timings] for name, build in builders.items()}
    pages = {name: page for name, part in parts.items() if (page := side_by_side(part)).blocks}
    opening = _opening(timings, parts)
    sections = [opening, side_by_side([(one.run, choice.section(one)) for one in timings])]
    if "losses" in pages:
        sections.append(side_by_side([(one.run, losses.worst(one)) for one in timings]))
        sections[-1].add(link("Every lost case", "losses"))
    sections += (_excerpt(name, parts, pages[name], opening) for name in FRONT_CHARTS if name in pages)
    sections.append(_index(timings, pages))
    for page in pages.values():
        page.blocks[:0] = [
            f"{link('Front page', FRONT)} · Measured on {listed(run.description for run in runs)}.",
            *(method.stand_in(run) for run in runs if run.stand_in),
        ]
    title = f"Sorting on {listed(code(run.name) for run in runs)}"
    return Document(title, [section for section in sections if section.blocks], pages)


def _opening(timings: list[Timings], parts: Parts) -> Section:
    opening = Section("Findings")
    for index, one in enumerate(timings):
        findings = [
            f"{finding} {link('Details', name)}"
            for name, part in parts.items()
            if name not in QUOTED_IN_PLACE
            for finding in part[index][1].findings[:1]
        ]
        opening.add(
            f"Measured on {one.run.description}.",
            method.stand_in(one.run),
            *(f"Warning: {warning}" for warning in method.warnings(one.run)),
            Bullets("", findings[:MOST_FINDINGS]),
        )
    opening.add(*side_by_side([(one.run, headline.section(one)) for one in timings]).blocks)
    opening.add(method.terms(timings))
    return opening


def _excerpt(name: str, parts: Parts, page: Section, opening: Section) -> Section:
    """What the front page shows of a page, leaving out what its opening has shown."""
    quoted = parts[name] if name in QUOTED_IN_PLACE else []
    excerpt = Section(page.title)
    if quoted:
        excerpt = side_by_side([(run, Section(one.title, findings=one.findings)) for run, one in quoted])
    shown = [chart.title for chart in opening.charts]
    excerpt.add(*(c for c in page.charts if c.name == FRONT_CHARTS[name] and c.title not in shown))
    if excerpt.blocks:
        excerpt.add(link("Details", name))
    return excerpt


def _index(timings: list[Timings], pages: dict[str, Section]) -> Section:
    lines = []
    for heading, group in INDEX.items():
        if links := [link(pages[name].title, name) for name in group if name in pages]:
            lines.append(f"{heading}: {' · '.join(links)}")
    index = side_by_side([(one.run, Section("All pages", [method.coverage(one.run)])) for one in timings])
    index.blocks.insert(0, Bullets("", lines))
    return index
