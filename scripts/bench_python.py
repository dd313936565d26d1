"""Times the installed radixlab package against PyTorch, CuPy and NumPy, and writes FOLDER/python.csv.

A sample is the wall clock of one call from Python, with its allocations, until the GPU has finished. The two
sides take turns. A library that is missing, or that has no GPU, is left out with a note.
"""

import argparse
import csv
import importlib
import importlib.util
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import radixlab

SECONDS_A_CASE, LEAST_SAMPLES, MOST_SAMPLES = 0.05, 5, 300
DTYPES = {"f32": "float32", "i64": "int64", "bf16": "bfloat16", "u8": "uint8"}
LENGTHS = [1000, *(1 << power for power in range(12, 27, 2))]
ROWS = [(1, 128256), (8, 128256), (64, 128256), (32, 32), (1 << 19, 32), (1 << 16, 256), (4096, 4096)]


@dataclass
class Case:
    call: str
    key_type: str
    shape: tuple[int, int]
    peer: Callable[[], Any]
    ours: Callable[[], Any]


@dataclass
class Library:
    module: Any
    device: str
    cases: Iterator[Case]
    equal: Callable[[Any, Any], bool]
    wait: Callable[[], object] = lambda: None
    peak_bytes: Callable[[Callable[[], Any]], int | None] = lambda call: None


def torch_cases(torch: Any) -> Iterator[Case]:
    torch.manual_seed(1)
    shapes = [(key_type, (1, length)) for key_type in DTYPES for length in LENGTHS]
    for key_type, shape in [*shapes, *(("f32", shape) for shape in ROWS)]:
        t = torch.empty(shape, dtype=getattr(torch, DTYPES[key_type]), device="cuda").squeeze(0)
        t = t.normal_() if t.is_floating_point() else t.random_(torch.iinfo(t.dtype).min, None)
        yield Case(
            "sort", key_type, shape, partial(torch.sort, t, stable=True), partial(radixlab.torch.sort, t)
        )


def with_torch(torch: Any) -> Library:
    def peak_bytes(call: Callable[[], Any]) -> int:
        before = torch.cuda.memory_allocated()
        torch.cuda.reset_peak_memory_stats()
        call()
        return int(torch.cuda.max_memory_allocated() - before)

    def equal(first: Any, second: Any) -> bool:
        return all(map(torch.equal, first, second))

    return Library(
        torch, torch.cuda.get_device_name(), torch_cases(torch), equal, torch.cuda.synchronize, peak_bytes
    )


def array_cases(module: Any, shapes: list[tuple[int, int]]) -> Iterator[Case]:
    """The peer's sort is its default, which is its fastest, and its argsort is stable like ours."""
    draw = importlib.import_module("numpy").random.default_rng(1)
    for shape in shapes:
        for key_type, keys in (
            ("f32", draw.standard_normal(shape, "float32")),
            ("i64", draw.integers(-(1 << 63), 1 << 63, shape)),
        ):
            a = module.asarray(keys.squeeze())
            yield Case("sort", key_type, shape, partial(module.sort, a), partial(radixlab.sort, a))
            stable_argsort = partial(module.argsort, a, kind="stable")
            yield Case("argsort", key_type, shape, stable_argsort, partial(radixlab.argsort, a))


def with_cupy(cupy: Any) -> Library:
    card = cupy.cuda.Device()
    name = cupy.cuda.runtime.getDeviceProperties(card.id)["name"].decode()
    cases = array_cases(cupy, [(1, 1000), (1, 1 << 16), (1, 1 << 24), (1 << 14, 256)])
    return Library(cupy, name, cases, lambda a, b: bool((a.get() == b.get()).all()), card.synchronize)


def with_numpy(numpy: Any) -> Library:
    return Library(
        numpy, "CPU", array_cases(numpy, [(1, 1000), (1, 1 << 20), (1 << 12, 256)]), numpy.array_equal
    )


def measure(library: Library, case: Case) -> dict[str, object]:
    name = library.module.__name__
    if not library.equal(case.peer(), case.ours()):
        sys.exit(f"{name}'s {case.call} and radixlab's differ on {case.key_type} keys of shape {case.shape}")
    peer_ns: list[int] = []
    our_ns: list[int] = []
    deadline = time.perf_counter() + SECONDS_A_CASE
    while len(our_ns) < LEAST_SAMPLES or (len(our_ns) < MOST_SAMPLES and time.perf_counter() < deadline):
        for call, samples in (case.peer, peer_ns), (case.ours, our_ns):
            library.wait()
            start = time.perf_counter_ns()
            call()
            library.wait()
            samples.append(time.perf_counter_ns() - start)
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
        "peer_peak_bytes": library.peak_bytes(case.peer),
        "radixlab_peak_bytes": library.peak_bytes(case.ours),
    }


def why_left_out(name: str) -> str | None:
    if importlib.util.find_spec(name) is None:
        return "it is not installed"
    if name == "numpy":
        return None
    try:
        radixlab.require_gpu()
    except RuntimeError as error:
        return str(error)
    return None if importlib.import_module(name).cuda.is_available() else "it has no GPU"


def main() -> None:
    libraries = {"torch": with_torch, "cupy": with_cupy, "numpy": with_numpy}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="FOLDER", help="a results folder")
    parser.add_argument(
        "--library", choices=libraries, action="append", help="only this one; may be repeated"
    )
    parser.add_argument("--overwrite", action="store_true", help="replace an existing python.csv")
    options = parser.parse_args()
    path = options.output / "python.csv"
    if path.exists() and not options.overwrite:
        parser.error(f"{path} exists; --overwrite replaces it")
    options.output.mkdir(parents=True, exist_ok=True)

    rows = []
    for name in dict.fromkeys(options.library or libraries):
        if reason := why_left_out(name):
            print(f"Leaving out {name}: {reason}", file=sys.stderr)
            continue
        library = libraries[name](importlib.import_module(name))
        for case in library.cases:
            row: dict[str, Any] = measure(library, case)
            rows.append(row)
            theirs, ours = row["peer_ns"] / 1000, row["radixlab_ns"] / 1000
            what = f"{name:5} {case.call:7} {case.key_type:4} {case.shape[0]:6} x {case.shape[1]:<8}"
            print(f"{what} {theirs:9.1f} us, radixlab {ours:9.1f} us: {theirs / ours:5.2f}x")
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
