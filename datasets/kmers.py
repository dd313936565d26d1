#!/usr/bin/env python3
"""Turns a FASTA genome, plain or gzip, into a .npy file of its k-mers in the order that they occur.

A base takes two bits (A 0, C 1, G 2, T or U 3) and the first is the most significant, so sorted keys are
k-mers in alphabetical order. No k-mer spans two records, an ambiguous letter such as N, or a gap.
"""

import argparse
import gzip
import io
import os
import signal
import sys
import tempfile
import zlib
from array import array
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

BASES = b"ACGTU"
AMBIGUOUS = b"NRYSWKMBDHVX-."
BREAK = b"\x04"
CODES = bytes.maketrans(BASES + AMBIGUOUS, b"\x00\x01\x02\x03\x03" + BREAK * len(AMBIGUOUS))
HEADER_BYTES = 128
BASES_AT_ONCE = 1 << 16


class BadGenome(Exception):
    """The input is not nucleotide FASTA."""


@contextmanager
def open_genome(path: Path) -> Iterator[IO[str]]:
    with path.open("rb") as stream:
        plain = gzip.GzipFile(fileobj=stream) if stream.peek(2).startswith(b"\x1f\x8b") else stream
        yield io.TextIOWrapper(plain, encoding="utf-8-sig", errors="replace")


def read_codes(lines: Iterable[str]) -> Iterator[bytes]:
    """Yields the bases as codes, a piece at a time, with BREAK wherever k-mers must start afresh."""
    in_record = False
    for number, line in enumerate(lines, 1):
        letters = "".join(line.split()).encode().upper()
        if letters.startswith(b">"):
            in_record = True
            yield BREAK
        elif letters and not letters.startswith(b";"):
            if not in_record:
                raise BadGenome(f"line {number}: not FASTA text in UTF-8, which starts with a '>' line")
            if others := letters.translate(None, BASES + AMBIGUOUS):
                raise BadGenome(f"line {number}: {others.decode()[0]!r} is not a nucleotide letter")
            for start in range(0, len(letters), BASES_AT_ONCE):
                yield letters[start : start + BASES_AT_ONCE].translate(CODES)


def roll_kmers(pieces: Iterable[bytes], k: int) -> Iterator[list[int]]:
    mask = (1 << 2 * k) - 1
    kmer, missing = 0, k - 1
    for piece in pieces:
        for index, run in enumerate(piece.split(BREAK)):
            if index:
                missing = k - 1
            yield [kmer := (kmer << 2 | code) & mask for code in run][missing:]
            missing = max(0, missing - len(run))


def npy_header(item_bytes: int, count: int) -> bytes:
    order = "<" if sys.byteorder == "little" else ">"
    start = b"\x93NUMPY\x01\x00" + (HEADER_BYTES - 10).to_bytes(2, "little")
    fields = f"{{'descr': '{order}u{item_bytes}', 'fortran_order': False, 'shape': ({count},), }}"
    return (start + fields.encode()).ljust(HEADER_BYTES - 1) + b"\n"


@contextmanager
def whole_or_nothing(path: Path) -> Iterator[IO[bytes]]:
    target = path.resolve()
    with tempfile.TemporaryDirectory(prefix=".kmers-", dir=target.parent) as folder:
        draft = Path(folder, "draft")
        with draft.open("wb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(target)


def convert(genome: Path, k: int, output: Path) -> int:
    """Returns the number of k-mers written."""
    typecode, item_bytes = ("I", 4) if k <= 16 else ("Q", 8)
    count = 0
    with open_genome(genome) as lines, whole_or_nothing(output) as out:
        out.seek(HEADER_BYTES)
        for kmers in roll_kmers(read_codes(lines), k):
            out.write(array(typecode, kmers))
            count += len(kmers)
        if not count:
            raise BadGenome(f"it has no run of {k} unambiguous bases")
        out.seek(0)
        out.write(npy_header(item_bytes, count))
    return count


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("genome", type=Path, help="a FASTA file, plain or gzip")
    parser.add_argument("-k", type=int, required=True, help="bases a key: up to 16 give u32, up to 32 u64")
    parser.add_argument("-o", "--output", type=Path, required=True, help="the .npy file to write")
    options = parser.parse_args()
    genome, output = options.genome, options.output
    if not 1 <= options.k <= 32:
        parser.error(f"-k {options.k} is outside 1 to 32")
    if output.suffix.lower() != ".npy" or not output.parent.is_dir():
        parser.error(f"-o {output} is not a .npy file in a folder that exists")

    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))  # unwinding removes the draft
    try:
        count = convert(genome, options.k, output)
    except (BadGenome, EOFError, zlib.error, gzip.BadGzipFile) as problem:
        print(f"kmers.py: {genome}: {problem}", file=sys.stderr)
        return 2
    except OSError as problem:
        reading = problem.filename == str(genome)
        print(f"kmers.py: {genome if reading else output}: {problem.strerror}", file=sys.stderr)
        return 2 if reading else 3
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    print(f"kmers.py: wrote {count:,} {options.k}-mers to {output}", file=sys.stderr)
    return 0


if __name__ == "__main__":
    sys.exit(main())
