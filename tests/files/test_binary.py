"""Raw, SOSD and damaged or unusual .npy files, built byte by byte."""

import gzip
import os
import struct
import unittest

from program import ProgramTest

THREE_KEYS = struct.pack("<3I", 3, 1, 2)


def npy(descr="'<u4'", shape="(3,)", data=THREE_KEYS, version=1, header=None):
    text = (header or f"{{'descr': {descr}, 'fortran_order': False, 'shape': {shape}, }}\n").encode()
    length = struct.pack("<H" if version == 1 else "<I", len(text))
    return b"\x93NUMPY" + bytes([version, 0]) + length + text + data


class NpyTest(ProgramTest):
    def test_any_header_layout(self):
        header = '{"shape":(3L,),"fortran_order":True,"descr":"<u4"}'
        for version, padding in (1, 0), (1, 1), (2, 70001), (3, 3 << 20):
            self.assertEqual(self.sort(stdin=npy(header=header + " " * padding, version=version)), "1 2 3")

    def test_every_truncation_is_refused(self):
        whole = npy()
        for length in range(len(whole)):
            self.refused("a.npy: truncated", "sort", self.write("a.npy", whole[:length]))

    def test_refused(self):
        for content, cause in [
            (npy() + b"x", "needs 12 bytes of data, and the file has 13"),
            (npy(shape=f"({2**40},)"), "truncated"),
            (npy(shape=f"({2**62 + 3},)"), "larger than any file"),
            (npy(shape="(-3,)"), "header is damaged"),
            (npy(shape="(1, 3)"), "3 columns.*--column"),
            (npy(shape="(3, 1, 1)"), "3 dimensions"),
            (npy(shape="()"), "0 dimensions"),
            (npy(version=4), "version 4.0"),
            (npy(descr="'|O'"), "object array"),
            (npy(descr="[('a', '<u4')]"), "structured"),
            (npy(descr="'<M8[ns]'"), r"view\('int64'\)"),
            (npy(descr="'<c8'"), "complex"),
            (npy(descr="'<U1'"), "not an integer or float"),
            (npy(header="{'descr': '<u4', 'shape': (3,)}"), "header is damaged"),
            (b"3\n1\n2\n", "not a .npy file"),
            (b"PK\x03\x04 and so on", "npz"),
            (gzip.compress(npy()), "gunzip"),
        ]:
            with self.subTest(cause):
                self.refused(cause, "sort", self.write("a.npy", content))

    def test_another_type_only_if_every_value_fits(self):
        self.assertEqual(len(self.run_program("sort", "--type=f64", "--output-format=raw", stdin=npy())), 24)
        for descr, code, value, kind in [
            ("'<i8'", "q", -1, "u64"),
            ("'<i8'", "q", 2**53 + 1, "f64"),
            ("'<u8'", "Q", 2**64 - 1, "f32"),
            ("'<f8'", "d", 0.1, "f32"),
            ("'<f8'", "d", 2.5, "i32"),
        ]:
            content = npy(descr, "(2,)", struct.pack(f"<2{code}", 1, value))
            self.refused(f"index 1, {value}, does not fit {kind}", "sort", "--type", kind, stdin=content)

    def test_options_that_do_not_apply(self):
        self.refused("numbered from 1 to 1", "sort", "--column", "2", stdin=npy())
        self.refused("are for text", "sort", "--skip", "1", stdin=npy())


class RawTest(ProgramTest):
    def test_every_type_from_a_file_or_a_pipe(self):
        for kind, code in zip(["u32", "i32", "f32", "u64", "i64", "f64"], "IifQqd", strict=True):
            raw = struct.pack(f"3{code}", 30, 10, 20)
            self.assertEqual(self.sort(self.write("a.bin", raw), "--type", kind), "10 20 30")
            self.assertEqual(self.sort("-", "--type", kind, stdin=raw), "10 20 30")
            self.assertEqual(self.sort(self.write(f"a.{kind}", raw)), "10 20 30")

    def test_a_pipe_longer_than_the_buffer(self):
        raw = bytes(4 << 20) + struct.pack("I", 7)
        self.assertEqual(self.run_program("sort", "--type=u32", "--output-format=raw", stdin=raw), raw)

    def test_refused(self):
        self.refused("give --type", "sort", stdin=bytes(8))
        self.refused("12 bytes are not a whole number", "sort", "--type", "u64", stdin=bytes(12))
        self.refused("looks like text", "sort", self.write("a.bin", "1\n2\n"), "--type", "u32")
        self.refused("no columns", "sort", self.write("a.bin", bytes(8)), "--type=u32", "--column=1")
        self.refused("missing: No such file", "sort", "missing")
        self.refused("promises f32 keys, and these are u32", "sort", "-o", "a.f32", stdin="1\n")
        self.refused("Is a directory", "sort", ".")

    def test_a_file_past_the_limit_is_refused_unread(self):
        os.truncate(
            self.folder / self.write("a.bin", b""), os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGESIZE")
        )
        self.refused("too large: the limit is", "sort", "a.bin", "--type", "u32", status=3)


class SosdTest(ProgramTest):
    KEYS = struct.pack("Q3I", 3, 30, 10, 20)

    def test_the_name_gives_the_type(self):
        self.assertEqual(self.sort(self.write("books_200M_uint32", self.KEYS)), "10 20 30")
        self.assertEqual(self.sort(self.write("books_uint32.bin", self.KEYS)), "10 20 30")
        self.assertEqual(self.sort(self.write("fb_uint64", struct.pack("3Q", 2, 2**40, 1))), f"1 {2**40}")
        self.assertEqual(self.sort(self.write("ids_uint64.txt", "2\n1\n")), "1 2")

    def test_without_a_name(self):
        self.assertEqual(self.sort("--format", "sosd", "--type", "u32", stdin=self.KEYS), "10 20 30")
        self.refused("give --type", "sort", "--format", "sosd", stdin=self.KEYS)

    def test_raw_keys_that_start_with_their_count(self):
        for name in "-", self.write("a.bin", self.KEYS), self.write("a_uint32.bin", self.KEYS):
            self.refused("--format raw or --format sosd", "sort", name, "--type=u32", stdin=self.KEYS)
        self.assertEqual(self.sort("a.bin", "--type=u32", "--format=raw"), "0 3 10 20 30")
        self.assertEqual(self.sort(self.write("a.u32", self.KEYS)), "0 3 10 20 30")
        self.sort("--argsort", "-o", "a.bin", stdin="9\n8\n7\n")
        self.assertEqual(self.sort("a.bin", "--type=i64"), "0 1 2")

    def test_the_count_must_agree_with_the_size(self):
        for content in self.KEYS[:-4], self.KEYS[:-1], self.KEYS + b"x", self.KEYS + bytes(4):
            self.refused("count says 3 u32 keys", "sort", self.write("a_uint32", content))
        self.refused("count says", "sort", self.write("a_uint64", struct.pack("2Q", 2**61 + 1, 5)))
        self.refused("truncated", "sort", self.write("a_uint32", b"abc"))

    def test_written(self):
        self.sort("-o", "a_uint32", stdin="30\n10\n")
        self.assertEqual(self.read("a_uint32"), struct.pack("Q2I", 2, 10, 30))
        self.refused("promises u64 keys", "sort", "a_uint32", "-o", "b_uint64")


if __name__ == "__main__":
    unittest.main()
