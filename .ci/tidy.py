"""tidy.py BUILD [FILE...]: runs clang-tidy on those files, or on every C, C++ and CUDA file, on all cores.

clang-tidy cannot parse the CUDA toolkit's headers, so CUDA files are read as C++ against the emulator. That
leaves out only the files that include CUB or Thrust or use events, and the run names them.
"""

import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
KEPT_FLAGS = ("-I", "-isystem", "-D", "-std=", "-fopenmp", "-m")
EMULATOR_FLAGS = ["-x", "c++", "-std=c++17", "-DRADIXLAB_EMULATED"] + [
    f"-I{ROOT / folder}"
    for folder in ("tests/emulator/include", "impls", "impls/include", "harness", "datasets")
]
# Every instance of a kernel would otherwise use up the analyser's whole budget of paths.
SHORT_ANALYSIS = ["-Xclang", "-analyzer-config", "-Xclang", "max-nodes=20000"]


def compile_flags(build: Path) -> dict[Path, list[str]]:
    """A file that is compiled several times gets its first flags, which are the product's."""
    flags: dict[Path, list[str]] = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        kept = [word for word in shlex.split(entry["command"]) if word.startswith(KEPT_FLAGS)]
        flags.setdefault((build / entry["file"]).resolve(), kept)
    return flags


def flags_for(source: Path, known: dict[Path, list[str]]) -> list[str]:
    """A file that this build leaves out borrows the flags of its nearest neighbour."""
    if source.suffix == ".cu":
        return EMULATOR_FLAGS
    alike = [path for path in known if path.suffix == source.suffix]
    return known[max(alike, key=lambda path: (path == source, len(os.path.commonpath([path, source]))))]


def needs_toolkit(source: Path) -> bool:
    beyond_emulator = r'^#include (<cub/|<thrust/|"cub_|"peers)|\bcudaEvent_t\b'
    return re.search(beyond_emulator, source.read_text(), re.MULTILINE) is not None


def tidy(source: Path, flags: list[str], build: Path) -> bool:
    depth = [] if source.suffix == ".c" else SHORT_ANALYSIS
    command = ["clang-tidy", "--quiet", str(source), "--", *flags, *depth]
    done = subprocess.run(command, cwd=build, capture_output=True, text=True, check=False)
    if done.returncode:
        print(done.stdout or done.stderr, flush=True)
    return done.returncode == 0


def main(build: Path, names: list[str]) -> int:
    listing = ["git", "ls-files", "--cached", "--others", "--exclude-standard", "*.c", "*.cpp", "*.cu"]
    names = names or subprocess.check_output(listing, cwd=ROOT, text=True).splitlines()
    left_out = [name for name in names if needs_toolkit(ROOT / name)]
    # The slowest first, so that no core is left waiting at the end.
    sources = sorted(
        (ROOT / name for name in names if name not in left_out), key=lambda path: path.suffix == ".c"
    )
    known = compile_flags(build)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        clean = list(pool.map(lambda source: tidy(source, flags_for(source, known), build), sources))
    print(f"clang-tidy: {sum(clean)} of {len(sources)} files clean; left out: {' '.join(left_out) or 'none'}")
    return 0 if all(clean) else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve(), sys.argv[2:]))
