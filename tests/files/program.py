"""Runs the radixlab program, which RADIXLAB names, in a scratch folder."""

import importlib.util
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

PROGRAM = os.path.abspath(os.environ["RADIXLAB"])


def import_numpy():
    if not importlib.util.find_spec("numpy"):
        print("skipped: NumPy is not installed")
        sys.exit(77)
    return importlib.import_module("numpy")


class ProgramTest(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def write(self, name, content):
        (self.folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    def read(self, name):
        return (self.folder / name).read_bytes()

    def run_program(self, *arguments, stdin=b"", status=0, **options):
        done = subprocess.run(
            [PROGRAM, *arguments],
            input=stdin.encode() if isinstance(stdin, str) else stdin,
            cwd=self.folder,
            **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options},
        )
        self.notes = done.stderr.decode(errors="replace")
        self.assertEqual(done.returncode, status, self.notes)
        return done.stdout

    def sort(self, *arguments, **options):
        """The lines printed, joined by spaces."""
        return " ".join(self.run_program("sort", *arguments, **options).decode().splitlines())

    def refused(self, cause, *arguments, status=2, **options):
        self.assertFalse(self.run_program(*arguments, status=status, **options))
        self.assertRegex(self.notes, cause)
