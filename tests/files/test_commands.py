"""The options of sort and gen, and output that appears whole or not at all."""

import functools
import os
import resource
import signal
import stat
import struct
import subprocess
import time
import unittest

from program import PROGRAM, ProgramTest

NO_GPU = {**os.environ, "CUDA_VISIBLE_DEVICES": ""}


class SortTest(ProgramTest):
    def test_orders_are_stable(self):
        zeros = "0\n-0\n1\n-0\n0\n-1\n"
        self.assertEqual(self.sort("--type=f32", "--argsort", stdin=zeros), "5 0 1 3 4 2")
        self.assertEqual(self.sort("--type=f32", "--argsort", "--descending", stdin=zeros), "2 0 1 3 4 5")
        self.assertEqual(self.sort("--descending", stdin="2\n-5\n7\n"), "7 2 -5")

    def test_bit_ranges(self):
        keys = "0x200000001\n0x100000009\n0x200000000\n0x100000003\n"
        self.assertEqual(self.sort("--bits", "32:64", "--argsort", stdin=keys), "1 3 0 2")
        self.refused("passes the end of these u32 keys", "sort", "--bits", "32:64", stdin="1\n")

    def test_nans_are_last_and_keep_their_bits(self):
        keys, nans = "nan(0x2)\n2\n-nan\ninf\nnan(0x1)\n", ["nan(0x2)", "-nan", "nan(0x1)"]
        for kind in "f32", "f64", "f16", "bf16":
            last = ("--type", kind)
            up, down = (self.sort(*last, *order, stdin=keys).split() for order in ([], ["--descending"]))
            self.assertEqual((up[:2], down[3:]), (["2", "inf"], ["inf", "2"]))
            self.assertCountEqual(up[2:], nans)
            self.assertCountEqual(down[:3], nans)
            self.assertEqual(self.sort(*last, "--argsort", stdin=keys), "1 3 0 2 4")
            self.assertEqual(self.sort(*last, "--argsort", "--descending", stdin=keys), "0 2 4 3 1")
            self.refused(
                "cannot be combined with --bits", "sort", *last, "--nans=last", "--bits=0:8", stdin=keys
            )
        self.assertEqual(self.sort("--nans", "bits", stdin=keys), "-nan 2 inf nan(0x1) nan(0x2)")
        self.assertEqual(self.notes, "")
        self.assertEqual(self.sort("--bits=63:64", stdin="2\n-nan\n"), "-nan 2")
        self.assertEqual(self.sort("--nans", "last", stdin="2147483647\n-1\n"), "-1 2147483647")

    def test_a_sort_without_the_newer_options(self):
        self.assertEqual(self.sort("--impl=qsort", "--nans=last", stdin="nan\n2.5\n"), "2.5 nan")
        self.refused(
            "qsort does not put NaNs last: give --nans bits", "sort", "--impl=qsort", stdin="-nan\n1\n"
        )

    def test_narrow_types_from_text(self):
        self.assertEqual(self.sort("--type", "i8", stdin="127\n-128\n0\n"), "-128 0 127")
        self.refused("'256' does not fit u8, which holds 0 to 255", "sort", "--type", "u8", stdin="256\n")
        self.refused(
            "does not fit f16, which holds sizes from 6e-08 to 65504", "sort", "--type=f16", stdin="1e5\n"
        )
        self.assertEqual(self.sort("--type", "f16", stdin="3.14159\n0.1\n"), "0.1 3.14")
        self.assertEqual(self.sort("--type", "bf16", stdin="1e30\n0.33333\n"), "0.334 1e+30")

    def test_every_half_float_survives_text(self):
        for kind in "f16", "bf16":
            name = self.write(f"all.{kind}", b"".join(i.to_bytes(2, "little") for i in range(65536)))
            self.sort(name, "--bits=0:0", "--nans=bits", "-o", "all.txt")
            self.sort(
                "all.txt", "--type", kind, "--no-header", "--bits=0:0", "--nans=bits", "-o", "again.bin"
            )
            self.assertEqual(self.notes, "")
            self.assertTrue(self.read("again.bin") == self.read(name))

    def test_the_choice_of_sort(self):
        self.assertEqual(self.sort(stdin="2\n1\n", env=NO_GPU), "1 2")
        self.assertEqual(self.sort("--impl", "serial", stdin="2\n1\n"), "1 2")
        self.refused("--impl: 'bogo' is not one of", "sort", "--impl", "bogo")
        self.refused("serial-decimal", "sort", "--impl", "serial-decimal", stdin="1.5\n2\n")
        self.refused("cub is unavailable: .", "sort", "--impl", "cub", env=NO_GPU, status=3)

    def test_two_files_are_refused(self):
        self.refused("-o names the output", "sort", "in.txt", "out.txt")


class GenTest(ProgramTest):
    def test_known_keys(self):
        self.assertEqual(self.run_program("gen", "rootdup", "--n", "9").split(), [b"0", b"1", b"2"] * 3)
        first = self.run_program("gen", "--type", "u64", "--seed", "0", "-n", "1")
        self.assertEqual(int(first), 0x16554D9ECA36314C)  # Philox's published answer for a zero key
        self.assertEqual(self.run_program("gen", "--n", "0"), b"")

    def test_a_sosd_name_gives_the_type(self):
        self.run_program("gen", "rootdup", "--n", "4", "-o", "a_uint64")
        self.assertEqual(self.read("a_uint64"), struct.pack("5Q", 4, 0, 1, 0, 1))

    def test_a_workload_has_its_own_type_unless_told_otherwise(self):
        for dist, more, dtype in (
            ("logits", (), b"f4"),
            ("tokens", (), b"i8"),
            ("tokens", ("--type", "u32"), b"u4"),
            ("splat", (), b"u4"),
        ):
            self.run_program("gen", dist, "--n", "4", *more, "-o", "a.npy")
            self.assertIn(b"'<" + dtype, self.read("a.npy"))
        self.run_program("gen", "tokens", "--n", "4", "-o", "a.u32")
        self.assertEqual(len(self.read("a.u32")), 16)

    def test_refused(self):
        self.refused("--n", "gen")
        self.refused("'bell' is not one of uniform", "gen", "bell", "--n", "1")
        self.refused("does not fit", "gen", "--n", "2^62", "-o", "a.npy", status=3)
        self.assertEqual(os.listdir(self.folder), [])


class BenchmarkInputTest(ProgramTest):
    def test_sorted_input_is_noted_unless_shuffled(self):
        for text, options, noted in [
            ("-1.5\n0\n-0\n2\n", [], True),
            ("3\n-2\n", [], True),
            ("1\n3\n2\n", [], False),
            ("1\n2\n3\n", ["--shuffle"], False),
        ]:
            self.run_program(
                "run", "--input", self.write("a.txt", text), "--impl=serial", "--dry-run", *options
            )
            self.assertEqual("already sorted" in self.notes, noted, text)

    def test_an_empty_file_is_refused(self):
        self.refused("no keys to time", "run", "--input", self.write("a.txt", ""), "--dry-run")


class OutputTest(ProgramTest):
    def assert_only(self, name, content):
        self.assertEqual(os.listdir(self.folder), [name])
        self.assertEqual(self.read(name), content)

    def test_onto_the_input_in_its_own_format(self):
        self.sort(self.write("keys", struct.pack("3I", 3, 1, 2)), "--type", "u32", "-o", "./keys")
        self.assert_only("keys", struct.pack("3I", 1, 2, 3))

    def test_text_in_place_keeps_its_heading_and_comments(self):
        for options, before, after in [
            (["--column=price"], "price\n3\n1\n", "price\n1\n3\n"),
            ([], "\ufeffMay\r\n\r\nprice\r\n3\r\n# 2\r\n1\r\n", "\ufeffMay\n\nprice\n# 2\n1\n3\n"),
            (["--skip=1"], "2\n3\n1", "2\n1\n3\n"),
            ([], "price\n3.0\n0\n0.25\n", "price\n0\n0.25\n3\n"),
        ]:
            self.sort(self.write("a.csv", before), *options, "-o", "a.csv")
            self.assert_only("a.csv", after.encode())

    def test_text_in_place_is_never_respelled(self):
        for options, key in [
            *(
                ([], key)
                for key in ("007", "+47", "0x1f", "1.10", '"2,5"', "1'000", "0.12345678901234567891")
            ),
            (["--type=f32"], "3.141592653589793"),
            (["--type=f64"], "9007199254740993.0"),
        ]:
            name = self.write("a.txt", f"k\n9\n{key}\n")
            self.refused("line 3: .*would alter.*-o another name", "sort", name, *options, "-o", name)
            self.assert_only(name, f"k\n9\n{key}\n".encode())

    def test_no_input_is_replaced_by_something_else(self):
        name = self.write("a.txt", "k\n0\n2\n")
        for lost, options in [
            ("keys", [name, "--argsort"]),
            ("keys", [name, "--top=1"]),
            ("heading", [name, "--output-format=npy"]),
            ("offsets", ["--offsets", name]),
        ]:
            self.refused(f"lose its {lost}", "sort", *options, "-o", "./" + name, stdin="5\n4\n")
            self.assert_only(name, b"k\n0\n2\n")

    def test_a_table_is_not_replaced_by_one_column(self):
        self.refused("other columns", "sort", self.write("a.csv", "a,b\n2,1\n"), "--column=a", "-o", "a.csv")
        self.assert_only("a.csv", b"a,b\n2,1\n")

    def test_bad_input_leaves_the_old_file(self):
        self.refused("line 2", "sort", "-o", self.write("a.txt", "old"), stdin="1\nx\n")
        self.assert_only("a.txt", b"old")

    def test_a_failed_write_leaves_the_input(self):
        def small_disk():
            resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

        for lines in 600, 60000:  # failing at the last flush, and half way
            name = self.write("a.txt", "2\n1\n" * lines)
            self.refused("cannot write a.txt", "sort", name, "-o", name, status=3, preexec_fn=small_disk)
            self.assert_only(name, b"2\n1\n" * lines)

    def test_a_full_device_is_reported(self):
        self.refused("No space left", "sort", "-o", "/dev/full", stdin="1\n", status=3)
        with open("/dev/full", "wb") as full:
            self.refused("No space left", "sort", stdin="1\n", stdout=full, status=3)

    def test_a_signal_leaves_the_old_file(self):
        command = [PROGRAM, "sort", "-o", self.write("a.txt", "old")]
        with subprocess.Popen(command, cwd=self.folder, stdin=subprocess.PIPE) as process:
            while len(os.listdir(self.folder)) == 1 and process.poll() is None:
                time.sleep(0.01)
            process.terminate()
            self.assertEqual(process.wait(), -signal.SIGTERM)
        self.assert_only("a.txt", b"old")

    def test_links_and_permissions_are_kept(self):
        (self.folder / "sub").mkdir()
        (self.folder / "sub/link").symlink_to("../real")
        self.sort("-o", "sub/link", stdin="1\n", umask=0o027)
        self.assertEqual(stat.S_IMODE((self.folder / "real").stat().st_mode), 0o640)
        (self.folder / "real").chmod(0o604)
        self.sort("-o", "sub/link", stdin="2\n")
        self.assertEqual(stat.S_IMODE((self.folder / "real").stat().st_mode), 0o604)
        self.assertTrue((self.folder / "sub/link").is_symlink())
        self.assertEqual(self.read("real"), b"2\n")

    def test_pipes_and_open_descriptors_are_written_directly(self):
        self.assertEqual(self.sort("-o", "/dev/stdout", stdin="2\n1\n"), "1 2")
        with open(self.folder / self.write("log", "before\n"), "ab") as log:
            self.run_program("sort", "-o", "/dev/stdout", stdin="1\n", stdout=log)
        self.assert_only("log", b"before\n1\n")
        os.mkfifo(self.folder / "pipe")
        with open(os.open(self.folder / "pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as pipe:
            self.sort("-o", "pipe", stdin="2\n1\n")
            self.assertEqual(pipe.read(), b"1\n2\n")

    def test_bad_paths(self):
        (self.folder / "loop").symlink_to("loop")
        for path, cause in [
            ("no/such.txt", "No such file"),
            ("", "No such file"),
            (".", "Is a directory"),
            ("loop", "symbolic links"),
            ("a.npz", "--output-format"),
        ]:
            self.refused(cause, "sort", "-o", path, stdin="1\n")


class ClosedStreamTest(ProgramTest):
    def test_notes_never_land_in_the_output(self):
        self.write("a.txt", "x\n3\n1\n")
        self.sort("a.txt", "-o", "open.npy")
        self.assertIn("note", self.notes)
        for closed in (2, 3), (0, 3):
            self.sort("a.txt", "-o", "closed.npy", preexec_fn=functools.partial(os.closerange, *closed))
            self.assertEqual(self.read("closed.npy"), self.read("open.npy"))

    def test_closed_input_is_not_an_empty_file(self):
        old = self.write("a.txt", "old")
        self.refused("standard input: cannot read", "sort", "-o", old, preexec_fn=lambda: os.close(0))
        self.assertEqual(self.read(old), b"old")

    def test_closed_output_is_reported(self):
        for command in ("gen", "--n", "3"), ("sort",), ("--version",):
            self.refused("standard output", *command, stdin="1\n", status=3, preexec_fn=lambda: os.close(1))


if __name__ == "__main__":
    unittest.main()
