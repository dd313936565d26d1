"""The cases of NumPy, CuPy and JAX."""

import importlib
import itertools
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import radixlab

from .model import Case, Library, Shape, Side


def keys_of(key_type: str, shape: tuple[int, ...]) -> Any:
    draw = importlib.import_module("numpy").random.default_rng(1)
    if key_type == "f32":
        return draw.standard_normal(shape, "float32")
    return draw.integers(-(1 << 63), 1 << 63, shape)


def in_turn(function: Callable[[Any], Any], arrays: list[Any]) -> Side:
    turns = itertools.cycle(arrays)
    return Side(lambda: function(next(turns)))


def array_cases(module: Any, shapes: list[Shape]) -> Iterator[Case]:
    """A small case has many inputs, since a CPU learns the branches of one that it sorts again and again."""
    for shape, key_type in itertools.product(shapes, ("f32", "i64")):
        inputs = max(1, (1 << 16) // (shape[0] * shape[1]))
        arrays = [module.asarray(keys.squeeze()) for keys in keys_of(key_type, (inputs, *shape))]
        yield Case("sort", key_type, shape, in_turn(module.sort, arrays), in_turn(radixlab.sort, arrays))
        # The library's argsort may put keys that tie in any order.
        sides = in_turn(module.argsort, arrays), in_turn(radixlab.argsort, arrays)
        keys_at = partial(module.take_along_axis, arrays[0], axis=-1)
        yield Case("argsort", key_type, shape, *sides, checked_part=keys_at)


def with_numpy(numpy: Any) -> Library:
    shapes = [(1, 1000), (1, 1 << 12), (1, 1 << 16), (1, 1 << 20), (1 << 12, 256)]
    return Library(numpy, "CPU", array_cases(numpy, shapes), numpy.array_equal)


def with_cupy(cupy: Any) -> Library:
    card = cupy.cuda.Device()
    name = cupy.cuda.runtime.getDeviceProperties(card.id)["name"].decode()
    cases = array_cases(cupy, [(1, 1000), (1, 1 << 16), (1, 1 << 24), (1 << 14, 256)])
    return Library(
        cupy, name, cases, lambda a, b: bool((a.get() == b.get()).all()), lambda _: card.synchronize()
    )


def jax_cases(jax: Any) -> Iterator[Case]:
    """Every case is under jax.jit. With vmap, each side's function is mapped over the rows."""
    calls: dict[str, tuple[Any, Any]] = {
        "sort": (jax.numpy.sort, radixlab.sort),
        "argsort": (jax.numpy.argsort, radixlab.argsort),
        "topk": (partial(jax.lax.top_k, k=50), partial(radixlab.topk, k=50)),
    }
    for shape in (1, 1000), (1, 1 << 16), (1, 1 << 24), (1 << 12, 256), (64, 128256):
        a = jax.device_put(keys_of("f32", shape).squeeze())
        for call, mode in itertools.product(calls, ["jit", "vmap"] if shape[0] > 1 else ["jit"]):
            functions = (jax.vmap(function) if mode == "vmap" else function for function in calls[call])
            peer, ours = (Side(partial(jax.jit(function), a)) for function in functions)
            yield Case(call, "f32", shape, peer, ours, mode, k=50 if call == "topk" else None)


def with_jax(jax: Any) -> Library:
    def equal(first: Any, second: Any) -> bool:
        return all(map(importlib.import_module("numpy").array_equal, *map(jax.tree.leaves, (first, second))))

    return Library(jax, jax.devices()[0].device_kind, jax_cases(jax), equal, jax.block_until_ready)
