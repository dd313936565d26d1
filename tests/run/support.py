"""Runs the radixlab program in a temporary folder, and reads what it writes."""

import csv
import os
import shlex
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

PROGRAM = os.environ["RADIXLAB"]
TROUBLE = os.environ.get("TROUBLE", "")
CAN_TIME = os.environ.get("CAN_TIME", "true") == "true"
CASE = ["op", "impl", "key_type", "value_type", "order", "dist", "n", "block", "threads", "scope"]
JOB = ["bits", "segments", "options", "k", "first"]


def case_of(row):
    return tuple(row[column] for column in CASE) + tuple(row[column] for column in JOB if row[column])


class ProgramTest(unittest.TestCase):
    environment = {"CUDA_VISIBLE_DEVICES": "", "OMP_NUM_THREADS": "2", "OMP_WAIT_POLICY": "passive"}

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def start(self, arguments, stderr=subprocess.PIPE, **environment):
        process = subprocess.Popen(
            [PROGRAM, *shlex.split(arguments)],
            cwd=self.folder,
            env=os.environ | self.environment | environment,
            stdout=subprocess.PIPE,
            stderr=stderr,
            text=True,
            start_new_session=True,
        )
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def radixlab(self, arguments, status=0, **environment):
        """Returns standard output and standard error."""
        process = self.start(arguments, **environment)
        out, err = process.communicate(timeout=200)
        self.assertEqual(process.returncode, status, f"{arguments}\n{out}{err}")
        return out, err

    def sweep(self, arguments, status=0, **environment):
        """Runs a short sweep into the folder r, and returns its summary."""
        self.out, self.err = self.radixlab(
            f"run --max-samples 3 --overwrite -o r {arguments}", status, **environment
        )
        return self.rows()

    def trouble(self, arguments, status=0, **environment):
        return self.sweep(f"--plugin {shlex.quote(TROUBLE)} {arguments}", status, **environment)

    def refused(self, arguments, message, status=2, **environment):
        self.assertIn(message, self.radixlab(arguments, status, **environment)[1])

    def rows(self, name="r/summary.csv"):
        with open(self.folder / name, newline="", encoding="utf-8") as file:
            return list(csv.DictReader(file))

    def machine(self, folder="r"):
        return {row["key"]: row["value"] for row in self.rows(f"{folder}/machine.csv")}

    def assert_consistent(self, folder="r"):
        """No case has two rows, and each has exactly the samples that its row counts."""
        summary = self.rows(f"{folder}/summary.csv")
        self.assertEqual(len({case_of(row) for row in summary}), len(summary))
        self.assertEqual(
            [(case_of(row), int(row["sample"])) for row in self.rows(f"{folder}/samples.csv")],
            [(case_of(row), i + 1) for row in summary for i in range(int(row["samples"]))],
        )


def statuses(rows, *columns):
    return {" ".join(row[column] for column in columns or ["impl"]): row["status"] for row in rows}


def main_if_build_can_time():
    if not CAN_TIME:
        print("skipped: a debug or sanitizer build does not time")
        sys.exit(77)
    unittest.main()
