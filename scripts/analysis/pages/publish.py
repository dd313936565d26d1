"""Puts a document and its charts into a folder, replacing only what radixlab wrote there before."""

import argparse
import os
import tempfile
from collections.abc import Container, Sequence
from pathlib import Path

from ..charts import script
from ..charts.draw import FORMATS, SOURCES, TEMPLATES, draw
from ..errors import InputError
from . import markdown, webpage
from .model import FRONT, SIGNATURE, Document

README, PAGE = markdown.file_name(FRONT), "report.html"


def add_format_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--format",
        type=_formats,
        default=[],
        metavar="LIST",
        help="also draw the charts as pdf, png or pdf,png; SVG is always drawn",
    )


def _formats(text: str) -> list[str]:
    formats = [name.strip() for name in text.lower().split(",")]
    for name in formats:
        if name not in FORMATS:
            raise argparse.ArgumentTypeError(f"{name!r} is not one of {', '.join(FORMATS)}")
    return formats


def publish(document: Document, folder: Path, formats: Sequence[str]) -> None:
    """Draws everything aside first, so that a failure leaves an earlier report as it was."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is not a folder; -o names the folder for the charts and pages")
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder, prefix=".drawing-") as name:
        aside = Path(name)
        _write(document, aside, formats)
        new = {folder / path.relative_to(aside): path for path in sorted(aside.rglob("*")) if path.is_file()}
        earlier = _earlier_files(folder, new)
        for path in new:
            if path not in earlier and (path.exists() or path.is_symlink()):
                raise InputError(
                    f"{path} was not written by radixlab; move it, or choose another folder with -o"
                )
        (folder / SOURCES).mkdir(exist_ok=True)
        for path in earlier - new.keys():
            path.unlink()
        for path, drawn in new.items():
            drawn.replace(path)


def _write(document: Document, folder: Path, formats: Sequence[str]) -> None:
    formats = list(dict.fromkeys(["svg", *formats]))
    draw(document.charts, folder, formats)
    for path in folder.glob("*.svg"):
        stamps = b"".join(_stamp(path.with_suffix(f".{form}")) for form in formats)
        path.write_bytes(path.read_bytes().replace(b"</svg>", stamps + b"</svg>"))
    for name, page in document.pages.items():
        path = folder / markdown.file_name(name)
        path.write_bytes(markdown.render_page(page).encode() + b"\n" + _stamp(path))
    (folder / README).write_text(markdown.render(document, "svg"), encoding="utf-8")
    (folder / PAGE).write_text(webpage.render(document, folder), encoding="utf-8")


def _stamp(path: Path) -> bytes:
    """It holds the file's name, so that a copy which the user made under another name is spared. A
    chart's SVG also carries the stamps of its PDF and PNG."""
    words = f"Written by radixlab as {path.name}"
    stamp = f"<!-- {words} -->" if path.suffix == ".md" else f"<desc>{words}</desc>"
    return os.fsencode(f"{stamp}\n")


def _holds(path: Path, text: bytes) -> bool:
    return path.is_file() and os.access(path, os.R_OK) and text in path.read_bytes()


def _earlier_files(folder: Path, new: Container[Path]) -> set[Path]:
    """A chart is known by its script or by its SVG: a published report has no scripts, and an SVG that the
    user drew again has no stamp."""
    sources = folder / SOURCES
    found = [path for path in (folder / README, folder / PAGE) if _holds(path, SIGNATURE.encode())]
    found += (path for path in folder.glob(markdown.file_name("*")) if _holds(path, _stamp(path)))
    charts = [path.stem for path in folder.glob("*.svg") if _holds(path, _stamp(path))]
    charts += (p.stem for p in sources.glob("*.gp") if _holds(p, os.fsencode(script.first_line(p.stem))))
    for name in charts:
        svg = folder / f"{name}.svg"
        found += svg, sources / f"{name}.gp", sources / f"{name}.dat"
        # A PDF or PNG that the user made of the chart stays, unless this report is asked to draw it.
        images = (folder / f"{name}.{form}" for form in FORMATS)
        found += (image for image in images if image in new or _holds(svg, _stamp(image)))
    if found:
        found += (sources / template.name for template in TEMPLATES.glob("*.gp"))
    return {path for path in found if path.is_file()}
