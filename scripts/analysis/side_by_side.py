"""Makes one section of the sections that several runs have on a subject."""

from dataclasses import replace

from .charts.model import Chart
from .pages.model import Block, Bullets, Section, Table
from .results import Run
from .words import code


def side_by_side(part: list[tuple[Run, Section]]) -> Section:
    """The findings come first. Charts of one name become one chart, tables of one title follow each other,
    and words that every run shares are said once."""
    places: dict[object, list[tuple[Run, Block]]] = {
        "": [(run, Bullets("", section.findings)) for run, section in part if section.findings]
    }
    for run, section in part:
        for block in section.blocks:
            place = block if isinstance(block, str) else (getattr(block, "name", ""), block.title)
            places.setdefault(place, []).append((run, block))
    merged = Section(part[0][1].title)
    names: list[str] = []
    for same in filter(None, places.values()):
        blocks = [block for _, block in same]
        if charts := [(run, block) for run, block in same if isinstance(block, Chart)]:
            # One machine's headline may be of GPU sorts, and another's of CPU sorts.
            name = charts[0][1].name
            names.append(name)
            merged.blocks.append(_chart(f"{name}.{names.count(name)}".removesuffix(".1"), charts, len(part)))
        elif len(part) == 1:
            merged.blocks += blocks
        elif blocks == [blocks[0]] * len(part):
            merged.blocks.append(blocks[0])
        else:
            merged.blocks += (_labelled(block, run) for run, block in same)
    return merged


def _chart(name: str, charts: list[tuple[Run, Chart]], runs: int) -> Chart:
    shared = replace(charts[0][1], name=name, panels=[])
    for run, chart in charts:
        if chart.caption not in shared.caption:
            shared.caption += f" For {code(run.name)}: {chart.caption}"
        shared.unstable |= run.unstable
        shared.unsorted |= chart.unsorted
        shared.panels += (replace(panel, machine=run.name) for panel in chart.panels)
    if len(charts) == 1:
        # A chart may be shown away from its page, so it says where it is from.
        run = charts[0][0]
        source = f"Stand-in: {run.stand_in}, on {run.fact('gpu')}" if run.stand_in else run.hardware
        shared.subtitle = source or run.name
        shared.caption += f" Only {code(run.name)} has these times." if runs > 1 else ""
    return shared


def _labelled(block: Block, run: Run) -> Block:
    if isinstance(block, Table | Bullets):
        return replace(block, title=f"{block.title}, on {code(run.name)}" if block.title else code(run.name))
    return f"{code(run.name)}: {block}"
