"""Every command keeps within a control group's memory limit, here a made-up one in a private mount."""

import subprocess
import unittest

from program import PROGRAM, ProgramTest

LIMITED = """
mount -t tmpfs none /sys/fs/cgroup && mkdir /sys/fs/cgroup/memory &&
echo 40000000 | tee /sys/fs/cgroup/memory.max >/sys/fs/cgroup/memory/memory.limit_in_bytes && exec "$@"
"""


class LimitTest(ProgramTest):
    def limited(self, *command):
        command = ["unshare", "--map-root-user", "--mount", "sh", "-c", LIMITED, "sh", *command]
        return subprocess.run(command, cwd=self.folder, capture_output=True, text=True)

    def test_what_does_not_fit_is_status_3(self):
        if self.limited("grep", "-q", ".", "/proc/self/cgroup").returncode:
            self.skipTest("no control groups, or no mount namespaces")
        self.run_program("gen", "--n", "1e7", "-o", "keys.npy")
        for command in (
            "sort keys.npy -o out.npy",
            "gen --n 1e7 -o out.npy",
            "check --impl serial --n 1e7 --quick",
            "run --impl serial --n 1e7 -o out",
        ):
            done = self.limited(PROGRAM, *command.split())
            self.assertEqual(done.returncode, 3, done.stderr)
            self.assertIn("memory", done.stderr)
        self.assertEqual(self.limited(PROGRAM, "gen", "--n", "1000").returncode, 0)


if __name__ == "__main__":
    unittest.main()
