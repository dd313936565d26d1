"""Seeded inputs, a model of the sorts in NumPy, and the tests that hold for every array library."""

import importlib
import sys
import unittest


def skip(reason):
    print(f"skipped: {reason}", file=sys.stderr)
    sys.exit(77)


def require(name):
    try:
        return importlib.import_module(name)
    except ModuleNotFoundError as error:
        skip(f"{error.name} is not installed")


def require_gpu():
    try:
        radixlab.require_gpu()
    except RuntimeError as error:
        skip(error)


def device_argument():
    """The first argument, "cpu" or "gpu". unittest gets the rest."""
    device = sys.argv.pop(1)
    if device == "gpu":
        require_gpu()
    return device


np = require("numpy")
radixlab = importlib.import_module("radixlab")

INTEGERS = [f"{kind}{bits}" for kind in ("uint", "int") for bits in (8, 16, 32, 64)]
FLOATS = ["float16", "float32", "float64"]
SHAPES = [(0,), (1,), (2,), (33,), (1000,), (70001,), (0, 5), (5, 0), (1, 300), (300, 1), (37, 8), (5, 257)]
SHAPES += [(3, 1500), (2, 7000), (2, 20000), (4, 5, 6), (2, 1, 40, 3)]


def pick(draw, choices):
    return choices[draw.integers(len(choices))]


def make_keys(draw, dtype, shape):
    """Any bits, or few values. Floats also get zeros, infinities and NaNs of both signs."""
    dtype, count = np.dtype(dtype), int(np.prod(shape))
    if dtype.kind == "b":
        return draw.random(shape) < 0.5
    keys = np.frombuffer(draw.bytes(count * dtype.itemsize + 8), dtype, count).copy()
    if count and draw.random() < 0.5:
        keys = draw.choice(keys[:7], count)
    if dtype.kind == "f":
        special = draw.random(count) < 0.2
        choices = np.array([0.0, -0.0, np.inf, -np.inf, np.nan, -np.nan], dtype)
        keys[special] = draw.choice(choices, int(special.sum()))
    return keys.reshape(shape)


def make_offsets(draw, count):
    cuts = draw.integers(0, count + 1, pick(draw, [1, 2, 5, 200]))
    return np.sort(np.concatenate([cuts, [0, count]]) if draw.random() < 0.5 else cuts)


def bits_of(array):
    return np.array(array, order="C").view(f"u{array.dtype.itemsize}")


def ranks(keys, nans, bits):
    """Unsigned numbers in the keys' order, equal where keys tie."""
    codes = bits_of(keys)
    sign, top = codes.dtype.type(1 << 8 * keys.itemsize - 1), np.iinfo(codes.dtype).max
    if keys.dtype.kind == "i":
        codes ^= sign
    if keys.dtype.kind == "f":
        codes[codes == sign] = 0
        codes = np.where(codes & sign, ~codes, codes | sign)
        if nans == "last":
            codes[np.isnan(keys)] = top
    begin, end = bits or (0, 8 * keys.itemsize)
    return codes & codes.dtype.type((1 << end) - (1 << begin))


def model_order(keys, axis=-1, descending=False, nans="last", bits=None):
    codes = ranks(keys, nans, bits)
    return np.argsort(~codes if descending else codes, axis, kind="stable")


class ArrayTest(unittest.TestCase):
    """A subclass says how arrays go to its library and back."""

    dtypes = ["bool", *INTEGERS, *FLOATS]
    value_dtypes = ["uint8", "int16", "int32", "float32", "int64", "float64", "complex64", "complex128"]
    trials = 300
    mutable = True
    on_cpu = True

    def send(self, array):
        raise NotImplementedError

    def fetch(self, array):
        raise NotImplementedError

    def repeated(self, array, count):
        """One writable element, `count` times."""
        raise NotImplementedError

    def strided(self, draw, array):
        """The same contents in the library, at times transposed or with gaps in memory."""
        layout = draw.integers(3)
        if layout == 0 or array.ndim == 0:
            return self.send(array)
        if layout == 1:
            return self.send(array.swapaxes(0, -1).copy()).swapaxes(0, -1)
        return self.send(np.repeat(array, 2, -1))[..., 1::2]

    def assert_same(self, result, expected):
        result = self.fetch(result)
        self.assertEqual((result.dtype, result.shape), (expected.dtype, expected.shape))
        self.assertTrue(result.tobytes() == expected.tobytes(), f"\n{result}\n{expected}")

    def assert_same_keys(self, result, expected, nans="last"):
        """Alone, keys that tie may come in any order, but every bit survives."""
        result = self.fetch(result)
        self.assertEqual((result.dtype, result.shape), (expected.dtype, expected.shape))
        np.testing.assert_array_equal(ranks(result, nans, None), ranks(expected, nans, None))
        np.testing.assert_array_equal(np.sort(bits_of(result), None), np.sort(bits_of(expected), None))

    def assert_refused(self, cases):
        for kind, message, call in cases:
            with self.subTest(message), self.assertRaisesRegex(kind, message):
                call()


class Sorting(ArrayTest):
    def cases(self, seed, trials):
        for trial in range(trials):
            draw = np.random.default_rng([seed, trial])
            keys = make_keys(draw, self.dtypes[trial % len(self.dtypes)], pick(draw, SHAPES))
            options = {"descending": bool(draw.integers(2)), "nans": pick(draw, ["last", "last", "bits"])}
            if draw.random() < 0.25:
                bits = sorted(int(bit) for bit in draw.integers(0, 8 * keys.itemsize + 1, 2))
                options |= {"bits": tuple(bits), "nans": "bits"}
            yield draw, keys, options

    def test_any_axis_strides_and_options(self):
        for draw, keys, options in self.cases(1, self.trials):
            axis = pick(draw, [None, *range(-keys.ndim, keys.ndim)])
            values = make_keys(draw, pick(draw, self.value_dtypes), keys.shape)
            with self.subTest(dtype=keys.dtype, shape=keys.shape, axis=axis, values=values.dtype, **options):
                order = model_order(keys, axis, **options)
                expected = [np.take_along_axis(a, order, axis) for a in (keys, values)]
                sent = self.strided(draw, keys)
                result = radixlab.sort(sent, axis, **options)
                self.assertIs(type(result), type(sent))
                self.assert_same_keys(result, expected[0], options["nans"])
                self.assert_same(radixlab.argsort(sent, axis, **options), order)
                pairs = radixlab.sort_pairs(sent, self.strided(draw, values), axis, **options)
                self.assert_same(pairs[0], expected[0])
                self.assert_same(pairs[1], expected[1])
                self.assert_same(sent, keys)

    def test_offsets(self):
        for draw, keys, options in self.cases(2, self.trials // 3):
            keys = keys.ravel()
            offsets = make_offsets(draw, keys.size).astype(pick(draw, ["int32", "int64"]))
            values = make_keys(draw, pick(draw, self.value_dtypes), keys.shape)
            with self.subTest(dtype=keys.dtype, count=keys.size, offsets=offsets[:6], **options):
                indices, order = np.full(keys.size, -1, "int32"), np.arange(keys.size)
                for begin, end in zip(offsets[:-1], offsets[1:], strict=True):
                    indices[begin:end] = model_order(keys[begin:end], **options)
                    order[begin:end] = begin + indices[begin:end]
                sent = self.send(keys)
                given = offsets.tolist() if draw.random() < 0.3 else self.strided(draw, offsets)
                options["offsets"] = given
                self.assert_same_keys(radixlab.sort(sent, **options), keys[order], options["nans"])
                self.assert_same(radixlab.argsort(sent, dtype="int32", **options), indices)
                pairs = radixlab.sort_pairs(sent, self.send(values), **options)
                self.assert_same(pairs[0], keys[order])
                self.assert_same(pairs[1], values[order])

    def test_out_with_any_strides_or_in_place(self):
        if not self.mutable:
            with self.assertRaisesRegex(TypeError, "immutable"):
                radixlab.sort(self.send(np.arange(3)), out=self.send(np.arange(3)))
            return
        for draw, keys, options in self.cases(3, self.trials // 3):
            axis = int(draw.integers(keys.ndim))
            values = make_keys(draw, pick(draw, self.value_dtypes), keys.shape)
            with self.subTest(dtype=keys.dtype, shape=keys.shape, axis=axis, **options):
                order = model_order(keys, axis, **options)
                expected = [np.take_along_axis(a, order, axis) for a in (keys, values)]
                out = self.strided(draw, np.zeros(keys.shape, "int32"))
                self.assertIs(radixlab.argsort(self.send(keys), axis, out=out, **options), out)
                self.assert_same(out, order.astype("int32"))
                for in_place in False, True:
                    sent = [self.strided(draw, a) for a in (keys, values)]
                    outs = (
                        sent if in_place else [self.strided(draw, np.zeros_like(a)) for a in (keys, values)]
                    )
                    pairs = radixlab.sort_pairs(*sent, axis, out=tuple(outs), **options)
                    for result, out, wanted in zip(pairs, outs, expected, strict=True):
                        self.assertIs(result, out)
                        self.assert_same(out, wanted)
                sent = self.strided(draw, keys)
                radixlab.sort(sent, axis, out=sent, **options)
                self.assert_same_keys(sent, expected[0], options["nans"])

    def test_arguments_that_share_memory(self):
        keys = np.array([5, 3, 9, 1, 7, 0], "int32")
        sent = self.send(keys)
        for result in radixlab.sort_pairs(sent, sent):
            self.assert_same(result, np.sort(keys))
        if self.mutable:
            radixlab.sort(sent[:4], out=sent[2:])
            self.assert_same(sent, np.array([5, 3, 1, 3, 5, 9], "int32"))
            a, b = self.send(keys), self.send(-keys)
            radixlab.sort_pairs(a, b, out=(b, a))
            self.assert_same(b, np.sort(keys))
            self.assert_same(a, -np.sort(keys))

    def test_a_refused_out_is_untouched(self):
        if not self.mutable:
            self.skipTest("there is no out")
        numbers = np.array([5, 3, 9, 1, 7, 0, 8, 2], "int32")
        keys, both = self.send(numbers[:4]), self.send(numbers)
        for first, second in (keys, keys), (both[:4], both[3:7]), (both[::2], both[3:7]):
            with self.assertRaisesRegex(ValueError, "share memory"):
                radixlab.sort_pairs(keys, keys + 1, out=(first, second))
        with self.assertRaisesRegex(ValueError, "share memory"):
            radixlab.sort_pairs(keys, keys + 1, out=(keys, self.repeated(both[:1], 4)))
        with self.assertRaisesRegex(TypeError, "out has the dtype"):
            radixlab.sort_pairs(keys, self.send(np.ones(4, "float32")), out=(keys, both[:4]))
        for offsets in [[0, 3, 1], [0, 5]]:
            for given in [offsets, self.send(np.array(offsets))] if self.on_cpu else [offsets]:
                for function in radixlab.sort, radixlab.argsort:
                    with self.assertRaisesRegex(ValueError, r"offsets\[\d\] is"):
                        function(keys, offsets=given, out=both[4:])
        self.assert_same(keys, numbers[:4])
        self.assert_same(both, numbers)

    def test_outs_may_be_columns_of_one_table(self):
        if not self.mutable:
            self.skipTest("there is no out")
        table = self.send(np.array([[2, 20], [0, 30], [1, 10]], "int32"))
        radixlab.sort_pairs(table[:, 0], table[:, 1], out=(table[:, 0], table[:, 1]))
        self.assert_same(table, np.array([[0, 30], [1, 10], [2, 20]], "int32"))

    def test_a_stable_sort_keeps_zeros_and_nans_in_order(self):
        for shape in (40,), (70001,), (5, 257):
            keys = make_keys(np.random.default_rng(shape), "float32", shape)
            expected = np.take_along_axis(keys, model_order(keys), -1)
            self.assert_same(radixlab.sort(self.send(keys), -1, "stable"), expected)
            self.assert_same(radixlab.sort(self.send(keys), stable=True, threads=2), expected)

    def test_lexsort_is_numpys(self):
        for trial in range(self.trials // 6):
            draw = np.random.default_rng([9, trial])
            shape = pick(draw, SHAPES)
            keys = [make_keys(draw, pick(draw, self.dtypes), shape) for _ in range(1 + trial % 3)]
            axis = int(draw.integers(-len(shape), len(shape)))
            with self.subTest(dtypes=[key.dtype for key in keys], shape=shape, axis=axis):
                expected = np.lexsort([ranks(key, "last", None) for key in keys], axis)
                self.assert_same(radixlab.lexsort([self.strided(draw, key) for key in keys], axis), expected)
        table = np.array([[2, 1, 2, 1], [1, 1, 0, 1]], "int32")
        self.assert_same(radixlab.lexsort(self.send(table)), np.array([2, 1, 3, 0]))

    def test_errors_name_the_cause(self):
        keys, table = self.send(np.ones(6, "float32")), self.send(np.ones((2, 3), "int32"))
        cases = [
            (TypeError, "complex64", lambda: radixlab.sort(self.send(np.ones(3, "complex64")))),
            (ValueError, "axis 2 is out of range", lambda: radixlab.sort(table, 2)),
            (ValueError, "0 dimensions", lambda: radixlab.sort(self.send(np.array(1, "int32")))),
            (ValueError, "nans must be", lambda: radixlab.sort(keys, nans="first")),
            (ValueError, "bits 0:33", lambda: radixlab.sort(table, bits=(0, 33))),
            (TypeError, "a pair", lambda: radixlab.sort(table, bits=8)),
            (ValueError, 'pass nans="bits"', lambda: radixlab.sort(keys, bits=(16, 32))),
            (ValueError, "one dimension", lambda: radixlab.sort(table, offsets=[0, 2])),
            (ValueError, "one or more", lambda: radixlab.sort(keys, offsets=[])),
            (ValueError, "is -1, and there are 6", lambda: radixlab.sort(keys, offsets=[-1, 2])),
            (ValueError, "is 1, less than the 2", lambda: radixlab.sort(keys, offsets=(0, 2, 1))),
            (TypeError, "offsets must be integers", lambda: radixlab.sort(keys, offsets=keys)),
            (TypeError, "int32 or int64", lambda: radixlab.argsort(keys, dtype="int16")),
            (ValueError, r"values has the shape \(2, 3\)", lambda: radixlab.sort_pairs(keys, table)),
            (TypeError, "values must be a", lambda: radixlab.sort_pairs(keys, [1] * 6)),
            (ValueError, "kind must be", lambda: radixlab.sort(keys, kind="fast")),
            (ValueError, "threads must be", lambda: radixlab.sort(keys, threads=0)),
            (ValueError, "one or more arrays", lambda: radixlab.lexsort([])),
            (ValueError, "one or more arrays", lambda: radixlab.lexsort(keys)),
            (ValueError, r"keys\[1\] has the shape", lambda: radixlab.lexsort([keys, table])),
        ]
        self.assert_refused(cases)
        if self.mutable:
            with self.assertRaisesRegex(ValueError, "out has the shape"):
                radixlab.sort(keys, out=keys[1:])
            with self.assertRaisesRegex(TypeError, "out has the dtype"):
                radixlab.sort(table, out=keys.reshape(2, 3))
