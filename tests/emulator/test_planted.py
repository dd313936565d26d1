"""The emulator exposes planted faults. Usage: test_planted.py PLANTED [CLASS]"""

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


def run_seeds(name, **environment):
    return [run(name, RADIXLAB_EMULATOR_SEED=str(seed), **environment) for seed in range(4)]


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


class Emulator(Faults):
    def test_faults_are_named(self):
        self.assert_reported(
            {
                "deadlock": r"(?s)thread 5 waits at \S*planted.cpp:\d+.*deadlock",
                "two-barriers": "different barriers",
                "wrong-mask": "leaves out its caller",
                "waits-for-block": r"(?s)waits at \S*planted.cpp:\d+.*deadlock",
                "grid-barrier": "deadlock: the 4 resident blocks all wait, and 2 more cannot start",
                "trap": r"__trap\(\) at \S*planted.cpp",
                "too-many-threads": "1025 threads a block, and the limit is 1024",
                "too-much-shared": "229376 bytes of dynamic shared memory, and the limit is 228352",
            }
        )

    def test_the_card_can_be_made_smaller(self):
        self.assertEqual(run("much-shared").returncode, 0)
        self.assertIn("the limit is 61440", run("much-shared", RADIXLAB_EMULATOR_SHARED_KIB="64").stderr)

    def test_variables_have_a_second_name(self):
        self.assertIn("the limit is 61440", run("much-shared", RADIXLAB_EMULATOR_SHARED_KIB="64").stderr)

    def test_blocks_can_wait_for_resident_ones(self):
        self.assertEqual(run("grid-barrier", RADIXLAB_EMULATOR_RESIDENT="6").stdout.split()[0], "6")
        self.assertIn("1 more cannot start", run("grid-barrier", RADIXLAB_EMULATOR_RESIDENT="5").stderr)
        self.assertIn("from 1 to 16", run("grid-barrier", RADIXLAB_EMULATOR_RESIDENT="0").stderr)

    def test_waiting_needs_tickets(self):
        self.assertTrue(any("deadlock" in result.stderr for result in run_seeds("chain-by-index")))
        for resident in ("1", "2", "16"):
            for result in run_seeds("chain-by-ticket", RADIXLAB_EMULATOR_RESIDENT=resident):
                self.assertEqual(result.stdout.split(), list("123456"))

    def test_a_race_between_blocks_shows(self):
        def totals(**environment):
            return [
                int(result.stdout.split()[0], 16) for result in run_seeds("missing-atomic", **environment)
            ]

        self.assertEqual(set(totals(RADIXLAB_EMULATOR_RESIDENT="1")), {48})
        self.assertLess(max(totals()), 48)
        self.assertGreater(len(set(totals())), 1)
        self.assertEqual(totals(), totals())

    def test_each_block_has_its_own_shared_memory(self):
        for result in run_seeds("own-shared"):
            self.assertEqual(result.stdout.split(), ["0", "11", "22", "33", "44", "55"])

    def test_shared_memory_is_poisoned_for_every_block(self):
        self.assertEqual(run("unwritten").stdout.split(), [POISON] * 6)

    def test_a_missing_barrier_shows(self):
        for name in ("missing-syncthreads", "missing-syncwarp"):
            self.assertEqual(set(run(name).stdout.split()), {"1", POISON})

    def test_the_order_of_atomics_varies_and_repeats(self):
        tickets = run("atomic-order").stdout
        self.assertGreater(len(set(tickets.split())), 2)
        self.assertEqual(run("atomic-order").stdout, tickets)
        self.assertNotEqual(run("atomic-order", RADIXLAB_EMULATOR_SEED="1").stdout, tickets)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1] + sys.argv[2:])
