"""Puts a document and its charts into a folder, replacing only what radixlab wrote there before."""

import argparse
import tempfile
from collections.abc import Sequence
from pathlib import Path

from ..charts import script
from ..charts.draw import FORMATS, SOURCES, draw
from ..errors import InputError
from . import markdown, webpage
from .model import SIGNATURE, Document

README, PAGE = "README.md", "report.html"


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
    for path in (folder / README, folder / PAGE):
        if path.exists() and SIGNATURE.encode() not in path.read_bytes():
            raise InputError(f"{path} was not written by radixlab; move it, or choose another folder with -o")
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder, prefix=".drawing-") as name:
        aside = Path(name)
        draw(document.charts, aside, list(dict.fromkeys(["svg", *formats])))
        (aside / README).write_text(markdown.render(document, "svg"), encoding="utf-8")
        (aside / PAGE).write_text(webpage.render(document, aside), encoding="utf-8")
        _remove_earlier_charts(folder)
        (folder / SOURCES).mkdir(exist_ok=True)
        for path in [path for path in aside.rglob("*") if path.is_file()]:
            path.replace(folder / path.relative_to(aside))


def _remove_earlier_charts(folder: Path) -> None:
    """A script opens with its own name, so a copy that the user made under another name is spared."""
    for path in folder.glob(f"{SOURCES}/*.gp"):
        if path.read_bytes().startswith(script.first_line(path.stem).encode()):
            images = [folder / f"{path.stem}.{form}" for form in FORMATS]
            for stale in (path, path.with_suffix(".dat"), *images):
                stale.unlink(missing_ok=True)
