"""One colour and one marker for each implementation, the same in every chart."""

import zlib
from collections.abc import Iterable
from itertools import product
from typing import NamedTuple

# gnuplot's point types, which its SVG, PDF and PNG terminals share.
PLUS, CROSS, STAR, SQUARE, CIRCLE, UP, DOWN, DIAMOND, PENTAGON = 1, 2, 3, 5, 7, 9, 11, 13, 15
HOLLOW = -1  # added to a filled shape
# Series that are no one implementation.
FASTEST_CUB, FULL_SORT, ONE_READ = "fastest CUB", "full sort", "one read"


class Style(NamedTuple):
    colour: str
    marker: int


# The colours are Okabe and Ito's and Paul Tol's, both chosen for colour-blind readers. No two sorts in a
# chart share a marker either, so it also reads in grey; ours are filled and the peers' are not.
BUILT_IN = {
    "hybrid": Style("#d55e00", CIRCLE),
    "onesweep": Style("#009e73", SQUARE),
    "bitwise": Style("#cc79a7", UP),
    "naive": Style("#e69f00", DOWN),
    FASTEST_CUB: Style("#0072b2", SQUARE + HOLLOW),
    "cub": Style("#56b4e9", SQUARE + HOLLOW),
    "cub64": Style("#0072b2", DIAMOND + HOLLOW),
    "cub-merge": Style("#332288", UP + HOLLOW),
    "cub-segmented": Style("#117733", DOWN + HOLLOW),
    "cub-segmented-radix": Style("#aa4499", PENTAGON + HOLLOW),
    "cub-packed": Style("#004488", CIRCLE + HOLLOW),
    "cub-topk": Style("#0072b2", UP + HOLLOW),
    "cub-batched-topk": Style("#009e73", DIAMOND + HOLLOW),
    "thrust": Style("#000000", CROSS),
    "thrust-cached": Style("#777777", PLUS),
    "parallel": Style("#882255", DIAMOND),
    "serial": Style("#999933", PENTAGON),
    "serial-decimal": Style("#cc6677", PENTAGON + HOLLOW),
    "vqsort": Style("#117733", CIRCLE + HOLLOW),
    "ips4o": Style("#44aa99", DOWN + HOLLOW),
    "qsort": Style("#aa4499", STAR),
    "radixlab": Style("#d55e00", SQUARE),
    "reverse": Style("#d55e00", DIAMOND),
    "copy": Style("#777777", SQUARE + HOLLOW),
    "thrust-reverse": Style("#0072b2", CIRCLE + HOLLOW),
    "thrust-gather": Style("#56b4e9", UP + HOLLOW),
    "sort-by-id": Style("#009e73", DOWN),
    "serial-reverse": Style("#999933", STAR),
    FULL_SORT: Style("#777777", CROSS),
    ONE_READ: Style("#000000", PLUS),
    "device scope": Style("#0072b2", CIRCLE),
    "call scope": Style("#e69f00", UP),
    "transfer scope": Style("#000000", SQUARE),
}
SPARE = [
    Style(colour, marker)
    for marker, colour in product(
        (SQUARE, UP, DOWN, DIAMOND, PENTAGON, CIRCLE), ("#004488", "#997700", "#994455", "#444444", "#ee3377")
    )
]


def styles_for(names: Iterable[str]) -> dict[str, Style]:
    """In the legend's order. A plugin's style follows from its name, unless another plugin has taken it."""
    wanted = set(names)
    styles = {name: style for name, style in BUILT_IN.items() if name in wanted}
    for name in sorted(wanted - set(BUILT_IN)):
        first = zlib.crc32(name.encode()) % len(SPARE)
        free = (style for style in SPARE[first:] + SPARE[:first] if style not in styles.values())
        styles[name] = next(free, SPARE[first])
    return styles
