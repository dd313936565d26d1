"""The shim exposes planted faults. Usage: test_planted.py PLANTED [CLASS]"""

import os
import subprocess
import sys
import unittest

PLANTED = os.path.abspath(sys.argv[1])
POISON = "a5a5a5a5"


def run(name, **environment):
    return subprocess.run(
        [PLANTED, name], capture_output=True, text=True, env={**os.environ, **environment}, check=False
    )


class Faults(unittest.TestCase):
    def assert_reported(self, messages):
        for name, message in messages.items():
            with self.subTest(name):
                result = run(name)
                self.assertNotEqual(result.returncode, 0)
                self.assertRegex(result.stderr, message)


class Sanitizers(Faults):
    def test_bad_accesses_name_their_line(self):
        self.assert_reported(
            {
                "global-overrun": r"heap-buffer-overflow .*planted.cpp:\d+",
                "dynamic-overrun": r"heap-buffer-overflow .*planted.cpp:\d+",
                "static-overrun": r"global-buffer-overflow .*planted.cpp:\d+",
                "misaligned": r"planted.cpp:\d+.*misaligned address",
            }
        )


class Shim(Faults):
    def test_faults_are_named(self):
        self.assert_reported(
            {
                "deadlock": r"(?s)thread 5 waits at \S*planted.cpp:\d+.*deadlock",
                "two-barriers": "different barriers",
                "wrong-mask": "leaves out its caller",
                "waits-for-block": "waits for a block that has not started",
                "trap": r"__trap\(\) at \S*planted.cpp",
                "too-many-threads": "1025 threads a block, and the limit is 1024",
                "too-much-shared": "229376 bytes of dynamic shared memory, and the limit is 228352",
            }
        )

    def test_the_card_can_be_made_smaller(self):
        self.assertEqual(run("much-shared").returncode, 0)
        self.assertIn("the limit is 61440", run("much-shared", RADIXLAB_SHIM_SHARED_KIB="64").stderr)

    def test_shared_memory_is_poisoned_for_every_block(self):
        self.assertEqual(run("unwritten").stdout.split(), [POISON] * 6)

    def test_a_missing_barrier_shows(self):
        for name in ("missing-syncthreads", "missing-syncwarp"):
            self.assertEqual(set(run(name).stdout.split()), {"1", POISON})

    def test_the_order_of_atomics_varies_and_repeats(self):
        tickets = run("atomic-order").stdout
        self.assertGreater(len(set(tickets.split())), 2)
        self.assertEqual(run("atomic-order").stdout, tickets)
        self.assertNotEqual(run("atomic-order", RADIXLAB_SHIM_SEED="1").stdout, tickets)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1] + sys.argv[2:])
