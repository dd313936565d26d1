"""Results folders with invented times, and a way to run the commands on them."""

import csv
import os
import re
import subprocess
import sys
import tempfile
import unittest
from itertools import product
from pathlib import Path

SCRIPTS = Path(__file__).resolve().parents[2] / "scripts"

COLUMNS = (
    "schema,op,impl,key_type,value_type,order,dist,n,block,threads,scope,status,reason,"
    "samples,median_ns,ci_low_ns,ci_high_ns,keys_per_s,scratch_bytes,sm_mhz,throttled,"
    "bits,segments,options,role,stable,k,first,sorted,full_sort"
)
ROLES = {"hybrid": "tuned", "parallel": "tuned"}
ROLES |= dict.fromkeys(("serial", "naive", "bitwise", "onesweep"), "teaching")
PEERS = ("cub", "thrust", "vqsort", "ips4o")
CPU_SORTS = ("serial", "parallel", "vqsort", "ips4o", "serial-reverse")


def row(impl, ns, n=1 << 20, reach=0.002, **cells):
    on_cpu = impl in CPU_SORTS
    base = {"schema": 3, "op": "sort", "impl": impl, "key_type": "u32", "value_type": "none", "order": "asc"}
    base |= {
        "dist": "uniform",
        "n": n,
        "scope": "call" if on_cpu else "device",
        "threads": 1 if on_cpu else "",
        "role": ROLES.get(impl, "peer" if impl.startswith(PEERS) else "plugin"),
        "stable": "yes",
        "sorted": "yes",
        "full_sort": "no",
    }
    if ns is not None:
        base |= {"status": "ok", "samples": 21, "median_ns": round(ns), "scratch_bytes": 4096}
        base |= {"ci_low_ns": round(ns * (1 - reach)), "ci_high_ns": round(ns * (1 + reach))}
    return base | cells


TWO_SIZES = [row(impl, ns * n, n) for impl, ns in (("serial", 20), ("vqsort", 5)) for n in (1 << 10, 1 << 20)]


def write_results(folder, rows, **facts):
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "summary.csv").open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, COLUMNS.split(","), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)
    facts = {"machine": "card-a", "gpu": "Card A", "cpu": "Chip A", "copy_bytes_per_s": 2 * 10**12} | facts
    with (folder / "machine.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("key", "value"), *facts.items()])
    return folder


def whole_run():
    """Some of everything, with round times: hybrid takes 2 ms on 2^26 keys, and the faster CUB 4 ms."""
    gpu = {"naive": 80, "bitwise": 20, "onesweep": 5, "hybrid": 2, "cub": 5, "cub64": 4}
    gpu |= {"thrust": 9, "thrust-cached": 6}
    rows = []
    for n, scale in ((1 << 10, 2e4), (1 << 18, 5e4), (1 << 26, 1e6)):
        for impl, ms in gpu.items():
            block = 256 if impl in ("naive", "hybrid") else ""
            for scope, extra in (("device", 0), ("call", 0.5), ("transfer", 18)):
                rows.append(row(impl, (ms + extra) * scale, n, scope=scope, block=block))
        rows += [row("serial", n * 1e9 / (1 << 26), n), row("vqsort", n * 5e8 / (1 << 26), n)]
        rows.append(row("naive", 240 * scale, n, block=32))
    n = 1 << 26
    rows += [row("parallel", 4e8 / threads, n, threads=threads) for threads in (1, 2, 8)]
    rows += [row("ips4o", 16e8 / threads, n, threads=threads) for threads in (1, 8)]
    inputs = [
        ({"dist": "zipf"}, 8, 4),
        ({"dist": "equal"}, 0.5, 4),
        ({"dist": "sorted"}, 0.125, 4),
        ({"dist": "overfull"}, 4, 5),
        ({"dist": "nested"}, 1, 5),
        ({"key_type": "u64"}, 4, 12),
        ({"value_type": "u32"}, 6, 9),
        ({"n": 1000003}, 0.1, 0.16),
        ({"n": 4000000, "dist": "genome.npy"}, 0.2, 0.35),
    ]
    for cells, ours, cub in inputs:
        cells = {"n": n} | cells
        rows += [row("hybrid", ours * 1e6, block=256, **cells), row("cub", cub * 1e6, **cells)]
    ways = {"copy": 0.95, "reverse": 1, "thrust-reverse": 1.5, "sort-by-id": 30, "serial-reverse": 200}
    rows += [row(way, ms * 1e6, 1 << 27, op="mirror", key_type="rec8") for way, ms in ways.items()]
    rows.append(row("serial", None, 1 << 30, status="skipped", reason="would take 16 s"))
    return rows


def workload_run():
    """CUB's fastest sort takes 6 ms. hybrid is 2 times as fast on 4-byte keys and 3 times on 8-byte keys, but
    for 8 times on logits and half as fast on experts as pairs. parallel is 1.5 times as fast as vqsort."""
    keys = {"f32": "logits activations scores", "i32": "nullable experts", "u32": "cells morton"}
    keys |= {"i64": "tokens bursts", "u64": "edges coo splat"}
    ranges = {"experts": "0:7", "cells": "0:21", "morton": "0:30", "coo": "0:40", "splat": "0:45"}
    exceptions = {("logits", "none"): 8, ("experts", "u32"): 0.5}
    rows = []
    for key, dists in keys.items():
        for dist in dists.split():
            cells = {"dist": dist, "key_type": key, "bits": ranges.get(dist, "")}
            for n, value in product((1 << 12, 1 << 24), ("none", "u32")):
                speedup = exceptions.get((dist, value), 2 if "32" in key else 3)
                times = {"hybrid": 6 / speedup, "cub": 6, "cub64": 7}
                times |= {"cub": 9, "cub-merge": 6} if n == 1 << 12 and dist not in ranges else {}
                rows += [row(impl, ms * 1e6, n, value_type=value, **cells) for impl, ms in times.items()]
            rows.append(row("parallel", 2e8, 1 << 24, **cells))
            if dist not in ranges:
                rows.append(row("vqsort", 3e8, 1 << 24, stable="no", **cells))
                rows.append(row("ips4o", 9e8, 1 << 24, stable="no", **cells))
    return rows


def segments_run():
    """Each of CUB's three sorts is the fastest on one layout."""
    times = {"rows-256": (1, 24, 9, 8), "power-law": (8, 17, 4, 5), "rows-8": (0.5, 1, 30, 5)}
    impls = ("hybrid", "cub-segmented", "cub-segmented-radix", "cub-packed")
    cells = {"key_type": "f32", "value_type": "u32", "dist": "gaussian"}
    rows = [
        row(impl, ms * 1e6, 1 << 26, segments=layout, **cells)
        for layout in times
        for impl, ms in zip(impls, times[layout], strict=True)
    ]
    rows += [row(i, ns, segments="rows-8", dist="sorted") for i, ns in (("hybrid", 1e4), ("cub-packed", 1e6))]
    return [*rows, row("parallel", 1e8, segments="rows-8")]


def selection_run():
    """One read of 2^27 f32 keys takes 268 µs. No top-k peer takes the median."""
    job = {
        "op": "select",
        "key_type": "f32",
        "value_type": "u32",
        "order": "desc",
        "dist": "gaussian",
        "first": 0,
    }
    how = {"cub-topk": {"sorted": "no", "stable": "no"}, "cub-batched-topk": {"sorted": "no", "stable": "no"}}
    how |= {impl: {"full_sort": "yes"} for impl in ("cub", "cub64", "cub-segmented", "vqsort")}
    cases = [
        ({"k": 100}, {"hybrid": 400, "cub-topk": 800, "cub": 6000, "cub64": 5000}),
        ({"k": 1, "first": 1 << 26}, {"hybrid": 625, "cub": 5000}),
        (
            {"k": 50, "segments": "rows-131072"},
            {"hybrid": 1000, "cub-batched-topk": 500, "cub-segmented": 9000},
        ),
        ({"k": 100, "dist": "equal"}, {"hybrid": 300, "cub-topk": 30000}),
        ({"k": 100, "n": 1 << 20}, {"parallel": 500, "serial": 4000, "vqsort": 5000}),
    ]
    return [
        row(impl, us * 1e3, **{"n": 1 << 27} | job | case | how.get(impl, {}))
        for case, times in cases
        for impl, us in times.items()
    ]


def narrow_run():
    """CUB takes 6 ms throughout. hybrid's speed-up is at 2^18, then at 2^27."""
    jobs = [
        ({"key_type": "bf16"}, (2, 4)),
        ({"key_type": "u8", "value_type": "u32"}, (0.5, 4)),
        ({"op": "argsort", "key_type": "f32", "value_type": "u32"}, (1, 1.5)),
        ({"op": "argsort", "key_type": "f32", "value_type": "u32", "options": "keys"}, (0.8, 1.2)),
        ({"key_type": "i32"}, (3, 3)),
        ({"key_type": "i32", "options": "const"}, (2, 3)),
    ]
    rows = [
        row(impl, ns, n, **cells)
        for cells, speedups in jobs
        for n, speedup in zip((1 << 18, 1 << 27), speedups, strict=True)
        for impl, ns in (("hybrid", 6e6 / speedup), ("cub", 6e6))
    ]
    rows += [row("hybrid", ns, key_type=key, segments="rows-32") for key, ns in (("bf16", 4e5), ("f32", 5e5))]
    return [*rows, row("parallel", 2e6, key_type="u8"), row("serial", 8e6, key_type="u8")]


PYTHON_CSV = """\
library,version,device,call,key_type,dist,rows,row_length,samples,peer_ns,radixlab_ns,peer_peak_bytes,\
radixlab_peak_bytes
torch,2.11,Card A,sort,f32,normal,1,1000,300,20000,25000,2048,1024
torch,2.11,Card A,sort,f32,normal,1,16777216,40,1000000,400000,4194304,2097152
torch,2.11,Card A,sort,f32,normal,64,128256,50,800000,200000,8192,0
numpy,2.5,CPU,argsort,i64,uniform,1,1000,300,10000,20000,,
"""


def links(page):
    """The targets of a Markdown page's links and images."""
    return re.findall(r"(?<!\\)\]\((.*?)\)", re.sub(r"`[^`\n]*`", "", page.read_text(encoding="utf-8")))


class CommandTest(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def results(self, name, rows, **facts):
        return write_results(self.folder / name, rows, **facts)

    def command_line(self, name, *arguments):
        """Through the program where the build names it, and otherwise straight to its script."""
        program = os.environ.get("RADIXLAB")
        start = [Path(program).resolve(), name] if program else [sys.executable, "-B", SCRIPTS / f"{name}.py"]
        return [*start, *arguments]

    def command(self, name, *arguments, status=0, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
        done = subprocess.run(self.command_line(name, *arguments), cwd=self.folder, text=True, **options)
        self.assertEqual(done.returncode, status, f"{done.stdout}{done.stderr}")
        self.assertNotIn("Traceback", done.stderr or "")
        return done
