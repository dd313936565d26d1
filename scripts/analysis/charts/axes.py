"""Ranges and ticks, chosen here so that labels are few enough not to touch."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from .model import Axis

PIXELS_A_TICK, PIXELS_A_FIGURE = 40, 34


class Ticks(NamedTuple):
    low: float
    high: float
    logarithmic: bool
    labels: list[tuple[float, str]]  # in gnuplot's enhanced text

    def share(self, value: float) -> float:
        """How far along the axis it lies, from 0 to 1."""
        if self.logarithmic:
            return math.log(value / self.low, self.high / self.low)
        return (value - self.low) / (self.high - self.low)


def ticks_for(axis: Axis, values: Sequence[float], pixels: float) -> Ticks:
    most = max(2, int(pixels / PIXELS_A_TICK))
    low, high = min(values), max(values)
    if axis.scale in ("sizes", "counts"):
        return _powers_of_two(low, high, most, as_powers=axis.scale == "sizes")
    if axis.scale == "linear" or (axis.scale == "ratio" and high / low < 8):
        return _linear(0 if axis.scale == "linear" else low, high, most)
    return _logarithmic(low, high, most)


def ticks_at(sizes: Sequence[float], pixels: float) -> Ticks:
    """Ticks at those of the sizes that are powers of two and far enough apart to carry a figure each."""
    exponents = sorted({math.log2(size) for size in sizes})
    margin = max(0.3, (exponents[-1] - exponents[0]) * 0.08)
    low, high = exponents[0] - margin, exponents[-1] + margin
    marks: list[float] = []
    for exponent in filter(float.is_integer, exponents):
        if not marks or (exponent - marks[-1]) / (high - low) * pixels >= PIXELS_A_FIGURE:
            marks.append(exponent)
    if len(marks) < 2:
        return ticks_for(Axis("", "sizes"), sizes, pixels)
    return Ticks(2**low, 2**high, True, [(2**e, f"2^{{{e:.0f}}}") for e in marks])


def _label(value: float) -> str:
    if value and not 1e-3 <= value < 1e5:
        mantissa, exponent = f"{value:.0e}".split("e")
        return ("" if mantissa == "1" else f"{mantissa}×") + f"10^{{{int(exponent)}}}"
    return f"{value:g}"


def _linear(low: float, high: float, most: int) -> Ticks:
    span = high - low or high
    low, high = max(0, low - span * 0.05), high + span * 0.05
    decade = 10.0 ** math.floor(math.log10((high - low) / most))
    step = next(decade * m for m in (1, 2, 5, 10) if (high - low) / (decade * m) <= most)
    marks = [i * step for i in range(math.ceil(low / step), math.floor(high / step) + 1)]
    return Ticks(low, high, False, [(mark, f"{mark:g}") for mark in marks])


def _logarithmic(low: float, high: float, most: int) -> Ticks:
    margin = max((high / low) ** 0.05, 1.6 if high / low < 3 else 1)
    low, high = low / margin, high * margin
    decades = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    for multiples in ((1, 1.5, 2, 3, 5, 7), (1, 2, 5), (1, 3), (1,)):
        marks = [m * 10.0**d for d in decades for m in multiples if low <= m * 10.0**d <= high]
        closest = min(upper / lower for lower, upper in pairwise((*multiples, 10)))
        if most * math.log(closest, high / low) >= 0.8:
            break
    step = 1 if len(multiples) > 1 else max(1, math.ceil(len(marks) / most))
    return Ticks(low, high, True, [(mark, _label(mark)) for mark in marks[::step]])


def _powers_of_two(low: float, high: float, most: int, *, as_powers: bool) -> Ticks:
    first, last = math.floor(math.log2(low)), math.ceil(math.log2(high))
    step = next(s for s in (1, 2, 4, 8, 16, 32, 64) if (last - first) / s <= most + 1 or s == 64)
    margin = max(0.3, (last - first) * 0.03)
    exponents = range(first + first % min(step, 2), last + 1, step)  # most sweeps are of even powers
    labels = [(2.0**e, f"2^{{{e}}}" if as_powers else str(2**e)) for e in exponents]
    return Ticks(2 ** (first - margin), 2 ** (last + margin), True, labels)
