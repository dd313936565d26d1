"""scripts/sweep.sbatch on a real Slurm, as docs/recipes.md uses it."""

import csv
import os
import subprocess
import tempfile
import unittest
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

from cluster import cluster, wait_until

SWEEP = Path(__file__).resolve().parents[2] / "scripts/sweep.sbatch"
PROGRAM = os.environ["RADIXLAB"]
DISTS, SIZES = ("uniform", "zipf", "few"), [1 << exponent for exponent in range(16, 20)]
INPUTS = ["--impl", "serial,parallel", "--dist", ",".join(DISTS), "--n", "2^16..2^19:2"]
EVERY_CASE = [(impl, dist, str(n)) for impl in ("serial", "parallel") for dist in DISTS for n in SIZES]
QUICKLY = ["--time-cap", "0.01"]
SLOWLY = ["--time-cap", "0.4", "--precision", "0.001%", "--max-samples", "10000"]  # leaves time to step in


def table(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def case_of(row):
    return row["impl"], row["dist"], row["n"]


class SweepTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        stack = ExitStack()
        cls.addClassCleanup(stack.close)
        cls.root = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="radixlab-slurm-")))
        cls.environment = stack.enter_context(cluster(cls.root))

    def setUp(self):
        self.folder = Path(tempfile.mkdtemp(dir=self.root))
        self.sweep = self.folder / "my sweep"

    def command(self, *words, status=0, **variables):
        done = subprocess.run(
            words, cwd=self.folder, env=self.environment | variables, capture_output=True, text=True
        )
        logs = "".join(path.read_text() for path in sorted(self.folder.glob("*.log")))
        self.assertEqual(done.returncode, status, done.stdout + done.stderr + logs)
        return done

    def submit(self, options, pace, **others):
        words = ["sbatch", "--parsable", *options.split(), SWEEP, self.sweep.name, *INPUTS, *pace]
        return self.command(*words, **others).stdout.strip()

    def wait_for_the_queue(self):
        wait_until(lambda: not self.command("squeue", "--noheader").stdout, "the queue is empty")

    def wait_for_a_row(self, summary):
        wait_until(lambda: summary.exists() and summary.read_text().count("\n") > 1, f"{summary} has a row")

    def rows(self, name="summary.csv"):
        return [row for path in self.sweep.glob(f"*/{name}") for row in table(path)]

    def assert_whole(self):
        """Every case once, with its own samples and no others, and a report that has nothing to warn of."""
        rows = self.rows()
        self.assertCountEqual(map(case_of, rows), EVERY_CASE)
        self.assertEqual({row["status"] for row in rows}, {"ok"})
        samples = Counter(map(case_of, self.rows("samples.csv")))
        self.assertEqual(samples, {case_of(row): int(row["samples"]) for row in rows})
        self.assertEqual(self.command(PROGRAM, "report", self.sweep).stderr, "")
        self.assertIn("Of 24 cases, 24 have a time", (self.sweep / "report/README.md").read_text("utf-8"))

    def test_a_cancelled_task_resumes_when_the_line_is_submitted_again(self):
        job = self.submit("--array=1-3", SLOWLY)
        summary = self.sweep / "shard-2/summary.csv"
        self.wait_for_a_row(summary)
        self.command("scancel", f"{job}_2")
        self.wait_for_the_queue()
        self.assertIn("interrupted", (self.folder / f"radixlab-{job}-2.log").read_text())
        self.assertLess(len(self.rows()), len(EVERY_CASE))
        self.assertRegex(
            self.command(PROGRAM, "report", self.sweep).stderr, r"Shard 2/3 has only \d of its 8"
        )
        before = {path: path.read_bytes() for path in self.sweep.glob("*/summary.csv")}

        self.submit("--wait --array=1-3", SLOWLY)
        self.assert_whole()
        for path, kept in before.items():
            self.assertEqual(path.read_bytes()[: len(kept)] if path == summary else path.read_bytes(), kept)

    def test_a_task_that_slurm_requeues_resumes_by_itself(self):
        job = self.submit("--array=1-2", SLOWLY)
        self.wait_for_a_row(self.sweep / "shard-1/summary.csv")
        self.command("scontrol", "requeue", f"{job}_1")
        self.wait_for_the_queue()
        self.assertIn("interrupted", (self.folder / f"radixlab-{job}-1.log").read_text())
        self.assert_whole()

    def test_part_of_an_array_needs_the_total(self):
        job = self.submit("--wait --array=1,3", QUICKLY, status=2)
        self.assertIn("set SHARDS", (self.folder / f"radixlab-{job}-3.log").read_text())
        self.submit("--wait --array=1,3", QUICKLY, SHARDS="3")
        self.assertIn("Only 2 of 3 shards", self.command(PROGRAM, "report", self.sweep).stderr)
        self.submit("--wait --array=2", QUICKLY, SHARDS="3")
        self.assert_whole()

    def test_a_task_has_the_threads_that_it_asked_for(self):
        self.submit("--wait --array=1-2%1 --cpus-per-task=2", QUICKLY)
        self.assertEqual({row["threads"] for row in self.rows() if row["impl"] == "parallel"}, {"2"})
        self.assert_whole()
