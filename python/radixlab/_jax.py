"""JAX's arrays. They are immutable and hide their stream, so the sort runs inside an XLA computation.

XLA calls xla.c with its buffers and its stream, so the same path works under jax.jit. Around `stage`,
`batchable` adds the rule for vmap, and `differentiable` that for gradients.
"""

import functools
from typing import Any

import jax
import jax.numpy as jnp
import numpy
from jax.custom_batching import custom_vmap

from . import _core
from ._job import Job
from ._library import Library
from ._xla import call_in_rows, call_in_segments

Shapes = tuple[Any, Any]  # of the sorted keys and values: each a ShapeDtypeStruct, or None
Inputs = tuple[Any, Any, Any]  # keys, values and offsets: each an array, or None


def stage(job: Job, shapes: Shapes, inputs: Inputs) -> tuple[Any, ...]:
    keys, values, _ = inputs
    if not job.keys or any(result.size == 0 for result in shapes if result is not None):
        paddings = zip(shapes, (0, -1 if values is None else 0), strict=True)
        return tuple(
            None if result is None else jnp.full(result.shape, fill, result.dtype)
            for result, fill in paddings
        )
    call = call_in_rows if inputs[2] is None else call_in_segments
    results = jax.tree.unflatten(jax.tree.structure(shapes), call(job, shapes, inputs))
    return varying_like(inputs, results) if jax.sharding.get_abstract_mesh().manual_axes else tuple(results)


def varying_like(inputs: Inputs, results: tuple[Any, ...]) -> Any:
    """Within shard_map, JAX takes a call's results to be the same on every device unless they are mixed with
    something that is not. XLA removes this mixing again."""
    for source in jax.tree.leaves(inputs):
        true = jax.lax.full_like(source, True, bool, shape=())
        results = tuple(None if result is None else jnp.where(true, result, result) for result in results)
    return results


def batchable(job: Job, shapes: Shapes, inputs: Inputs) -> Any:
    def rule(size: int, are_batched: list[Any], inputs: Inputs) -> tuple[Any, Any]:
        def spread(array: Any, is_batched: bool) -> Any:
            return array if is_batched else jnp.broadcast_to(array, (size, *array.shape))

        results = run_batch(job, shapes, jax.tree.map(spread, inputs, are_batched[0]), size)
        return results, jax.tree.map(lambda _: True, results)

    call = custom_vmap(lambda inputs: stage(job, shapes, inputs))
    call.def_vmap(rule)
    return call(inputs)


def run_batch(job: Job, shapes: Shapes, inputs: Inputs, size: int) -> Any:
    """Runs a job for each index of the inputs' first axis, as one job with more rows if it can."""
    keys, values, offsets = inputs
    whole = job._replace(keys=job.keys * size)
    if offsets is None:
        whole = whole._replace(row_length=job.row_length or job.keys)
    elif job.has_ends and whole.keys <= jnp.iinfo(offsets.dtype).max:
        whole = whole._replace(segment_count=job.segment_count * size)
        offsets += jnp.arange(size, dtype=offsets.dtype)[:, None] * job.keys
        offsets = offsets.reshape(size, 2, job.segment_count).swapaxes(0, 1).ravel()
    else:
        return jax.lax.map(functools.partial(batchable, job, shapes), inputs)
    shapes = jax.tree.map(lambda one: jax.ShapeDtypeStruct((size, *one.shape), one.dtype), shapes)
    return batchable(whole, shapes, (keys, values, offsets))


def by_gathering(job: Job, shapes: Shapes, inputs: Inputs) -> tuple[Any, Any]:
    """The job's results, fetched from its inputs by position, which JAX can differentiate."""
    keys, values, offsets = inputs
    library, constant_keys = Jax(), jax.lax.stop_gradient(keys)
    if shapes[0] is None:
        return None, batchable(job, shapes, (constant_keys, None, offsets))[1]
    places = jax.ShapeDtypeStruct(shapes[0].shape, library.index_dtype())
    job = job._replace(value_bytes=places.dtype.itemsize)
    if job.selects or offsets is None:
        job = job if job.selects else job._replace(options=job.options | _core.ARGSORT)
        indices = batchable(job, (shapes[0], places), (constant_keys, None, offsets))[1]
        fetched = library.take_selected(keys, offsets, indices).astype(keys.dtype)
        if values is not None:
            return fetched, library.take_in_rows(values, indices)
        return fetched, None if shapes[1] is None else indices.astype(shapes[1].dtype)
    numbers = jnp.arange(keys.size).reshape(keys.shape)
    positions = batchable(job, (shapes[0], places), (constant_keys, numbers, offsets))[1]
    return library.take(keys, positions), None if values is None else library.take(values, positions)


def derivative(job: Job, shapes: Shapes, primals: Any, tangents: Any) -> Any:
    return jax.jvp(functools.partial(by_gathering, job, shapes), primals, tangents)


differentiable = jax.custom_jvp(batchable, nondiff_argnums=(0, 1))
differentiable.defjvp(derivative)
compiled = jax.jit(differentiable, static_argnums=(0, 1))


class Jax(Library):
    name = "JAX"
    module = jnp

    def device(self, array: Any) -> object:
        return None  # JAX checks this itself

    def on_gpu(self, array: Any) -> bool:
        platform = jax.default_backend() if self.is_traced(array) else next(iter(array.devices())).platform
        if platform not in ("cpu", "gpu"):
            raise TypeError(f"radixlab sorts on the CPU and on CUDA devices, not on {platform}")
        return bool(platform == "gpu")

    def index_dtype(self) -> Any:
        return jax.dtypes.canonicalize_dtype("int64")

    def is_traced(self, array: Any) -> bool:
        return isinstance(array, jax.core.Tracer)

    def contiguous(self, array: Any) -> Any:
        return array

    def convert(self, array: Any, dtype: str) -> Any:
        return array.astype(jax.dtypes.canonicalize_dtype(dtype))

    def from_list(self, numbers: list[Any], dtype: str, like: Any) -> Any:
        return jnp.array(numbers, jax.dtypes.canonicalize_dtype(dtype))

    def positions(self, count: int, like: Any) -> Any:
        return jnp.arange(count)

    def empty(self, shape: tuple[int, ...], dtype: Any, like: Any) -> Any:
        if jax.dtypes.canonicalize_dtype(dtype) != dtype:
            raise TypeError(f"JAX has {numpy.dtype(dtype)} only with jax_enable_x64")
        return jax.ShapeDtypeStruct(shape, dtype)

    def take_in_rows(self, rows: Any, indices: Any) -> Any:
        # Not by flat positions, which would gather a sharded array.
        return jnp.take_along_axis(rows, jnp.broadcast_to(indices, (*rows.shape[:-1], indices.shape[-1])), -1)

    def check_writable(self, out: Any) -> None:
        raise TypeError("JAX arrays are immutable, so there can be no out")

    def run(self, job: Job, inputs: Inputs, outputs: Shapes) -> tuple[Any, Any]:
        keys, values = compiled(job, outputs, inputs)
        return keys, values
