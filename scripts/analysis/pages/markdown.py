"""A document as Markdown that reads well on a code host."""

import re

from ..charts.model import Chart
from ..words import LINK, pieces
from .model import FRONT, SIGNATURE, Block, Bullets, Document, Section, Table


def file_name(page: str) -> str:
    return "README.md" if page == FRONT else f"report-{page}.md"


def render(document: Document, image_format: str | None) -> str:
    """The front page. Without an image format, the charts are left out."""
    parts = [f"# {inline(document.title)}"]
    for section in document.sections:
        parts.append(f"## {inline(section.title)}")
        parts += (_block(block, image_format) for block in section.blocks)
    return "\n\n".join([*filter(None, parts), SIGNATURE]) + "\n"


def render_page(page: Section) -> str:
    return "\n\n".join([f"# {inline(page.title)}", *(_block(block, "svg") for block in page.blocks)]) + "\n"


def inline(sentence: str) -> str:
    text = "".join(_name(part) if is_name else _escaped(part) for part, is_name in pieces(sentence))
    return LINK.sub(lambda found: f"[{found[2]}]({file_name(found[1])})", text)


def _escaped(text: str) -> str:
    text = text.replace("&", "&amp;").replace("<", "&lt;")
    return re.sub(r"[\\`*_\[\]|~$]", lambda found: "\\" + found[0], text)


def _name(name: str) -> str:
    # A code span has no escapes, and in a table a bar ends it, so an unusual name goes as escaped text.
    if re.search(r"[`|\\<]", name):
        return re.sub(r"[:@#.]", lambda found: "\\" + found[0], _escaped(name))
    return f"`{name}`"


def _block(block: Block, image_format: str | None) -> str:
    if isinstance(block, Chart):
        if not image_format:
            return ""
        return f"![{inline(block.title)}]({block.name}.{image_format})\n\n*{inline(block.caption)}*"
    if isinstance(block, Table):
        return _table(block)
    if isinstance(block, Bullets):
        title = f"**{inline(block.title)}**\n\n" if block.title else ""
        return title + "\n".join(f"- {inline(item)}" for item in block.items)
    return inline(block)


def _table(table: Table) -> str:
    rule = ["--:" if table.is_figure(column) else "---" for column in range(len(table.header))]
    header, *rows = ([inline(cell) for cell in row] for row in (table.header, *table.rows))
    body = "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *rows))
    if table.folded:
        return f"<details><summary>\n\n{inline(table.title)}\n\n</summary>\n\n{body}\n\n</details>"
    return f"**{inline(table.title)}**\n\n{body}"
