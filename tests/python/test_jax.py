"""test_jax.py cpu|gpu: the package on JAX arrays."""

import os
import unittest

import selection
import support
from support import np, radixlab

PLATFORM = support.device_argument()
os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
if PLATFORM == "cpu":
    os.environ["JAX_PLATFORMS"] = "cpu"
jax = support.require("jax")
jnp = jax.numpy
jax.config.update("jax_enable_x64", True)
jax.config.update("jax_num_cpu_devices", 4)
if jax.default_backend() != PLATFORM:
    support.skip("this JAX has no GPU")


class JaxArrays:
    trials = 24  # XLA compiles for each
    mutable = False
    on_cpu = PLATFORM == "cpu"

    def send(self, array):
        return jax.device_put(array)

    def fetch(self, array):
        return np.asarray(array)

    def strided(self, draw, array):
        return self.send(array)  # JAX has no strides


class SelectionOnJax(JaxArrays, selection.Selection):
    trials = 12

    def test_under_jit_without_x64(self):
        self.addCleanup(jax.config.update, "jax_enable_x64", True)
        jax.config.update("jax_enable_x64", False)
        keys = np.array([[3, 1, 2, 9], [5, 8, 7, 6]], "int32")

        def all_three(a, lengths):
            return (
                radixlab.topk(a, 2, lengths=lengths)[1],
                radixlab.median(a, 1),
                radixlab.quantile(a, [0.25], 1),
            )

        results = jax.jit(all_three)(keys, np.array([1, 99], "int32"))
        self.assert_same(results[0], np.array([[0, -1], [1, 2]], "int32"))
        self.assert_same(results[1], np.array([2.5, 6.5], "float32"))
        self.assert_same(results[2], np.array([[1.75, 5.75]], "float32"))
        with self.assertRaisesRegex(TypeError, "q must be known"):
            jax.jit(radixlab.quantile)(keys, 0.5)


class Transforms(JaxArrays, support.ArrayTest):
    def functions(self):
        """Of keys and values of the shape (2, 12), and of a number from 0 to 12."""
        return {
            "sort": lambda k, v, n: radixlab.sort(k, 0),
            "argsort": lambda k, v, n: radixlab.argsort(k[0], descending=True),
            "pairs": lambda k, v, n: radixlab.sort_pairs(k, v),
            "narrow pairs": lambda k, v, n: radixlab.sort_pairs(k, v.astype("float16")),
            "offsets": lambda k, v, n: radixlab.sort_pairs(k[0], v[0], offsets=jnp.array([n // 2, n])),
            "topk": lambda k, v, n: radixlab.topk(k, 3),
            "lengths": lambda k, v, n: radixlab.topk(k, 5, lengths=jnp.array([n, 12 - n])),
            "topk of offsets": lambda k, v, n: radixlab.topk(k[1], 5, offsets=jnp.array([0, n, 12])),
        }

    def test_vmap_is_the_loop(self):
        keys, values = self.send(np.random.default_rng(5).integers(1, 7, (2, 3, 2, 12)).astype("float32"))
        numbers = self.send(np.array([3, 12, 0]))
        for name, function in self.functions().items():
            with self.subTest(name):
                rows = [jax.jit(function)(k, values[0], n) for k, n in zip(keys, numbers, strict=True)]
                expected = jax.tree.map(lambda *parts: np.stack(parts), *rows)
                batched = jax.vmap(function, (0, None, 0))
                jax.tree.map(self.assert_same, jax.jit(batched)(keys, values[0], numbers), expected)
                nested = jax.jit(jax.vmap(batched, (0, None, None)))(
                    jnp.stack([keys] * 2), values[0], numbers
                )
                jax.tree.map(lambda a, b: self.assert_same(a[1], b), nested, expected)

    def test_vmap_makes_one_call(self):
        keys = self.send(np.random.default_rng(6).normal(size=(5, 4, 30)))
        for function in radixlab.sort, lambda a: radixlab.topk(a, 2, lengths=jnp.arange(4)):
            text = jax.jit(jax.vmap(function)).lower(keys).as_text()
            self.assertEqual((text.count("custom_call @radixlab"), text.count("while")), (1, 0))

    def test_derivatives_follow_each_key(self):
        """With tangents of twice the inputs, each result has twice itself, and the gradient agrees."""
        keys, values = self.send(np.random.default_rng(7).permutation(48).reshape(2, 2, 12) + 1.0)
        for name, function in self.functions().items():
            if name == "argsort":
                continue

            def floats(k, v, function=function):
                results = jax.tree.leaves(function(k, v, 4))
                return jnp.concatenate([a.ravel() for a in results if a.dtype.kind == "f"])

            def check(k, v, floats=floats):
                results, tangents = jax.jvp(floats, (k, v), (2 * k, 2 * v))
                gradients = jax.grad(lambda k, v: floats(k, v).sum(), (0, 1))(k, v)
                return floats(k, v), results, tangents, (gradients[0] * k + gradients[1] * v).sum()

            with self.subTest(name):
                plain, results, tangents, total = map(np.asarray, jax.jit(check)(keys, values))
                self.assert_same(results, plain)
                self.assert_same(tangents, 2 * plain)
                self.assertEqual(total, plain.sum())

    def test_gradients_are_jaxs_with_ties_to_the_second_order_and_under_vmap(self):
        keys = self.send(np.random.default_rng(8).integers(0, 4, (3, 10)).astype("float64"))
        for name, ours, theirs in [
            ("sort", radixlab.sort, jnp.sort),
            ("argsort", lambda a: a[radixlab.argsort(a)], jnp.sort),
            ("topk", lambda a: radixlab.topk(a, 4)[0], lambda a: jax.lax.top_k(a, 4)[0]),
            ("median", radixlab.median, lambda a: jnp.sort(a)[4:6].mean()),
            ("quantile", lambda a: radixlab.quantile(a, 0.5), lambda a: jnp.sort(a)[4:6].mean()),
        ]:

            def derivatives(function):
                def loss(a):
                    return (function(a).ravel() ** 3).cumsum().sum()

                return jax.jit(
                    lambda a: (jax.grad(lambda b: jax.vmap(loss)(b).sum())(a), jax.hessian(loss)(a[0]))
                )(keys)

            with self.subTest(name):
                jax.tree.map(np.testing.assert_array_equal, derivatives(ours), derivatives(theirs))


class OnJax(JaxArrays, support.Sorting):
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


class Sharded(unittest.TestCase):
    KEYS = np.random.default_rng(9).permutation(4 * 6 * 10).reshape(4, 6, 10).astype("float32")
    CALLS = {
        "sort": lambda a, axis: (radixlab.sort(a, axis),),
        "argsort": lambda a, axis: (radixlab.argsort(a, axis),),
        "sort_pairs": lambda a, axis: radixlab.sort_pairs(a, -a, axis),
        "topk": lambda a, axis: radixlab.topk(a, 3, axis),
    }

    def sharded(self, kind, *spec):
        mesh = jax.make_mesh((2, 2), ("x", "y"), (kind, kind), devices=jax.devices("cpu"))
        return jax.device_put(self.KEYS, jax.NamedSharding(mesh, jax.P(*spec)))

    def test_rows_stay_on_their_devices(self):
        explicit, auto = jax.sharding.AxisType.Explicit, jax.sharding.AxisType.Auto
        for name, call in self.CALLS.items():
            for kind, jit in (explicit, False), (explicit, True), (auto, False), (auto, True):
                for spec, axis in (("x", "y"), -1), ((None, None, "y"), 0), ((("x", "y"),), 1):
                    with self.subTest(name, kind=kind, jit=jit, spec=spec):
                        keys, function = (
                            self.sharded(kind, *spec),
                            jax.jit(call, static_argnums=1) if jit else call,
                        )
                        for result, wanted in zip(function(keys, axis), call(self.KEYS, axis), strict=True):
                            np.testing.assert_array_equal(result, wanted)
                            self.assertTrue(result.sharding.is_equivalent_to(keys.sharding, 3))
                        if jit:
                            self.assertNotIn("all-gather", function.lower(keys, axis).compile().as_text())

    def test_a_sharded_axis_is_sorted_whole(self):
        for kind in jax.sharding.AxisType.Explicit, jax.sharding.AxisType.Auto:
            for spec in ("x", None, "y"), (None, None, "y"):
                for sort in radixlab.sort, jax.jit(radixlab.sort):
                    np.testing.assert_array_equal(sort(self.sharded(kind, *spec)), np.sort(self.KEYS))
            mesh = self.sharded(kind).sharding.mesh
            flat = jax.device_put(self.KEYS.ravel(), jax.NamedSharding(mesh, jax.P("x")))
            np.testing.assert_array_equal(radixlab.sort(flat), np.arange(flat.size))
            np.testing.assert_array_equal(radixlab.topk(flat, 2)[0], [flat.size - 1, flat.size - 2])
            pairs = radixlab.sort_pairs(self.sharded(kind, "x"), self.sharded(kind, None, "x", "y"))
            np.testing.assert_array_equal(pairs[1], np.sort(self.KEYS))

    def test_automatic_axes_stay_under_vmap_and_grad(self):
        keys, ranks = self.sharded(jax.sharding.AxisType.Auto, "x", "y"), self.KEYS.argsort().argsort()
        for function, expected in [
            (jax.vmap(radixlab.sort), np.sort(self.KEYS)),
            (jax.vmap(jax.vmap(radixlab.sort)), np.sort(self.KEYS)),
            (jax.grad(lambda a: (radixlab.sort(a) * np.arange(10)).sum()), ranks),
            (jax.grad(lambda a: radixlab.topk(a, 2)[0].sum()), ranks >= 8),
        ]:
            np.testing.assert_array_equal(jax.jit(function)(keys), expected)
            self.assertNotIn("all-gather", jax.jit(function).lower(keys).compile().as_text())

    def test_two_meshes_in_one_function(self):
        keys = self.sharded(jax.sharding.AxisType.Auto, "x", "y")
        line = jax.make_mesh((4,), ("z",), (jax.sharding.AxisType.Auto,), devices=jax.devices("cpu"))
        others = jax.device_put(self.KEYS, jax.NamedSharding(line, jax.P("z")))
        for result in jax.jit(radixlab.sort_pairs)(keys, others):
            np.testing.assert_array_equal(result, np.sort(self.KEYS))

    def test_shards_that_do_not_divide_the_rows(self):
        keys = self.sharded(jax.sharding.AxisType.Auto, "x", "y")
        result = jax.jit(lambda a: radixlab.sort(a[:3, :5]))(keys)
        np.testing.assert_array_equal(result, np.sort(self.KEYS[:3, :5]))

    def test_gradients_and_shard_map(self):
        keys = self.sharded(jax.sharding.AxisType.Explicit, "x", "y")

        def mapped(out_specs):
            return jax.shard_map(
                radixlab.sort, mesh=keys.sharding.mesh, in_specs=jax.P("x", "y"), out_specs=out_specs
            )

        for sort in radixlab.sort, mapped(jax.P("x", "y")):
            np.testing.assert_array_equal(sort(keys), np.sort(self.KEYS))
            with jax.set_mesh(keys.sharding.mesh):
                gradient = jax.grad(lambda a, sort=sort: (sort(a) * np.arange(10)).sum())(keys)
            np.testing.assert_array_equal(gradient, self.KEYS.argsort().argsort())
        with self.assertRaisesRegex(ValueError, "replicat"):
            mapped(jax.P())(keys)


if __name__ == "__main__":
    unittest.main()
