"""A document as one HTML file that needs nothing else, and shows one of its pages at a time."""

import base64
import re
from html import escape
from pathlib import Path

from ..charts.model import Chart
from ..words import LINK, pieces, plain
from .model import FRONT, SIGNATURE, Block, Bullets, Document, Table

STYLE = """
:root { color-scheme: light dark; --page: #fff; --ink: #1f2328; --faint: #59636e; --rule: #d1d9e0;
  --tint: #f0f2f5; --link: #0969da; }
@media (prefers-color-scheme: dark) { :root { --page: #0d1117; --ink: #e6edf3; --faint: #9aa4af;
  --rule: #3d444d; --tint: #1f252d; --link: #58a6ff; } }
body { max-width: 58rem; margin: 2rem auto; padding: 0 1rem; background: var(--page); color: var(--ink);
  font: 16px/1.55 system-ui, sans-serif; overflow-wrap: break-word; }
h2 { margin-top: 2.5rem; padding-bottom: .3rem; border-bottom: 1px solid var(--rule); }
a { color: var(--link); }
li { margin: .45rem 0; }
sup { line-height: 0; }
code { padding: .1em .25em; border-radius: 4px; background: var(--tint); font-size: .88em; }
figure { margin: 1.5rem 0; break-inside: avoid; }
img { display: block; width: 100%; border-radius: 6px; background: #fff; }
figcaption { margin-top: .5rem; color: var(--faint); font-size: .9rem; }
summary { margin: 1rem 0; cursor: pointer; font-weight: bold; }
.table { overflow-x: auto; }
table { border-collapse: collapse; font-size: .9rem; font-variant-numeric: tabular-nums; }
th, td { padding: .3rem .7rem; border-bottom: 1px solid var(--rule); text-align: left; }
.figure { text-align: right; }
td.figure { white-space: nowrap; }
td.figure:has(code) { white-space: normal; }
article { scroll-margin-top: 2rem; }
/* In print, and in a browser without :has(), the pages follow each other. */
@media screen { body:has(:target) > article:not(:target), body:not(:has(:target)) > article + article {
  display: none; } }
"""


def render(document: Document, charts: Path) -> str:
    """Takes each chart's SVG from the given folder."""
    parts = [
        '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{escape(plain(document.title))}</title>\n<style>{STYLE}</style>\n</head>\n<body>",
        f'<article id="{FRONT}">\n<h1>{inline(document.title)}</h1>',
    ]
    for section in document.sections:
        parts.append(f"<h2>{inline(section.title)}</h2>")
        parts += (_block(block, charts) for block in section.blocks)
    for name, page in document.pages.items():
        parts.append(f'</article>\n<article id="{name}">\n<h1>{inline(page.title)}</h1>')
        parts += (_block(block, charts) for block in page.blocks)
    return "\n".join([*parts, "</article>\n</body>\n</html>", SIGNATURE]) + "\n"


def inline(sentence: str) -> str:
    text = "".join(
        f"<code>{escape(part)}</code>" if is_name else re.sub(r"\^(\d+)", r"<sup>\1</sup>", escape(part))
        for part, is_name in pieces(sentence)
    )
    return LINK.sub(r'<a href="#\1">\2</a>', text)


def _block(block: Block, charts: Path) -> str:
    if isinstance(block, Chart):
        # As an image each chart keeps its own element ids, which gnuplot repeats from file to file.
        image = base64.b64encode((charts / f"{block.name}.svg").read_bytes()).decode()
        return (
            f'<figure><img alt="{escape(plain(block.title))}" src="data:image/svg+xml;base64,{image}">'
            f"<figcaption>{inline(block.caption)}</figcaption></figure>"
        )
    if isinstance(block, Table):
        return _table(block)
    if isinstance(block, Bullets):
        title = f"<p><strong>{inline(block.title)}</strong></p>" if block.title else ""
        return f"{title}<ul>{''.join(f'<li>{inline(item)}</li>' for item in block.items)}</ul>"
    return f"<p>{inline(block)}</p>"


def _row(tag: str, cells: list[str], table: Table) -> str:
    starts = (
        f'<{tag} class="figure">' if table.is_figure(column) else f"<{tag}>" for column in range(len(cells))
    )
    row = "".join(f"{start}{inline(cell)}</{tag}>" for start, cell in zip(starts, cells, strict=True))
    return f"<tr>{row}</tr>"


def _table(table: Table) -> str:
    rows = [_row("th", table.header, table), *(_row("td", row, table) for row in table.rows)]
    body = '<div class="table"><table>\n' + "\n".join(rows) + "\n</table></div>"
    if table.folded:
        return f"<details><summary>{inline(table.title)}</summary>{body}</details>"
    return f"<p><strong>{inline(table.title)}</strong></p>{body}"
