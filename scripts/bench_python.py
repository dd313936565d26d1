"""Times the installed package against PyTorch, JAX, CuPy and NumPy, and writes FOLDER/python.csv.

A sample is the wall clock of one call from Python, with its allocations, until the GPU has finished. The two
sides take turns. A library that is missing, or that has no GPU, is left out with a note.
"""

import argparse
import csv
import importlib
import importlib.util
import os
import statistics
import sys
import time
from pathlib import Path
from typing import Any

import radixlab
from python_cases import LIBRARIES, Case, Library, Side

SECONDS_A_CASE, LEAST_SAMPLES, MOST_SAMPLES = 0.07, 5, 300


def sample(library: Library, side: Side) -> int:
    with side.setting():
        library.wait(None)
        start = time.perf_counter_ns()
        library.wait(side.call())
        return time.perf_counter_ns() - start


def measure(library: Library, case: Case) -> dict[str, Any]:
    name, results, peaks = library.module.__name__, [], []
    for side in case.peer, case.ours:
        with side.setting():
            results.append(case.checked_part(side.call()))
            peaks.append(library.peak_bytes(side.call))
    if not library.equal(*results):
        sys.exit(f"{name}'s result and radixlab's differ: {describe(case)}")
    del results
    peer_ns: list[int] = []
    our_ns: list[int] = []
    deadline = time.perf_counter() + SECONDS_A_CASE
    while len(our_ns) < LEAST_SAMPLES or (len(our_ns) < MOST_SAMPLES and time.perf_counter() < deadline):
        peer_ns.append(sample(library, case.peer))
        our_ns.append(sample(library, case.ours))
    return {
        "library": name,
        "version": library.module.__version__,
        "device": library.device,
        "call": case.call,
        "key_type": case.key_type,
        "dist": "normal" if "f" in case.key_type else "uniform",
        "rows": case.shape[0],
        "row_length": case.shape[1],
        "samples": len(our_ns),
        "peer_ns": round(statistics.median(peer_ns)),
        "radixlab_ns": round(statistics.median(our_ns)),
        "peer_peak_bytes": peaks[0],
        "radixlab_peak_bytes": peaks[1],
        "axis": case.axis,
        "k": case.k,
        "mode": case.mode,
    }


def describe(case: Case) -> str:
    shape = f"{case.shape[0]:7} x {case.shape[1]:<8}"
    return f"{case.call:14} {case.mode:15} {case.key_type:4} {shape} {case.axis:5}"


def why_left_out(name: str) -> str | None:
    if importlib.util.find_spec(name) is None:
        return "it is not installed"
    if name == "numpy":
        return None
    try:
        radixlab.require_gpu()
    except RuntimeError as error:
        return str(error)
    module = importlib.import_module(name)
    has_gpu = module.default_backend() == "gpu" if name == "jax" else module.cuda.is_available()
    return None if has_gpu else "it has no GPU"


def main() -> None:
    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")  # or JAX takes most of the card
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="FOLDER", help="a results folder")
    parser.add_argument(
        "--library", choices=LIBRARIES, action="append", help="only this one; may be repeated"
    )
    parser.add_argument("--overwrite", action="store_true", help="replace an existing python.csv")
    options = parser.parse_args()
    path = options.output / "python.csv"
    if path.exists() and not options.overwrite:
        parser.error(f"{path} exists; --overwrite replaces it")
    options.output.mkdir(parents=True, exist_ok=True)

    rows = []
    for name in dict.fromkeys(options.library or LIBRARIES):
        if reason := why_left_out(name):
            print(f"Leaving out {name}: {reason}", file=sys.stderr)
            continue
        library = LIBRARIES[name](importlib.import_module(name))
        for case in library.cases:
            row = measure(library, case)
            rows.append(row)
            theirs, ours = row["peer_ns"] / 1000, row["radixlab_ns"] / 1000
            times = f"{theirs:9.1f} us, radixlab {ours:9.1f} us"
            print(f"{name:5} {describe(case)} {times}: {theirs / ours:5.2f}x")
    if not rows:
        sys.exit("Nothing to time.")
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


if __name__ == "__main__":
    try:
        main()
    except OSError as error:
        sys.exit(str(error))
