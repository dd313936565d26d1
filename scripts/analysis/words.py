"""Numbers and names as a reader sees them.

A sentence is a plain string in which `code` fences the names that came from the user, and `link` a link.
The fences are control characters, which the reader strips from every cell, so no name can forge one."""

import math
import re
from collections.abc import Iterable, Iterator

from .rows import Case, Estimate

FENCE = "\x1f"
LINK = re.compile("\x1e(.*?)\x1d(.*?)\x1e")  # the page, then the text


def code(name: str) -> str:
    return f"{FENCE}{name}{FENCE}"


def link(text: str, page: str) -> str:
    return f"\x1e{page}\x1d{text}\x1e"


def pieces(sentence: str) -> Iterator[tuple[str, bool]]:
    """Its parts in order, each with whether it is a name."""
    for index, part in enumerate(sentence.split(FENCE)):
        if part:
            yield part, index % 2 == 1


def plain(sentence: str) -> str:
    return sentence.replace(FENCE, "")


def marked(name: str, *, stable: bool, in_order: bool = True) -> str:
    if not in_order:
        return f"{name} (unsorted)"
    return name if stable else f"{name} (unstable)"


def listed(items: Iterable[str]) -> str:
    *most, last = items
    return f"{', '.join(most)} and {last}" if most else last


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "s")


def figure(value: float) -> str:
    """Three significant digits, with no exponent."""
    rounded = float(f"{value:.3g}")
    if not rounded:
        return "0"
    return f"{rounded:,.{max(0, 2 - math.floor(math.log10(abs(rounded))))}f}"


def times(ratio: float) -> str:
    return f"{figure(ratio)}×"


def interval(ratio: Estimate) -> str:
    return f"{figure(ratio.low)} to {figure(ratio.high)}"


def percent(share: float) -> str:
    if 0 < share < 0.0005:
        return "under 0.1%"
    return f"{share:.0%}" if share >= 0.1 else f"{share:.1%}"


def _scaled(value: float, step: int, units: tuple[str, ...]) -> str:
    for unit in units[:-1]:
        if abs(value) < step - 0.5:
            return f"{figure(value)} {unit}"
        value /= step
    return f"{figure(value)} {units[-1]}"


def duration(ns: float) -> str:
    return _scaled(ns, 1000, ("ns", "µs", "ms", "s"))


def rate(keys_per_ns: float) -> str:
    return _scaled(keys_per_ns * 1e9, 1000, ("keys/s", "kkeys/s", "Mkeys/s", "Gkeys/s"))


def bandwidth(bytes_per_ns: float) -> str:
    return _scaled(bytes_per_ns * 1e3, 1000, ("MB/s", "GB/s", "TB/s"))


def memory(count: float) -> str:
    return f"{count:.0f} B" if count < 1024 else _scaled(count / 1024, 1024, ("KiB", "MiB", "GiB"))


def is_power_of_two(n: int) -> bool:
    return n > 0 and n & (n - 1) == 0


def size(n: int) -> str:
    return f"2^{n.bit_length() - 1}" if is_power_of_two(n) and n > 1 else f"{n:,}"


def size_span(sizes: Iterable[int]) -> str:
    ordered = sorted(set(sizes))
    return size(ordered[0]) + (f" to {size(ordered[-1])}" if len(ordered) > 1 else "")


def setting(case: Case) -> str:
    if case.block:
        return f"block {case.block}"
    return plural(case.threads, "thread") if case.threads else ""


def described(case: Case) -> str:
    """A case's input, as in "2^28 u32 keys (uniform)"."""
    kind, dist, n, _ = case.job
    return f"{size(n)} {kind} ({code(dist)})"
