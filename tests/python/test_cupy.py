"""The package on CuPy arrays."""

import unittest

import support
from support import make_keys, np, radixlab

support.require_gpu()
cupy = support.require("cupy")


class OnCuPy(support.Properties):
    # CuPy compiles a copying kernel for each dtype and rank, so there are few of both.
    trials = 36
    value_dtypes = ["int16", "float32", "int64"]

    def send(self, array):
        return cupy.asarray(array.copy())

    def fetch(self, array):
        return array.get()

    def test_defaults_are_cupys(self):
        keys = cupy.asarray(np.random.default_rng(4).integers(-99, 99, (30, 5000)).astype("float32"))
        self.assert_same(radixlab.sort(keys), cupy.sort(keys).get())
        self.assert_same(radixlab.argsort(keys), cupy.argsort(keys).get())

    def test_uses_the_current_stream_and_pool_and_never_waits(self):
        """A capture fails on a wait, and holds only what was put on its stream."""
        draw, pool = np.random.default_rng(5), cupy.cuda.MemoryPool()
        with cupy.cuda.Stream(non_blocking=True) as stream, cupy.cuda.using_allocator(pool.malloc):
            keys = cupy.asarray(make_keys(draw, "int32", (1 << 20,)))
            radixlab.sort(keys)
            self.assertGreaterEqual(pool.total_bytes(), 3 * keys.nbytes)
            stream.begin_capture()
            result = radixlab.sort(keys)
            graph = stream.end_capture()
            fresh = make_keys(draw, "int32", keys.shape)
            keys.set(fresh)
            graph.launch()
            self.assert_same(result, np.sort(fresh))


if __name__ == "__main__":
    unittest.main()
