"""Runs gnuplot."""

import re
import shutil
import signal
import subprocess
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from ..errors import MachineError
from .model import Chart
from .script import Writer
from .styles import styles_for

FORMATS = ("svg", "pdf", "png")
SOURCES = "gnuplot"  # the folder, beside the charts, of their scripts and data
TEMPLATES = Path(__file__).resolve().parents[3] / "plots" / "templates"
SECONDS_A_CHART = 120


def draw(charts: Sequence[Chart], folder: Path, formats: Sequence[str]) -> None:
    """Writes folder/NAME.FORMAT for each chart, and all that it takes to draw it again."""
    gnuplot = shutil.which("gnuplot")
    if not gnuplot:
        raise MachineError("gnuplot is not on the PATH; on Debian or Ubuntu: apt install gnuplot-nox")
    templates = sorted(TEMPLATES.glob("*.gp"))
    if not templates:
        raise MachineError(f"{TEMPLATES}: the chart templates are missing; install radixlab again")
    sources = folder / SOURCES
    sources.mkdir()
    for template in templates:
        shutil.copyfile(template, sources / template.name)
    drawn = (panel for chart in charts if chart.form != "heat" for panel in chart.panels)
    styles = styles_for(series.name for panel in drawn for series in panel.series)
    for chart in charts:
        source = Writer(chart, styles).source()
        (sources / f"{chart.name}.gp").write_text(source.script, encoding="utf-8")
        (sources / f"{chart.name}.dat").write_text(source.data, encoding="utf-8")
    program = Path(gnuplot).absolute()
    pool = ThreadPoolExecutor(max_workers=4)
    try:
        jobs = [pool.submit(_run, program, sources, chart.name, form) for chart in charts for form in formats]
        for job in jobs:
            job.result()
    finally:
        pool.shutdown(cancel_futures=True)  # after a failure or Ctrl-C, draw no more


def _run(gnuplot: Path, sources: Path, name: str, form: str) -> None:
    command = [str(gnuplot), "-d", "-e", f'format="{form}"', f"{name}.gp"]
    try:
        done = subprocess.run(
            command,
            cwd=sources,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=SECONDS_A_CHART,
            check=False,
        )
    except subprocess.TimeoutExpired:
        raise MachineError(f"gnuplot did not finish {name}.{form} in {SECONDS_A_CHART} s") from None
    if done.returncode < 0:
        raise MachineError(f"gnuplot could not draw {name}.{form}: {signal.strsignal(-done.returncode)}")
    # gnuplot exits 0 after a warning, such as for a missing column. Its own name a line of a script;
    # those of the font libraries do not, and do no harm.
    if done.returncode or '.gp" line' in done.stderr or done.stderr.startswith("Warning:"):
        raise MachineError(f"gnuplot could not draw {name}.{form}:\n{done.stderr.strip()}")
    if form == "svg":
        _compact(sources.parent / f"{name}.svg")


def _compact(path: Path) -> None:
    """Most of gnuplot's SVG is empty groups and attributes at their defaults."""
    svg = re.sub(rb"<title>[^<]*</title>", b"", path.read_bytes())  # a browser would show them as tooltips
    svg = re.sub(rb"<g [^<>]*>\s*</g>\s*", b"", svg)
    path.write_bytes(re.sub(rb"\t*(<[^<>]*>)", lambda found: _compact_tag(found[1]), svg))


def _compact_tag(tag: bytes) -> bytes:
    tag = tag.replace(b' stroke-linecap="butt" stroke-linejoin="miter"', b"").replace(b' color="black"', b"")
    if tag.startswith((b"<path stroke", b"<use xlink:href='#gpPt")):
        tag = re.sub(rb"(?<=\.\d)\d(?=[, )])", b"", tag)  # hundredths of a pixel
    return re.sub(rb"(?<=[,(\s])\s+", b"", tag)
