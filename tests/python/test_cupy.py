"""The package on CuPy arrays."""

import unittest

import selection
import support
from support import make_keys, np, radixlab

support.require_gpu()
cupy = support.require("cupy")


class CuPyArrays:
    # CuPy compiles a copying kernel for each dtype and rank, so there are few of both.
    trials = 36
    value_dtypes = ["int16", "float32", "int64"]
    on_cpu = False

    def send(self, array):
        return cupy.asarray(array.copy())

    def fetch(self, array):
        return array.get()

    def repeated(self, array, count):
        return cupy.broadcast_to(array, (count,))


class SelectionOnCuPy(CuPyArrays, selection.Selection):
    trials = 12


class OnCuPy(CuPyArrays, support.Sorting):
    def test_defaults_are_cupys(self):
        keys = cupy.asarray(np.random.default_rng(4).integers(-99, 99, (30, 5000)).astype("float32"))
        self.assert_same(radixlab.sort(keys), cupy.sort(keys).get())
        self.assert_same(radixlab.argsort(keys), cupy.argsort(keys).get())

    def test_a_subclass_is_refused(self):
        class Metres(cupy.ndarray):
            unit = "m"

        with self.assertRaisesRegex(TypeError, "Metres"):
            radixlab.sort(cupy.zeros(3).view(None, Metres))


class Graphs(CuPyArrays, support.ArrayTest):
    """A capture fails on a wait, and holds only what was put on its stream."""

    def run(self, result=None):
        self.pool = cupy.cuda.MemoryPool()
        with cupy.cuda.Stream(non_blocking=True) as self.stream, cupy.cuda.using_allocator(self.pool.malloc):
            return super().run(result)

    def test_outside_a_graph_memory_comes_from_the_current_pool(self):
        keys = self.send(make_keys(np.random.default_rng(5), "int32", (1 << 20,)))
        radixlab.sort(keys)
        self.assertGreaterEqual(self.pool.total_bytes(), 3 * keys.nbytes)

    def test_a_replay_takes_new_keys_and_writes_no_other_array(self):
        draw = np.random.default_rng(6)
        keys = self.send(draw.random((4, 1 << 18), "float32"))
        out, offsets, lengths = (
            cupy.empty_like(keys),
            cupy.array([5, 900_000]),
            cupy.array([0, 7, 99_999, 500]),
        )
        for name, call in {
            "out": lambda: [radixlab.sort(keys, out=out)],
            "another axis": lambda: [radixlab.argsort(keys.T, 0)],
            "offsets": lambda: [radixlab.sort(keys, None, offsets=offsets)],
            "gathered values": lambda: radixlab.sort_pairs(keys, keys.view("int16")[:, ::2], out=(out, None)),
            "topk": lambda: radixlab.topk(keys, 50, lengths=lengths),
            "quantiles": lambda: [radixlab.quantile(keys, [0.1, 0.9], 1), radixlab.median(keys)],
        }.items():
            with self.subTest(name):
                call()  # CuPy compiles its kernels
                pool = cupy.cuda.MemoryPool()
                with cupy.cuda.using_allocator(pool.malloc):
                    self.stream.begin_capture()
                    try:
                        results = call()
                    finally:
                        graph = self.stream.end_capture()
                    self.assertEqual(pool.free_bytes(), 0, "the pool has memory back that the graph writes")
                    bystander = cupy.zeros_like(keys)
                for _ in range(2):
                    keys.set(draw.random(keys.shape, "float32"))
                    graph.launch()
                    replayed = [result.get() for result in results]
                    self.assertFalse(bystander.get().any())
                    for result, expected in zip(call(), replayed, strict=True):
                        self.assert_same(result, expected)

    def test_what_it_cannot_capture_says_what_to_pass_and_leaves_the_capture_whole(self):
        table, q = self.send(np.array([[3.0, 1, 2], [6, 5, 4]])), cupy.array(0.5)
        self.stream.begin_capture()
        try:
            for message, call in selection.uncapturable(table, q):
                with self.assertRaisesRegex(ValueError, message):
                    call()
            result = radixlab.sort(table)
        finally:
            graph = self.stream.end_capture()
        for _ in range(2):
            graph.launch()
            self.assert_same(result, np.array([[1.0, 2, 3], [4, 5, 6]]))


if __name__ == "__main__":
    unittest.main()
