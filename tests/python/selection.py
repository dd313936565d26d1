"""The tests of topk, quantile and median that hold for every array library."""

import warnings

from support import SHAPES, ArrayTest, make_keys, make_offsets, model_order, np, pick, radixlab

METHODS = ["linear", "lower", "higher", "nearest", "midpoint", "inverted_cdf", "averaged_inverted_cdf"]
METHODS += ["interpolated_inverted_cdf", "hazen", "weibull", "median_unbiased", "normal_unbiased"]
# Older releases round to another key at a tie, and give quantiles other dtypes.
NUMPY_IS_CURRENT = np.lib.NumpyVersion(np.__version__) >= "2.5.0"
METHODS += ["closest_observation"] * NUMPY_IS_CURRENT


def model_topk(segments, k, largest, dtype):
    keys, indices = np.zeros((len(segments), k), dtype), np.full((len(segments), k), -1)
    for i, segment in enumerate(segments):
        order = model_order(segment, descending=largest)[:k]
        keys[i, : order.size], indices[i, : order.size] = segment[order], order
    return keys, indices


def make_numbers(draw, dtype, shape):
    """Keys whose differences do not overflow, as they would in NumPy. At times one is a NaN."""
    if np.dtype(dtype).kind != "f":
        return make_keys(draw, dtype, shape) // 2
    numbers = draw.normal(size=shape).astype(dtype)
    if draw.random() < 0.3:
        numbers.flat[draw.integers(numbers.size)] = pick(draw, [np.nan, -np.nan])
    return numbers


def uncapturable(table, q):
    """Calls that would copy between the host and the GPU, each after a part of its message."""
    return [
        ("offsets as a list; pass", lambda: radixlab.sort(table, None, offsets=[0, 2])),
        ("lengths as a list; pass", lambda: radixlab.topk(table, 1, 0, lengths=[1] * table.shape[1])),
        ("pass a number or a list", lambda: radixlab.quantile(table, q)),
        ("at most 3 quantiles", lambda: radixlab.quantile(table, [0.5] * 4)),
    ]


class Selection(ArrayTest):
    def assert_results(self, results, expected):
        for result, wanted in zip(results, expected, strict=True):
            self.assert_same(result, wanted)

    def assert_numpys(self, result, function, keys, *arguments, **options):
        result = np.asarray(self.fetch(result))
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of the NaNs
            expected = function(keys if NUMPY_IS_CURRENT else keys.astype("float64"), *arguments, **options)
        self.assertEqual(result.shape, expected.shape)
        if NUMPY_IS_CURRENT:
            np.testing.assert_array_equal(result, expected, strict=True)
        else:
            tolerance = {"float16": 1e-2, "float32": 1e-6}.get(keys.dtype.name, 1e-9)
            np.testing.assert_allclose(result, expected, tolerance, tolerance)

    def test_topk_is_the_start_of_the_stable_sort(self):
        for trial in range(self.trials):
            draw = np.random.default_rng([11, trial])
            keys = make_keys(draw, self.dtypes[trial % len(self.dtypes)], pick(draw, SHAPES))
            axis, largest = pick(draw, [None, *range(-keys.ndim, keys.ndim)]), bool(draw.integers(2))
            length = keys.size if axis is None else keys.shape[axis]
            k = min(length, pick(draw, [0, 1, 5, 50, length // 2, length]))
            dtype = pick(draw, [None, "int32", "int64"])
            with self.subTest(dtype=keys.dtype, shape=keys.shape, axis=axis, k=k, largest=largest):
                order = model_order(keys, axis, largest).take(np.arange(k), axis)
                expected = np.take_along_axis(keys, order, axis), order.astype(dtype or "int64")
                sent = self.strided(draw, keys)
                self.assert_results(radixlab.topk(sent, k, axis, largest=largest, dtype=dtype), expected)

    def test_short_segments_are_padded(self):
        for trial in range(max(self.trials // 5, 8)):
            draw = np.random.default_rng([12, trial])
            keys = make_keys(draw, self.dtypes[trial % len(self.dtypes)], pick(draw, SHAPES))
            axis, largest, k = (
                int(draw.integers(keys.ndim)),
                bool(draw.integers(2)),
                pick(draw, [0, 1, 7, 400]),
            )
            rows = np.moveaxis(keys, axis, -1)
            lengths = np.asarray(draw.integers(0, rows.shape[-1] + 1, rows.shape[:-1]))
            lengths = lengths.astype(pick(draw, ["int32", "int64", "uint32"]))
            offsets = make_offsets(draw, keys.size).astype(lengths.dtype)
            as_list = draw.random() < 0.3
            with self.subTest(dtype=keys.dtype, shape=keys.shape, axis=axis, k=k, largest=largest):
                segments = [rows[at][: lengths[at]] for at in np.ndindex(lengths.shape)]
                expected = model_topk(segments, k, largest, keys.dtype)
                expected = [np.moveaxis(a.reshape(*lengths.shape, k), -1, axis) for a in expected]
                given = lengths.tolist() if as_list and lengths.ndim == 1 else self.strided(draw, lengths)
                sent = self.send(keys)
                self.assert_results(radixlab.topk(sent, k, axis, largest=largest, lengths=given), expected)

                expected = model_topk(np.split(keys.ravel(), offsets)[1:-1], k, largest, keys.dtype)
                given = offsets.tolist() if as_list else self.send(offsets)
                self.assert_results(radixlab.topk(sent, k, None, largest=largest, offsets=given), expected)

    def test_ties_at_the_cut_go_by_position(self):
        keys = np.repeat(np.array([[0.0], [np.nan], [-np.inf]], "float32"), 20_000, 1)
        keys[:2, ::3] *= -1
        for largest in True, False:
            expected = keys[:, :100].copy(), np.tile(np.arange(100), (3, 1))
            self.assert_results(radixlab.topk(self.send(keys), 100, largest=largest), expected)

    def test_more_rows_than_a_grid_has_in_its_second_dimension(self):
        keys = make_keys(np.random.default_rng(13), "int32", (70_000, 5))
        self.assert_same(radixlab.topk(self.send(keys), 2)[1], model_order(keys, descending=True)[:, :2])

    def test_lengths_outside_the_row_never_reach_another(self):
        keys, lengths = self.send(np.arange(6, dtype="int32").reshape(2, 3)), self.send(np.array([4, -1]))
        if self.on_cpu:
            with self.assertRaisesRegex(ValueError, "is -1, and a row has 3"):
                radixlab.topk(keys, 1, lengths=lengths)
        else:
            self.assert_same(radixlab.topk(keys, 1, lengths=lengths)[1], np.array([[2], [-1]]))

    def test_quantiles_and_medians_are_numpys(self):
        shapes = [shape for shape in SHAPES if 0 < np.prod(shape) < 50_000]
        for trial in range(self.trials):
            draw = np.random.default_rng([14, trial])
            keys = make_numbers(draw, pick(draw, [d for d in self.dtypes if d != "bool"]), pick(draw, shapes))
            axis = pick(draw, [None, *range(-keys.ndim, keys.ndim), tuple(range(keys.ndim))[::-2]])
            method = METHODS[trial % len(METHODS)]
            q = pick(draw, [0.0, 1.0, 0.5, draw.random(), [0.25, 0.5], draw.random((2, 3)), np.arange(9) / 8])
            with self.subTest(dtype=keys.dtype, shape=keys.shape, axis=axis, q=q, method=method):
                sent = self.strided(draw, keys)
                given = self.send(q) if isinstance(q, np.ndarray) and trial % 2 else q
                result = radixlab.quantile(sent, given, axis, method=method)
                self.assert_numpys(result, np.quantile, keys, q, axis, method=method)
                self.assert_numpys(radixlab.median(sent, axis), np.median, keys, axis)

    def test_every_method_at_every_boundary(self):
        q = np.arange(41) / 40
        for keys in np.array([7.0, 1, 20, 4, 11]), np.array([7.0, 1, 20, 4]):
            sent = self.send(keys)
            for method in METHODS:
                with self.subTest(count=keys.size, method=method):
                    for given in q, 0.375:
                        result = radixlab.quantile(sent, given, method=method)
                        self.assert_numpys(result, np.quantile, keys, given, method=method)
            for end in 0, 1:
                self.assert_numpys(radixlab.quantile(sent, end), np.quantile, keys, end)

    def test_quantiles_of_more_keys_than_a_float32_counts(self):
        count = (1 << 24) + 3
        keys = self.send(np.arange(count, dtype="int32"))
        self.assert_same(radixlab.quantile(keys, [1.0, 0.75]), np.array([count - 1, (count - 1) * 0.75]))

    def test_errors_name_the_cause(self):
        keys, table = self.send(np.ones(6, "float32")), self.send(np.ones((2, 3), "int32"))
        cases = [
            (ValueError, "k must be 0 or more", lambda: radixlab.topk(keys, -1)),
            (ValueError, "k is 7, and the axis has 6", lambda: radixlab.topk(keys, 7)),
            (TypeError, "integer", lambda: radixlab.topk(keys, 1.5)),
            (ValueError, "not both", lambda: radixlab.topk(keys, 1, lengths=[1], offsets=[0, 1])),
            (ValueError, "is 4, and a row has 3", lambda: radixlab.topk(table, 1, lengths=[1, 4])),
            (
                ValueError,
                r"shape \(3,\), and the rows \(2,\)",
                lambda: radixlab.topk(table, 1, lengths=[1] * 3),
            ),
            (ValueError, "a list only for keys of two", lambda: radixlab.topk(keys, 1, lengths=[1])),
            (TypeError, "lengths must be integers", lambda: radixlab.topk(table, 1, lengths=keys[:2])),
            (ValueError, "from 0 to 1, not 50", lambda: radixlab.quantile(keys, [0.5, 50])),
            (ValueError, "from 0 to 1, not nan", lambda: radixlab.quantile(keys, float("nan"))),
            (TypeError, "q must be a number", lambda: radixlab.quantile(keys, "half")),
            (ValueError, "method must be one of linear", lambda: radixlab.quantile(keys, 0.5, method="mean")),
            (ValueError, "repeats an axis", lambda: radixlab.median(table, (1, -1))),
            (ValueError, "no median of no keys", lambda: radixlab.median(keys[:0])),
        ]
        self.assert_refused(cases)
