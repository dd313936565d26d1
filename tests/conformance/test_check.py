"""radixlab check finds planted faults, says how to repeat them, and goes on.

Usage: test_check.py PROGRAM EMULATOR PLUGIN SELECTIONS [CLASS]
"""

import os
import shlex
import subprocess
import sys
import unittest

PROGRAM, EMULATOR, PLUGIN, SELECTIONS = map(os.path.abspath, sys.argv[1:5])


def run(command, **environment):
    return subprocess.run(
        command, capture_output=True, text=True, env={**os.environ, **environment}, check=False
    )


def check(options, program=PROGRAM, **environment):
    plugin = SELECTIONS if "--call select" in options else PLUGIN
    return run([program, "check", "--plugin", plugin, *shlex.split(options)], **environment)


class Faults(unittest.TestCase):
    def assert_found(self, options, message, program=PROGRAM):
        result = check(options, program)
        self.assertEqual(result.returncode, 1, result.stdout + result.stderr)
        self.assertIn(message, result.stdout + result.stderr)
        failure, command = result.stdout.splitlines()[:2]
        again = run(shlex.split(command.removeprefix("  repeat with: ")))
        self.assertEqual(again.returncode, 1, command)
        self.assertEqual(again.stdout.splitlines()[:2], [failure, command])
        self.assertIn("0 passed, 1 FAILED", again.stdout)

    def assert_stream_faults_found(self, program):
        self.assert_found(
            "--impl wrong-stream --scenario streams --dist uniform --n 999", "on job->stream", program
        )
        self.assert_found("--impl waits --scenario graph --n 999", "graph capture", program)


class Cpu(Faults):
    def test_each_fault_is_found_and_repeated(self):
        for impl, message in {
            "idle": "is out of order",
            "zeros": "FAILED: ",
            "unstable": "is not stable",
            "ignores-range": "a stable sort puts",
            "overrun --scenario plain": "at byte 1 past the end of keys_alt",
            "underrun --scenario plain": "at byte 5 before the start of keys",
            "scratch-overrun --scenario plain": "at byte 1 past the end of scratch",
            "clean-scratch": "is out of order",
            "aligned": "--scenario shift-",
            "tile-edge": "--n 1001 ",
            "three-threads": "--threads 3 ",
            "lost": "neither of its two buffers",
            "copies-value": "one value has taken the place of another",
            "joins-rows": ", in segment 0 of ",
            "ignores-count": "FAILED: ",
            "clears-margin": "element 0 has changed",
            "writes-offsets": "it wrote to offsets",
            "writes-input": "it wrote to keys_in",
            "skips-one-key": "--n 1 --call argsort",
            "copies-margin": "has changed, though it is not among those to be sorted",
            "counts-across-rows": "has an index that is past the last key",
            "ignores-nans": "--dist every-key --n 65536 --nans last",
            "joins-rows --scenario large --n 9000": "not the input's keys",
            "sorts-two --quick": "is out of order",
            "orders-zeros --quick": "a stable sort puts",
            "copies-gaps": "of keys_alt, which is in no segment",
            "clears-spare-values": "of values_alt, which is in no segment",
            "ignores-ends --segments ragged-9": "FAILED: ",
            "crash": "killed by signal 6",
            "idle --scenario large --n 999": "misplaced",
            "zeros --scenario large --n 999": "not the input's keys",
        }.items():
            with self.subTest(impl):
                self.assert_found(f"--impl {impl}", message)

    def test_each_fault_of_a_selection_is_found_and_repeated(self):
        for impl, message in {
            "backwards": "does not declare RADIXLAB_UNSORTED",
            "last-ties": "it selected a tie of that key",
            "last-ties --values none": "it selected a tie of that key",
            "unsorted-last-ties --values none": "a tie in place of the first by position",
            "next-rank": "it selected another",
            "ignores-first": "it selected another",
            "repeats --dist equal --values u32": " twice",
            "wrong-key --values u64": "does not have the key that its index names",
            "no-padding": "is past the last rank",
            "ignores-ends": ", in segment ",
            "changes-input": "it wrote to keys_in",
            "backwards --scenario large --n 9000": "is not that slice of its sort",
        }.items():
            with self.subTest(impl):
                self.assert_found(f"--call select --quick --impl {impl}", message)

    def test_a_selection_may_differ_as_it_declares(self):
        for options in ("--seed 2", "--scenario large --n 9000"):
            result = check(
                f"--impl selects,admits-unsorted,admits-last-ties --call select,select-indices {options}"
            )
            self.assertEqual(result.returncode, 0, result.stdout)

    def test_selections_get_the_hard_keys_and_the_extreme_slices(self):
        cases = check("--impl selects --call select -v").stdout
        for name in ("ties", "signed-zeros", "all-nans", "minus-infinity", "peak", "masked", "sorted"):
            self.assertRegex(cases, rf"--type f32 --values u32 --order desc .*--dist {name} --n \d{{4}}")
        for text in ("--k 0 ", r"--n (\d\d+) --segments none .* --k \1 --first 0", "--segments ragged-"):
            self.assertRegex(cases, text)

    def test_an_unstable_sort_that_says_so_passes_and_is_marked(self):
        for options in ("", "--scenario large --n 999"):
            self.assertRegex(
                check(f"--impl admits-unstable {options}").stdout, r": \d+ passed as an unstable sort\n"
            )

    def test_segments_get_every_layout_type_and_kind_of_range(self):
        result = check("--impl serial -v")
        self.assertEqual(result.returncode, 0)
        cases = "\n".join(line for line in result.stdout.splitlines() if "--segments none" not in line)
        layouts = (
            "rows- even- power-law lognormal one-long gaps margins all-empty no-segments falling past-end"
            " ragged- scattered scattered- drops overlapping long-ends"
        )
        wanted = [f"--segments {name}" for name in layouts.split()]
        wanted += [
            f"--type {key} --values {value}" for key in ("u32", "f32", "i64") for value in ("none", "u64")
        ]
        wanted += [f"--type {key} " for key in ("u8", "i8", "u16", "i16", "f16", "bf16")]
        wanted += [f"--call {call} " for call in ("const", "argsort", "const-argsort", "indices")]
        for text in [
            *wanted,
            "--nans last",
            "--order desc",
            "--bits [1-9]",
            "--count-at yes",
            "--offset-type u64",
        ]:
            self.assertRegex(cases, text)
        self.assertNotIn("--segments none", check("--impl serial --segments all --quick -v").stdout)

    def test_check_goes_on_after_a_crash_and_a_hang(self):
        result = check("--impl crash,hang,serial --quick --timeout 2")
        self.assertEqual(result.returncode, 1)
        self.assertIn("hang: FAILED: no result after 2 s", result.stdout)
        self.assertRegex(result.stdout, r"\nserial: \d\d+ passed\n")

    def test_a_name_is_quoted_for_the_shell(self):
        first = check("""--impl "it's right" --quick --verbose""")
        self.assertEqual(first.returncode, 0)
        self.assertEqual(run(["sh", "-c", first.stdout.splitlines()[0]]).stdout, "it's right: 1 passed\n")

    def test_options_narrow_every_case(self):
        lines = check("--impl serial --type f64 --dist zipf,specials --n 77 -v").stdout.splitlines()[:-1]
        self.assertGreater(len(lines), 10)
        for line in lines:
            self.assertRegex(line, "--type f64 .* --dist (zipf|specials) --n 77 ")

    def test_the_seed_decides_the_cases(self):
        first, again, other = (check(f"--impl serial --quick -v --seed {seed}").stdout for seed in (5, 5, 6))
        self.assertEqual(first, again)
        self.assertNotEqual(first.replace("--seed 5", "--seed 6"), other)

    def test_checking_nothing_is_not_success(self):
        for options, status, message in [
            ("--impl serial-decimal --type f32", 2, "nothing to check"),
            ("--impl serial --scenario large,plain", 2, "cannot be combined"),
            ("--impl serial --dist nonesuch", 2, "nonesuch"),
            ("--impl serial --n 2^40", 3, "did not fit in memory"),
            ("--impl serial,onesweep --quick", 3, "cannot run here"),
            ("--impl declines", 3, "cannot run here"),
            ("--device gpu", 3, "cannot run here"),
        ]:
            with self.subTest(options):
                result = check(options, CUDA_VISIBLE_DEVICES="")
                self.assertEqual(result.returncode, status)
                self.assertIn(message, result.stderr)


class Emulated(Faults):
    def test_stream_faults_are_found(self):
        self.assert_stream_faults_found(EMULATOR)

    def test_large_cases_reach_the_kernels(self):
        result = check("--impl onesweep --scenario large --n 3001", EMULATOR)
        self.assertEqual(result.stdout, "onesweep: 7 passed\n")

    def test_it_sorts(self):
        command = [EMULATOR, "sort", "-", "--type", "i32", "--impl", "onesweep"]
        self.assertEqual(subprocess.check_output(command, input="3\n-1\n2\n", text=True), "-1\n2\n3\n")

    def test_a_sort_of_pairs_can_argsort_a_file(self):
        command = [EMULATOR, "sort", "-", "--argsort", "--impl", "onesweep"]
        self.assertEqual(subprocess.check_output(command, input="7\n2\n7\n1\n", text=True), "3\n1\n0\n2\n")

    def test_it_refuses_to_time(self):
        for command in (["run", "--impl", "serial"], ["tune", "onesweep"]):
            result = run([EMULATOR, *command])
            self.assertEqual(result.returncode, 3)
            self.assertIn("emulator", result.stderr)


class Gpu(Faults):
    def test_stream_faults_are_found(self):
        self.assert_stream_faults_found(PROGRAM)


if __name__ == "__main__":
    if sys.argv[5:] == ["Gpu"] and check("--impl naive --scenario plain --quick --n 0").returncode == 3:
        print("skipped: no usable GPU")
        sys.exit(77)
    unittest.main(argv=sys.argv[:1] + sys.argv[5:])
