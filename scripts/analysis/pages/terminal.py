"""A document as plain text with aligned tables."""

from ..words import plain
from .model import Bullets, Document, Table


def render(document: Document) -> str:
    """Leaves out the headings, the charts and the folded tables."""
    parts = []
    for block in (block for section in document.sections for block in section.blocks):
        if isinstance(block, str):
            parts.append(plain(block))
        elif isinstance(block, Bullets):
            parts.append("\n".join(map(plain, block.items)))
        elif isinstance(block, Table) and not block.folded:
            parts.append(_table(block))
    return "\n\n".join(parts) + "\n"


def _table(table: Table) -> str:
    rows = [[plain(cell) for cell in row] for row in (table.header, *table.rows)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = [plain(table.title)]
    for row in rows:
        cells = (
            cell.rjust(width) if table.is_figure(column) else cell.ljust(width)
            for column, (cell, width) in enumerate(zip(row, widths, strict=True))
        )
        lines.append("  ".join(cells).rstrip())
    return "\n".join(lines)
