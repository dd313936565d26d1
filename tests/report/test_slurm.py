"""The job-array script, given the variables that Slurm sets. `echo` stands in for the program.
../slurm runs it on a real Slurm."""

import os
import subprocess
import unittest

from made_up import SCRIPTS


def task(number, tasks, *arguments, **variables):
    slurm = {"ID": number, "MIN": min(tasks), "MAX": max(tasks), "COUNT": len(tasks)}
    variables |= {f"SLURM_ARRAY_TASK_{name}": str(value) for name, value in slurm.items()}
    variables |= {"SLURM_CPUS_ON_NODE": "2", "RADIXLAB": "echo", "PATH": os.environ["PATH"]}
    command = ["bash", SCRIPTS / "sweep.sbatch", *arguments]
    return subprocess.run(command, env=variables, capture_output=True, text=True)


class SweepTest(unittest.TestCase):
    def test_a_task_measures_its_shard(self):
        done = task(2, [1, 2, 3], "out", "--n", "3*2^10")
        self.assertEqual(done.stdout, "run --n 3*2^10 --resume --shard 2/3 -o out/shard-2\n")

    def test_part_of_an_array_needs_the_total(self):
        for tasks in ([3, 5], [0, 1, 2, 3], [1, 3]):
            done = task(3, tasks, "out")
            self.assertEqual((done.returncode, done.stdout), (2, ""))
            self.assertIn("set SHARDS", done.stderr)
        self.assertIn("--shard 3/8", task(3, [3, 5], "out", SHARDS="8").stdout)

    def test_the_folder_comes_first(self):
        self.assertIn("usage", task(1, [1], "--preset", "quick").stderr)
