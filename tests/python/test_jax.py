"""test_jax.py cpu|gpu: the package on JAX arrays."""

import os
import unittest

import support
from support import np, radixlab

PLATFORM = support.device_argument()
os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
if PLATFORM == "cpu":
    os.environ["JAX_PLATFORMS"] = "cpu"
jax = support.require("jax")
jnp = jax.numpy
jax.config.update("jax_enable_x64", True)
if jax.default_backend() != PLATFORM:
    support.skip("this JAX has no GPU")


class OnJax(support.Properties):
    trials = 24  # XLA compiles for each
    mutable = False

    def send(self, array):
        return jax.device_put(array)

    def fetch(self, array):
        return np.asarray(array)

    def strided(self, draw, array):
        return self.send(array)  # JAX has no strides

    def test_defaults_are_jaxs_also_under_jit_and_vmap(self):
        numbers = np.random.default_rng(4).normal(size=(3, 5000))
        for dtype in jnp.float32, jnp.bfloat16:
            keys = self.send(numbers.astype(dtype))
            expected = np.asarray(jnp.sort(keys)), np.asarray(jnp.argsort(keys))
            for transform in (lambda function: function), jax.jit, jax.vmap:
                with self.subTest(dtype=dtype, transform=transform):
                    self.assert_same(transform(radixlab.sort)(keys), expected[0])
                    self.assert_same(transform(radixlab.argsort)(keys), expected[1])

    def test_results_stay_on_the_arrays_device(self):
        for device in jax.devices("cpu")[0], jax.devices()[-1]:
            keys = jax.device_put(np.array([3, 1, 2]), device)
            for result in (
                radixlab.sort(keys),
                jax.jit(radixlab.sort)(keys),
                radixlab.sort(keys, offsets=[0, 3]),
            ):
                self.assertEqual(result.devices(), {device})
                self.assert_same(result, np.array([1, 2, 3]))

    def test_indices_are_int32_without_x64(self):
        self.addCleanup(jax.config.update, "jax_enable_x64", True)
        jax.config.update("jax_enable_x64", False)
        keys = self.send(np.array([3, 1, 2], "int32"))
        self.assert_same(radixlab.argsort(keys), np.array([1, 2, 0], "int32"))
        with self.assertRaisesRegex(TypeError, "jax_enable_x64"):
            radixlab.argsort(keys, dtype="int64")

    def test_gradients_go_through_argsort_and_are_never_wrong(self):
        keys = self.send(np.array([3.0, 1.0, 2.0]))
        gradient = jax.grad(lambda x: x[radixlab.argsort(x)][0])(keys)
        self.assert_same(gradient, np.array([0.0, 1.0, 0.0]))
        with self.assertRaisesRegex(ValueError, "JVP"):
            jax.grad(lambda x: radixlab.sort(x)[0])(keys)


if __name__ == "__main__":
    unittest.main()
