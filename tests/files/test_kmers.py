"""The script that turns a FASTA genome into k-mers, read back through the program."""

import gzip
import os
import random
import subprocess
import sys
import unittest
from pathlib import Path

from program import ProgramTest

SCRIPT = Path(__file__).resolve().parents[2] / "datasets/kmers.py"


def plain_kmers(records, k):
    windows = (record[i : i + k] for record in records for i in range(len(record) - k + 1))
    return [
        int(window.translate(str.maketrans("ACGT", "0123")), 4) for window in windows if "N" not in window
    ]


class KmersTest(ProgramTest):
    def convert(self, content, k):
        command = [sys.executable, SCRIPT, self.write("genome", content), "-k", str(k), "-o", "a.npy"]
        return subprocess.run(command, cwd=self.folder, capture_output=True, text=True)

    def kmers(self, content, k):
        done = self.convert(content, k)
        self.assertEqual(done.returncode, 0, done.stderr)
        return [int(key) for key in self.sort("a.npy", "--bits", "0:0").split()]

    def test_as_people_save_it(self):
        for content in [
            ">one\nACG\nT\n>two\nGGNCA\n",
            "\ufeff; comment\r\n>one\r\nac g\r\n\r\nu\r\n>empty\r\n>two\r\nGGr-CA",
            gzip.compress(b">one\rACGT\r") + gzip.compress(b">caf\xe9\rGGNCA\r"),
        ]:
            self.assertEqual(self.kmers(content, 2), [0b0001, 0b0110, 0b1011, 0b1010, 0b0100])

    def test_against_plain_windows(self):
        draw = random.Random(1)
        records = ["".join(draw.choices("ACGTN", [50, 50, 50, 50, 1], k=size)) for size in (70000, 10, 500)]
        wrapped = "\n".join(records[2][i : i + 7] for i in range(0, 500, 7))
        content = f">a\n{records[0]}\n>b\n{records[1]}\n>c\n{wrapped}\n"
        for k, dtype in (1, b"u4"), (16, b"u4"), (17, b"u8"), (32, b"u8"):
            self.assertEqual(self.kmers(content, k), plain_kmers(records, k))
            self.assertIn(dtype, self.read("a.npy")[:128])

    def test_refused_with_the_old_output_kept(self):
        self.write("a.npy", "old")
        for content, k, cause in [
            ("@read\nACGT\n", 2, "line 1: not FASTA"),
            (">protein\nACGT\nMKLV\n", 2, "line 3: 'L' is not a nucleotide"),
            (">short\nACGT\n", 5, "no run of 5"),
            (gzip.compress(b">a\nACGT\n")[:-5], 2, "ended before"),
            (">a\nACGT\n", 33, "outside 1 to 32"),
        ]:
            done = self.convert(content, k)
            self.assertEqual(done.returncode, 2)
            self.assertIn(cause, done.stderr)
            self.assertEqual(
                (sorted(os.listdir(self.folder)), self.read("a.npy")), (["a.npy", "genome"], b"old")
            )


if __name__ == "__main__":
    unittest.main()
