"""sort --each-row, --offsets and --top, held against NumPy."""

import unittest

from program import ProgramTest, import_numpy

numpy = import_numpy()


def awkward_floats(shape):
    """Many ties, both zeros, infinities, and NaNs of both signs."""
    values = numpy.array([-numpy.inf, -2, -0.0, 0, 1, 1.5, numpy.inf, numpy.nan, -numpy.nan], "f4")
    return numpy.random.default_rng(1).choice(values, shape)


def stable_order(keys, descending):
    if not descending:
        return numpy.argsort(keys, kind="stable")
    return keys.shape[-1] - 1 - numpy.argsort(keys[..., ::-1], kind="stable")[..., ::-1]


class SegmentsTest(ProgramTest):
    def save(self, name, array):
        numpy.save(self.folder / name, array)
        return name

    def through(self, keys, *options):
        self.sort(self.save("in.npy", keys), "-o", "out.npy", *options)
        return numpy.load(self.folder / "out.npy")

    def assert_same(self, result, expected):
        self.assertEqual((result.dtype, result.shape), (expected.dtype, expected.shape))
        # Keys sorted alone may have their zeros, and their NaNs, in any order. All other bits must match.
        fixed = abs(expected) > 0
        self.assertEqual(result[fixed].tobytes(), expected[fixed].tobytes())
        self.assertEqual(numpy.signbit(result).sum(), numpy.signbit(expected).sum())
        numpy.testing.assert_array_equal(result, expected)

    def test_each_row(self):
        for shape in (7, 50), (1, 9), (9, 1), (0, 3), (3, 0):
            keys = awkward_floats(shape)
            for stored, descending in (keys, False), (numpy.asfortranarray(keys), True):
                with self.subTest(shape=shape, descending=descending):
                    options = ["--each-row", "--nans=last"] + ["--descending"] * descending
                    order = stable_order(keys, descending)
                    self.assert_same(self.through(stored, *options, "--argsort"), order)
                    self.assert_same(self.through(stored, *options), numpy.take_along_axis(keys, order, 1))

    def test_rows_in_place_and_as_text(self):
        name = self.save("a.npy", numpy.array([[3, 1, 18], [-1, 5, 4]], "i2"))
        self.assertEqual(self.run_program("sort", name, "--each-row", "--bits=0:4"), b"1 18 3\n4 5 -1\n")
        self.sort(name, "--each-row", "-o", "a.csv")
        self.assertEqual(self.read("a.csv"), b"1,3,18\n-1,4,5\n")
        for rows in [[1, 0], [5, 6]], [[0.5, 1.125], [2.5, 7]]:
            self.sort(self.save("b.npy", numpy.array(rows)), "--each-row", "-o", "b.csv")
            column = self.sort("b.csv", "--column=2").split()
            self.assertEqual([float(key) for key in column], [max(row) for row in rows])
        self.sort(name, "--each-row", "-o", name)
        self.assert_same(numpy.load(self.folder / name), numpy.array([[1, 3, 18], [-1, 4, 5]], "i2"))

    def test_offsets_of_any_type(self):
        keys, offsets = awkward_floats(300), numpy.array([0, 3, 3, 7, 8, 250, 300])
        numpy.savetxt(self.folder / "offsets.txt", offsets, header="offset")
        offsets.astype("u4").tofile(self.folder / "offsets.u32")
        names = [self.save(f"{code}.npy", offsets.astype(code)) for code in ("i2", "i4", "i8", "f4")]
        for i, name in enumerate([*names, "offsets.txt", "offsets.u32"]):
            options = ["--offsets", name, "--nans=last"] + ["--descending"] * (i % 2)
            order = numpy.concatenate(
                [stable_order(part, i % 2) for part in numpy.split(keys, offsets[1:-1])]
            )
            starts = numpy.repeat(offsets[:-1], numpy.diff(offsets))
            self.assert_same(self.through(keys, *options, "--argsort"), order)
            self.assert_same(self.through(keys, *options), keys[starts + order])
            self.assertEqual(self.notes, "")

    def test_top_is_the_start_of_the_stable_sort(self):
        for shape in (300,), (7, 50), (0,), (0, 3), (3, 0):
            keys = awkward_floats(shape)
            for k, descending in (0, False), (1, True), (20, False), (20, True), (2**40, False):
                with self.subTest(shape=shape, k=k, descending=descending):
                    options = (
                        [f"--top={k}"] + ["--each-row"] * (keys.ndim - 1) + ["--descending"] * descending
                    )
                    order = stable_order(keys, descending)[..., :k]
                    self.assert_same(self.through(keys, *options, "--argsort"), order)
                    top, expected = self.through(keys, *options), numpy.take_along_axis(keys, order, -1)
                    self.assertEqual((top.shape, top.tobytes()), (expected.shape, expected.tobytes()))

    def test_top_of_a_column_and_by_bits(self):
        table = numpy.array([[1, 0x12], [2, 0x21], [3, 0x01]], "i2")
        self.assertEqual(self.through(table, "--column=2", "--top=2").tolist(), [0x01, 0x12])
        self.assertEqual(self.through(table, "--column=2", "--top=2", "--bits=0:4").tolist(), [0x21, 0x01])
        self.assertEqual(self.sort("--top=1", "--impl=serial", "--descending", stdin="2\n7\n"), "7")
        self.refused("qsort does not select", "sort", "--top=1", "--impl=qsort", stdin="2\n7\n")

    def test_top_of_short_segments_has_no_made_up_keys(self):
        keys = numpy.array([9, 7, 8, 5, 4, 6])
        options = [self.save("in.npy", keys), "--offsets", self.write("o.txt", "0\n3\n3\n4\n6\n")]
        self.assertEqual(self.run_program("sort", *options, "--top=2"), b"7 8\n\n5\n4 6\n")
        self.sort(*options, "--top=99", "-o", "a.csv")
        self.assertEqual(self.read("a.csv"), b"7,8,9\n,,\n5,,\n4,6,\n")
        indexes = self.through(keys, *options[1:], "--top=2", "--argsort", "--descending")
        self.assertEqual(indexes.tolist(), [[0, 2], [-1, -1], [0, -1], [1, 0]])
        for name in "a.npy", "a.bin":
            self.refused("segment 1 has only 0 of 2 keys.*--argsort", "sort", *options, "--top=2", "-o", name)
            self.assertFalse((self.folder / name).exists())
        self.write("o.txt", "0\n4\n6\n")
        self.assertEqual(self.through(keys, *options[1:], "--top=2").tolist(), [[5, 7], [4, 6]])

    def test_narrow_raw_offsets_are_refused(self):
        offsets = self.write("offsets.u8", bytes([0, 2]))
        self.refused("4 or 8 bytes each", "sort", "--offsets", offsets, stdin="2\n1\n")

    def test_refused(self):
        keys = self.write("keys.txt", "3\n2\n1\n")
        for offsets, cause in [
            ("0\n2\n1\n", "fall from 2 to 1 at index 2"),
            ("0\n4\n", "4, at index 1, passes the 3 keys"),
            ("-1\n3\n", "index 0 is not a whole number"),
            ("0\n1.5\n", "index 1 is not a whole number"),
            ("0\nnan\n", "index 1 is not a whole number"),
            ("0\n1e30\n", "index 1 is not a whole number"),
            ("0\n2\n", "from 0 to 2, and must span the keys: start with 0 and end with 3"),
            ("1\n3\n", "from 1 to 3, and must span"),
            ("0\n", "from 0 to 0, and must span"),
            ("", "no offsets"),
            ("0,1,3\n", "one number a line"),
        ]:
            self.refused(cause, "sort", keys, "--offsets=-", stdin=offsets)
        self.refused("both the keys and the offsets", "sort", "--offsets=-")
        self.refused("two-dimensional .npy", "sort", keys, "--each-row")
        self.refused("one dimension", "sort", self.save("a.npy", numpy.ones(3)), "--each-row")
        matrix = self.save("a.npy", numpy.ones((2, 2)))
        self.refused("--column.*--each-row", "sort", matrix)
        self.refused("cannot be combined", "sort", matrix, "--each-row", "--column=1")
        self.refused("qsort .*segments", "sort", matrix, "--each-row", "--impl=qsort")


if __name__ == "__main__":
    unittest.main()
