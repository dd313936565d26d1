"""The package on NumPy arrays, the compiled module's own checks, and the benchmark script."""

import csv
import itertools
import os
import subprocess
import sys
import tempfile
import threading
import unittest
import weakref
from functools import partial
from pathlib import Path
from unittest import mock

import selection
import support
from support import FLOATS, INTEGERS, make_keys, np, radixlab

RACE = """
import threading, numpy, radixlab
draw = numpy.random.default_rng(0)
frames = draw.random(400_000), draw.random(400_000) ** 4
keys = frames[0].copy()

def refresh():
    while running:
        for frame in frames:
            keys[:] = frame

running, writer = True, threading.Thread(target=refresh, daemon=True)
writer.start()
for _ in range(12):
    radixlab.sort(keys)
    radixlab.sort_pairs(keys.reshape(4, -1), keys.reshape(4, -1))
    for indices in radixlab.argsort(keys), radixlab.topk(keys, 5000)[1]:
        assert 0 <= indices.min() and indices.max() < keys.size
running = False
writer.join()
"""


class NumPyArrays:
    def send(self, array):
        return array.copy()

    def fetch(self, array):
        return array

    def repeated(self, array, count):
        return np.lib.stride_tricks.as_strided(array, (count,), (0,))


class SelectionOnNumPy(NumPyArrays, selection.Selection):
    def test_one_result_is_a_scalar(self):
        keys = np.array([4, 1, 2], ">f4")
        for result in radixlab.median(keys), radixlab.quantile(keys, 0.5):
            self.assertEqual((type(result), result), (np.float32, 2))

    def test_a_q_is_not_taken_for_an_earlier_one_that_equals_it(self):
        keys = np.array([4, 1, 2, 9], "float32")
        for q in 1, 1.0, np.float64(1), [1], [1.0], [[1.0]], np.ones(1, "f4"), [], np.arange(201) / 200:
            with self.subTest(q=q):
                self.assert_numpys(radixlab.quantile(keys, q), np.quantile, keys, q)

    def test_integers_far_apart_do_not_overflow(self):
        for dtype in INTEGERS:
            least, most = np.iinfo(dtype).min, np.iinfo(dtype).max
            self.assertEqual(
                radixlab.quantile(np.array([most, least], dtype), 0.25), least + (most - least) / 4
            )


class OnNumPy(NumPyArrays, support.Sorting):
    def test_defaults_are_numpys(self):
        draw = np.random.default_rng(4)
        for dtype in ["bool", *INTEGERS, *FLOATS]:
            for shape in (300_000,), (40, 50):
                with self.subTest(dtype=dtype, shape=shape), np.errstate(invalid="ignore"):
                    keys = make_keys(draw, dtype, shape)[::-1]
                    np.testing.assert_array_equal(radixlab.sort(keys), np.sort(keys, kind="stable"))
                    self.assert_same(radixlab.argsort(keys), np.argsort(keys, kind="stable"))

    def test_read_only_memory_is_never_written(self):
        keys = make_keys(np.random.default_rng(5), "int64", (5000,))
        with tempfile.NamedTemporaryFile() as file:
            keys.tofile(file.name)
            mapped = np.memmap(file.name, "int64", "r")  # a write would end the process
            self.assert_same(radixlab.sort(mapped), np.sort(keys))
            self.assert_same(radixlab.sort_pairs(mapped, mapped)[1], np.sort(keys))
            with self.assertRaisesRegex(ValueError, "read-only"):
                radixlab.sort(keys, out=mapped)
        self.assert_same(radixlab.argsort(np.broadcast_to(keys[:9], (2, 9))), np.argsort([keys[:9]] * 2))

    def test_other_byte_order_and_unaligned(self):
        keys = np.array([300, -2, 70000, 1], ">i4")
        self.assert_same(radixlab.sort(keys), np.sort(keys))
        self.assert_same(radixlab.sort_pairs(keys, keys)[1], np.sort(keys))
        self.assert_same(radixlab.sort(keys, out=np.zeros_like(keys)), np.sort(keys))
        unaligned = np.frombuffer(bytearray(17), "i4", 4, 1)
        unaligned[:] = keys
        self.assert_same(radixlab.sort(unaligned, out=unaligned), np.sort(keys).astype("i4"))

    def test_values_of_any_dtype(self):
        keys = np.array([2, 0, 1])
        for values in (
            np.array(["c", "a", "b"]),
            np.array([[2], None, "b"], object),
            np.array([5, 3, 4], "datetime64[ns]"),
            np.array([(2, 2), (0, 0), (1, 1)], "i4,f4"),
        ):
            self.assertEqual(radixlab.sort_pairs(keys, values)[1].tolist(), values[[1, 2, 0]].tolist())

    def test_index_dtypes_by_any_name(self):
        for dtype in "int32", np.int32, np.dtype("i4"), int, np.intp:
            self.assert_same(radixlab.argsort(np.array([2, 1]), dtype=dtype), np.array([1, 0], dtype))

    def test_argsort_of_no_dimensions(self):
        self.assert_same(radixlab.argsort(np.array(7)), np.argsort(np.array(7)))

    def test_times_sort_with_nat_last(self):
        draw = np.random.default_rng(10)
        for dtype in "datetime64[ns]", "timedelta64[D]", ">M8[s]":
            numbers = make_keys(draw, "int64", (3, 500))
            numbers[:, ::7], numbers[:, 1], numbers[:, 2] = -(1 << 63), 1 - (1 << 63), (1 << 63) - 1
            times = numbers.view(np.dtype(dtype).newbyteorder("=")).astype(dtype)
            for axis in 0, 1:
                expected, order = np.sort(times, axis), np.argsort(times, axis, kind="stable")
                self.assert_same(radixlab.sort(times, axis), expected)
                self.assert_same(radixlab.sort(times, axis, out=np.empty_like(times)), expected)
                self.assert_same(radixlab.argsort(times, axis), order)
                self.assert_same(radixlab.lexsort([times], axis), order)
                self.assert_same(radixlab.sort_pairs(times, numbers.astype("i1"), axis)[0], expected)
            self.assert_same(radixlab.sort(times, nans="bits"), np.sort(numbers).astype(dtype))
            self.assert_same(radixlab.topk(times, 9, largest=False)[0], np.sort(times)[:, :9])
        days = np.array(["NaT", "2020-01-02", "1960-01-01"], "M8[D]")
        self.assertEqual(radixlab.topk(days, 3, offsets=[1, 3])[0].tolist(), [days[[1, 2, 0]].tolist()])
        with self.assertRaisesRegex(TypeError, "median takes numbers"):
            radixlab.median(days)

    def test_a_subclass_is_refused_wherever_it_is_given(self):
        class Metres(np.ndarray):
            unit = "m"

        plain = np.array([0, 2, 3])
        for odd in plain.view(Metres), np.ma.masked_equal(plain, 2):
            for call in (
                lambda a: radixlab.sort(a),
                lambda a: radixlab.sort(plain, out=a),
                lambda a: radixlab.sort(plain, offsets=a),
                lambda a: radixlab.sort_pairs(plain, a),
                lambda a: radixlab.lexsort([plain, a]),
                lambda a: radixlab.topk(a, 1),
                lambda a: radixlab.median(a),
                lambda a: radixlab.quantile(plain, a[:1]),
            ):
                with self.assertRaisesRegex(TypeError, "Metres|masked"):
                    call(odd)

    def test_a_column_is_told_what_to_pass(self):
        for module, advice in (
            ("pandas.core", r"to_numpy\(\)"),
            ("polars", "to_numpy"),
            ("pyarrow.lib", "zero_copy"),
        ):
            column = type("Column", (), {"__module__": module})()
            with self.assertRaisesRegex(TypeError, advice):
                radixlab.sort(column)
            with self.assertRaisesRegex(TypeError, advice):
                radixlab.sort_pairs(np.arange(3), column)

    def test_threads_limits_the_threads(self):
        for threads in 1, 3:
            with mock.patch.object(radixlab._core, "sort", wraps=radixlab._core.sort) as run:
                radixlab.sort(np.arange(9), threads=threads)
                radixlab.lexsort(np.eye(2), threads=threads)
                radixlab.topk(np.arange(9), 2, threads=threads)
                radixlab.median(np.arange(9), threads=threads)
            self.assertEqual({call.args[0].threads for call in run.call_args_list}, {threads})

    def test_what_is_not_a_key_is_named(self):
        for dtype in "U3", "O", "i4,i4", "complex128":
            with self.assertRaises(TypeError) as raised:
                radixlab.sort(np.zeros(3, dtype))
            self.assertIn(str(np.dtype(dtype)), str(raised.exception))
        with self.assertRaisesRegex(TypeError, "not list"):
            radixlab.sort([2, 1])
        with self.assertRaisesRegex(TypeError, "masked"):
            radixlab.sort(np.ma.masked_equal([2, 1], 1))

    def test_bad_offsets_are_refused_and_lose_nothing(self):
        keys = np.array([3, 2, 1])
        for offsets, message in ([0, 2, 1], "less than"), ([0, 4], "there are 3 keys"):
            with self.assertRaisesRegex(ValueError, message):
                radixlab.sort(keys, offsets=np.array(offsets), out=keys)
        self.assertEqual(keys.tolist(), [3, 2, 1])

    def test_the_shortcuts_give_what_the_general_route_does(self):
        draw = np.random.default_rng(11)
        for dtype in "?", "u1", "i2", "u4", "q", "u8", "f2", "f4", "f8":
            keys = make_keys(draw, np.dtype(dtype).name, (4, 5, 6)).view(dtype)
            for a, axis in itertools.product((keys, keys.T, keys[:, ::2]), (None, -1, 0, 1)):
                for call in partial(radixlab.sort, stable=True), radixlab.argsort, radixlab.median:
                    with self.subTest(call=call, dtype=dtype, axis=axis), np.errstate(all="ignore"):
                        with mock.patch.object(radixlab._core, "sort", wraps=radixlab._core.sort) as general:
                            result = call(a, axis)
                        self.assertEqual(general.called, dtype == "f2" and call is radixlab.median)
                        expected = call(a, axis, threads=1)
                        self.assertIs(type(result), type(expected))
                        np.testing.assert_array_equal(result, expected, strict=True)

    def test_the_median_of_more_integers_takes_the_shortcut(self):
        draw = np.random.default_rng(13)
        for dtype, count in itertools.product(("int8", "uint16", "int32", "uint64"), (8193, 20_000, 1 << 17)):
            keys = make_keys(draw, dtype, (count,))
            with self.subTest(dtype=dtype, count=count):
                with mock.patch.object(radixlab._core, "sort", side_effect=AssertionError):
                    results = radixlab.median(keys[::-1], 0), radixlab.median(keys.reshape(-1, 1))
                for result in results:
                    np.testing.assert_array_equal(result, np.median(keys), strict=True)

    def test_a_small_lexsort_takes_the_shortcut(self):
        draw = np.random.default_rng(12)
        keys = [make_keys(draw, dtype, (300,))[::-1] for dtype in ("float32", "int64", "uint8", "bool")]
        with mock.patch.object(radixlab._core, "sort", side_effect=AssertionError):
            for some in keys, keys[2:]:
                np.testing.assert_array_equal(radixlab.lexsort(some), np.lexsort(some), strict=True)

    def test_no_array_is_kept(self):
        keys = np.arange(100)[::-1].copy()
        watched = [weakref.ref(keys), weakref.ref(radixlab.sort(keys))]
        del keys
        self.assertEqual([ref() for ref in watched], [None, None])

    def test_other_threads_run_during_a_sort(self):
        """With switching all but off, another thread can start only where this one releases the GIL."""
        job = radixlab._job.Job(False, 1, radixlab._core.i64, 1 << 20, 0, 0, False, 0)
        keys = make_keys(np.random.default_rng(6), "int64", (job.keys,))
        arrays = keys, keys.copy(), np.empty(radixlab._core.scratch_bytes(job), "u1")
        source, target, scratch = (array.__dlpack__() for array in arrays)
        go, ran = threading.Event(), []
        other = threading.Thread(target=lambda: go.wait() and ran.append(True))
        self.addCleanup(sys.setswitchinterval, sys.getswitchinterval())
        sys.setswitchinterval(1000)
        other.start()
        go.set()
        for _ in range(200):
            if not ran:
                radixlab._core.sort(job, 0, source, None, None, target, None, scratch)
        self.assertEqual(ran, [True])

    def test_keys_that_another_thread_writes_spoil_no_memory(self):
        """In a process of its own, because a write outside the buffers corrupts the heap."""
        subprocess.run([sys.executable, "-c", RACE], check=True)

    def test_a_forked_child_sorts(self):
        keys = make_keys(np.random.default_rng(7), "uint32", (1 << 19,))
        expected = radixlab.sort(keys)
        if (child := os.fork()) == 0:
            os._exit(0 if np.array_equal(radixlab.sort(keys), expected) else 1)
        self.assertEqual(os.waitpid(child, 0)[1], 0)

    def test_the_compiled_module_checks_its_buffers(self):
        job = radixlab._job.Job(False, 0, radixlab._core.i64, 4, 0, 0, False, 0)
        scratch = np.empty(radixlab._core.scratch_bytes(job), "u1").__dlpack__()
        for kind, message, target in [
            (ValueError, "sorted keys: too short", np.arange(3).__dlpack__()),
            (ValueError, "sorted keys: not contiguous", np.arange(8)[::2].__dlpack__()),
            (TypeError, "sorted keys: not an unused DLPack capsule", np.arange(4)),
        ]:
            with self.assertRaisesRegex(kind, message):
                radixlab._core.sort(job, 0, np.arange(4).__dlpack__(), None, None, target, None, scratch)


class Benchmark(unittest.TestCase):
    def test_writes_its_columns_and_keeps_an_earlier_file(self):
        script = Path(__file__).parents[2] / "scripts/bench_python.py"
        with tempfile.TemporaryDirectory() as folder:
            command = [sys.executable, script, "--library", "numpy", "-o", folder]
            subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
            text = Path(folder, "python.csv").read_text()
            again = subprocess.run(command, capture_output=True, text=True, check=False)
            self.assertEqual((again.returncode, Path(folder, "python.csv").read_text()), (2, text))
            self.assertIn("--overwrite", again.stderr)
        self.assertEqual(
            text.splitlines()[0],
            "library,version,device,call,key_type,dist,rows,row_length,samples,"
            "peer_ns,radixlab_ns,peer_peak_bytes,radixlab_peak_bytes,axis,k,mode",
        )
        rows = list(csv.DictReader(text.splitlines()))
        self.assertEqual({(row["library"], row["version"]) for row in rows}, {("numpy", np.__version__)})
        self.assertEqual({row["call"] for row in rows}, {"sort", "argsort"})


if __name__ == "__main__":
    unittest.main()
