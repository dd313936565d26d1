"""What a document holds. Every string is a sentence in the sense of words.py."""

from dataclasses import dataclass, field

from ..charts.model import Chart, split_crowded

SIGNATURE = "<!-- Written by radixlab. -->"
FRONT = "front"  # what a link calls the document's own page


@dataclass
class Table:
    title: str
    header: list[str]
    rows: list[list[str]]
    names: int = 1  # how many columns hold words; figures fill the rest, aligned to the right
    folded: bool = False
    notes: int = 0  # how many columns at the end hold words again

    def is_figure(self, column: int) -> bool:
        return self.names <= column < len(self.header) - self.notes


@dataclass
class Bullets:
    title: str
    items: list[str]


Block = str | Bullets | Table | Chart


@dataclass
class Section:
    title: str
    blocks: list[Block] = field(default_factory=list)
    findings: list[str] = field(default_factory=list)  # one sentence each, the weightiest first

    def add(self, *blocks: Block | None) -> None:
        """Leaves out whatever has nothing to show, so that partial data gets the parts it supports."""
        for block in blocks:
            if isinstance(block, Chart):
                block.panels = split_crowded(block)
            if block and not _is_empty(block):
                self.blocks.append(block)

    def find(self, *sentences: str) -> None:
        self.findings += filter(None, sentences)

    @property
    def charts(self) -> list[Chart]:
        return [block for block in self.blocks if isinstance(block, Chart)]


def _is_empty(block: Block) -> bool:
    if isinstance(block, Chart):
        return not block.panels
    if isinstance(block, Table):
        return not block.rows
    return isinstance(block, Bullets) and not block.items


@dataclass
class Document:
    title: str
    sections: list[Section]  # of the front page
    pages: dict[str, Section] = field(default_factory=dict)  # the others, by the name that links use

    @property
    def charts(self) -> list[Chart]:
        """Each once, though two pages may show it."""
        everywhere = (*self.sections, *self.pages.values())
        return list({chart.name: chart for section in everywhere for chart in section.charts}.values())
