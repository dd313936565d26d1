"""We read what NumPy writes, NumPy opens what we write, and both sort alike."""

import unittest

from program import ProgramTest, import_numpy

numpy = import_numpy()

WIDENED = {"b1": "u4", "u1": "u4", "u2": "u4", "i1": "i4", "i2": "i4", "f2": "f4"}
KEY_TYPES = {"u32": "u4", "i32": "i4", "f32": "f4", "u64": "u8", "i64": "i8", "f64": "f8"}
NARROW_TYPES = {"u8": "u1", "i8": "i1", "u16": "u2", "i16": "i2", "f16": "f2"}


def sample(code, count=600):
    draw = numpy.random.default_rng(1)
    if code == "b1":
        return draw.random(count) < 0.5
    values = numpy.frombuffer(draw.bytes(count * int(code[1])), code)
    return draw.choice(values[numpy.isfinite(values)], count)


class NumpyTest(ProgramTest):
    def through(self, array, *options, version=None):
        with open(self.folder / "in.npy", "wb") as stream:
            numpy.lib.format.write_array(stream, array, version=version)
        self.sort("in.npy", "-o", "out.npy", *options)
        return numpy.load(self.folder / "out.npy")

    def test_every_dtype_byte_order_and_version(self):
        for code in [*WIDENED, *KEY_TYPES.values()]:
            for order, version in ("<", 1), (">", 2), ("<", 3):
                with self.subTest(dtype=order + code, version=version):
                    keys = sample(code).astype(order + code)
                    result = self.through(keys, version=(version, 0))
                    self.assertEqual(result.dtype, WIDENED.get(code, code))
                    numpy.testing.assert_array_equal(result, numpy.sort(keys))

    def test_type_keeps_or_makes_keys_narrow(self):
        for kind, code in NARROW_TYPES.items():
            keys = sample(code)
            for stored in code, ">" + code, WIDENED[code], "f8":
                result = self.through(keys.astype(stored), "--type", kind)
                self.assertEqual(result.dtype, code)
                numpy.testing.assert_array_equal(result, numpy.sort(keys))
        numpy.save(self.folder / "a.npy", numpy.array([1, 200], "u1"))
        self.refused("index 1, 200, does not fit i8", "sort", "a.npy", "--type", "i8")

    def test_bfloat16_is_two_bytes_of_no_numpy_type(self):
        singles = sample("f4").view("u4") & 0xFFFF0000
        halves = (singles >> 16).astype("u2").view("V2")
        for keys in halves, singles.view("f4"):
            result = self.through(keys, "--type", "bf16")
            self.assertEqual(result.dtype, "V2")
            widened = (result.view("u2").astype("u4") << 16).view("f4")
            numpy.testing.assert_array_equal(widened, numpy.sort(singles.view("f4")))
        self.refused("give --type bf16", "sort", "out.npy")

    def test_in_place_sorts_narrow_keys_as_they_are(self):
        numpy.save(self.folder / "a.npy", numpy.array([3, -1, 2], "i1"))
        self.sort("a.npy", "--bits", "7:8", "-o", "a.npy")
        self.assertEqual(numpy.load(self.folder / "a.npy").tolist(), [-1, 3, 2])
        for code in "i1", "f2":
            numpy.save(self.folder / "a.npy", numpy.array([3, -1, 2], code))
            self.sort("a.npy", "--impl", "qsort", "-o", "a.npy")
            self.assertEqual(
                numpy.load(self.folder / "a.npy").tobytes(), numpy.array([-1, 2, 3], code).tobytes()
            )

    def test_every_float16(self):
        halves = numpy.arange(65536, dtype="u2").view("f2")
        with numpy.errstate(invalid="ignore"):
            numpy.testing.assert_array_equal(self.through(halves), numpy.sort(halves.astype("f4")))

    def test_bits_count_on_the_type_of_the_file(self):
        for code, bits, keys, expected in [
            ("f2", "8:16", [0.5, 3, -1], [-1, 0.5, 3]),
            ("i2", "8:16", [300, -1, 2], [-1, 2, 300]),
            ("i1", "7:8", [3, -1, 2], [-1, 3, 2]),
        ]:
            self.assertEqual(self.through(numpy.array(keys, code), "--bits", bits).tolist(), expected)
        self.refused("passes the end of these i8 keys", "sort", "in.npy", "--bits", "8:16")

    def test_columns_in_both_memory_orders(self):
        table = sample("i8").reshape(-1, 3)
        for array in table, numpy.asfortranarray(table):
            numpy.testing.assert_array_equal(self.through(array, "--column", "3"), numpy.sort(table[:, 2]))
        numpy.testing.assert_array_equal(self.through(table[:, :1]), numpy.sort(table[:, 0]))
        self.assertEqual(self.through(table[:0], "--column", "3").shape, (0,))

    def test_argsort_is_the_stable_one(self):
        for code in KEY_TYPES.values():
            keys = sample(code)
            result = self.through(keys, "--argsort")
            self.assertEqual(result.dtype, "i8")
            numpy.testing.assert_array_equal(result, numpy.argsort(keys, kind="stable"))

    def test_in_place_keeps_the_dtype_and_shape(self):
        arrays = [sample(code).astype(order + code) for code in [*WIDENED, "f8"] for order in "<>"]
        for keys in [*arrays, sample("i2").reshape(-1, 1)]:
            numpy.save(self.folder / "a.npy", keys)
            self.sort("a.npy", "-o", "a.npy")
            result = numpy.load(self.folder / "a.npy")
            self.assertEqual((result.dtype, result.shape), (keys.dtype, keys.shape))
            numpy.testing.assert_array_equal(result, numpy.sort(keys, axis=0))
        self.sort("a.npy", "--type", "i64", "-o", "a.npy")
        self.assertEqual(numpy.load(self.folder / "a.npy").dtype, "i8")

    def test_every_float16_survives_in_place(self):
        numpy.save(self.folder / "a.npy", numpy.arange(65536, dtype="u2").view("f2"))
        before = self.read("a.npy")
        self.sort("a.npy", "--bits", "0:0", "-o", "a.npy")
        self.assertEqual(self.read("a.npy"), before)
        self.sort("a.npy", "--impl=qsort", "--nans=bits", "-o", "a.npy")  # which takes them widened
        self.assertEqual(sorted(numpy.load(self.folder / "a.npy").view("u2")), list(range(65536)))

    def test_objects_and_archives_are_refused(self):
        numpy.save(self.folder / "a.npy", numpy.array([1, "two"], dtype=object))
        self.refused("object array", "sort", "a.npy")
        numpy.savez(self.folder / "a.npz", keys=sample("u4"))
        self.refused("unzip -p", "sort", "a.npz")

    def test_savetxt(self):
        table = numpy.array([[3, 0.1], [1, -2e-300]])
        for delimiter in " ", ",", "\t":
            numpy.savetxt(self.folder / "a.txt", table, delimiter=delimiter, header=f"a{delimiter}b")
            self.assertEqual(self.sort("a.txt", "--column", "1", "--type", "u32"), "1 3")
            self.assertEqual(self.sort("a.txt", "--column", "b"), "-2e-300 0.1")

    def test_gen_writes_the_same_keys_in_every_format(self):
        for kind, code in (KEY_TYPES | NARROW_TYPES).items():
            for name in "a.npy", "a.bin", "a.txt":
                self.run_program("gen", "--dist", "zipf", "--type", kind, "--n", "1e3", "-o", name)
            keys = numpy.load(self.folder / "a.npy", mmap_mode="r")
            self.assertEqual((keys.dtype, keys.shape), (code, (1000,)))
            numpy.testing.assert_array_equal(numpy.fromfile(self.folder / "a.bin", code), keys)
            numpy.testing.assert_array_equal(numpy.loadtxt(self.folder / "a.txt", code), keys)


if __name__ == "__main__":
    unittest.main()
