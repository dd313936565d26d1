#!/usr/bin/env python3
"""Builds our kernels for every current card, optimised as users build them, and fails on heavy spills.

The PTX of the oldest architecture is also assembled for the newest card, as its driver would.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
ARCHS = (75, 80, 86, 89, 90, 100, 120)
MOST_SPILLED_BYTES = 512  # the kernel that finishes buckets of 8-byte pairs has nearly 300
SKIPPED = 77

# ptxas -v gives the functions that a kernel calls after the kernel, and names the card only once.
PTXAS_REPORT = re.compile(
    r"Compiling entry function '\S+' for 'sm_(?P<arch>\d+)'"
    r"|Function properties for (?P<function>\S+)\s+\d+ bytes stack frame, (?P<spilled>\d+) bytes spill stores"
)
PTXAS_CHATTER = re.compile(r"^(ptxas info|\s+\d+ bytes stack frame).*\n", re.MULTILINE)


class Failure(Exception):
    pass


class Spill(NamedTuple):
    size: int  # bytes of spill stores
    arch: int
    function: str


def spills_in(log: str) -> list[Spill]:
    found, arch = [], 0
    for report in PTXAS_REPORT.finditer(log):
        if report["arch"]:
            arch = int(report["arch"])
        else:
            found.append(Spill(int(report["spilled"]), arch, report["function"]))
    return found


def run(*command: str | Path, nvcc_flags: str = "") -> str:
    flags = f"{os.environ.get('NVCC_APPEND_FLAGS', '')} {nvcc_flags}"
    done = subprocess.run(
        command,
        env=os.environ | {"NVCC_APPEND_FLAGS": flags},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    if done.returncode:
        raise Failure(PTXAS_CHATTER.sub("", done.stdout))
    return done.stdout


def kernel_objects(build: Path, only: str) -> list[str]:
    targets = re.findall(
        r"^(impls/[^/]+/cuda/\S+\.cu\.o):", run("ninja", "-C", build, "-t", "targets", "all"), re.M
    )
    chosen = [target for target in targets if only in target]
    if targets and not chosen:
        raise Failure(f"No kernel file has {only!r} in its name.")
    return chosen


def optimised_archs(build: Path, only: str) -> set[int]:
    objects = kernel_objects(build, only)
    command = run("ninja", "-C", build, "-t", "commands", objects[0]) if objects else ""
    return set(map(int, re.findall(r"code=\[sm_(\d+)", command))) if " -O3 " in command else set()


def compile_kernels(build: Path, objects: list[str], nvcc_flags: str = "") -> list[Spill]:
    for name in objects:  # ptxas reports only on what it compiles now
        (build / name).unlink(missing_ok=True)
    jobs = f"-j{len(os.sched_getaffinity(0))}"
    return spills_in(run("ninja", "-C", build, jobs, "-k0", *objects, nvcc_flags=f"-Xptxas=-v {nvcc_flags}"))


def judge(spills: list[Spill], archs: set[int]) -> None:
    for arch in sorted(archs):
        sizes = [spill.size for spill in spills if spill.arch == arch]
        if not sizes:
            raise Failure(f"ptxas reported no kernel for sm_{arch}, so its spills are unknown.")
        print(
            f"sm_{arch}: {sum(map(bool, sizes))} of {len(sizes)} functions spill, at most {max(sizes)} bytes"
        )
    if heavy := sorted({spill for spill in spills if spill.size > MOST_SPILLED_BYTES}, reverse=True):
        names = run("c++filt", *(spill.function for spill in heavy)).splitlines()
        lines = (f"  sm_{one.arch}, {one.size} bytes: {name}" for one, name in zip(heavy, names, strict=True))
        raise Failure("\n".join([f"These spill more than {MOST_SPILLED_BYTES} bytes:", *lines]))


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "archs", nargs="*", type=int, default=ARCHS, metavar="ARCH", help="by default %(default)s"
    )
    parser.add_argument("--only", default="", metavar="TEXT", help="only the files with this in their path")
    parser.add_argument(
        "--share",
        action="store_true",
        help="compile the build folder's own architectures in that folder, so that its tests need not again",
    )
    parser.add_argument("-D", action="append", default=[], dest="settings", metavar="OPTION=VALUE")
    return parser.parse_args()


def main() -> int:
    options = read_options()
    build = Path(os.environ.get("RADIXLAB_BUILD", ROOT / "build"))
    oldest, newest = min(options.archs), max(*options.archs, *ARCHS)
    shared = optimised_archs(build, options.only) if options.share else set()
    own = sorted(set(options.archs) - shared | {oldest})

    # One build for them all compiles the host code once.
    folder = build / "cards"
    shutil.rmtree(folder, ignore_errors=True)
    settings = [
        *options.settings,
        f"gpu_archs={','.join(map(str, own))}",
        "gpu_peers=false",
        "cpu_peers=disabled",
    ]
    settings += ["program=disabled", "optimization=3", "werror=true"]
    run("meson", "setup", *(f"-D{setting}" for setting in settings), folder, ROOT)
    objects = kernel_objects(folder, options.only)
    if not objects:
        print("Skipped: there is no nvcc to build the kernels.")
        return SKIPPED

    # With this, nvcc hands the PTX that it has made anyway to ptxas once more.
    spills = compile_kernels(folder, objects, f"-gencode=arch=compute_{oldest},code=sm_{newest}")
    if shared:
        spills += compile_kernels(build, kernel_objects(build, options.only))
    judge(spills, {*options.archs, newest})
    return 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except Failure as failure:
        sys.exit(str(failure))
