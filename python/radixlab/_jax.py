"""JAX's arrays. They are immutable and hide their stream, so the sort runs inside an XLA computation.

XLA allocates the results and the scratch, and calls back with those buffers and its stream. The same path
therefore works under jax.jit. Around `stage`, `batchable` adds the rule for vmap, and `differentiable` that
for gradients. `by_shard` runs it on each device's own rows.
"""

import functools
from typing import Any

import jax
import jax.numpy as jnp
import numpy
from jax.custom_batching import custom_vmap
from jax.experimental.buffer_callback import buffer_callback
from jax.sharding import AxisType, NamedSharding, PartitionSpec

from . import _core
from ._job import Job
from ._library import Library

DLPACK_CPU = 1

Shapes = tuple[Any, Any]  # of the sorted keys and values: each a ShapeDtypeStruct, or None
Inputs = tuple[Any, Any, Any]  # keys, values and offsets: each an array, or None


def sort_buffers(job: Job, context: Any, outputs: Any, *_initial: Any, inputs: Any) -> None:
    *results, scratch = outputs
    if inputs[0].__dlpack_device__()[0] == DLPACK_CPU:
        # A traced array has no device yet, so only now is it sure which sort runs.
        job, stream = job._replace(gpu=False), 0
        scratch = numpy.empty(_core.scratch_bytes(job), "uint8")
    else:
        stream = context.stream
    buffers = (*inputs, *results, scratch)
    _core.sort(job, stream, *(None if buffer is None else buffer.__dlpack__() for buffer in buffers))


def stage(job: Job, shapes: Shapes, inputs: Inputs) -> tuple[Any, ...]:
    keys, values, _ = inputs
    if not job.keys or any(result.size == 0 for result in shapes if result is not None):
        paddings = zip(shapes, (0, -1 if values is None else 0), strict=True)
        return tuple(
            None if result is None else jnp.full(result.shape, fill, result.dtype)
            for result, fill in paddings
        )
    initial = []  # what the results hold outside all segments
    if job.leaves_gaps:
        for source, result in zip((keys, values), shapes, strict=True):
            if result is not None:
                initial.append(jnp.full(result.shape, -1, result.dtype) if source is None else source)
    size = _core.scratch_bytes(job) if job.gpu else 0
    scratch = jax.ShapeDtypeStruct((size,), "uint8") if size else None
    aliases = {i: i for i in range(len(initial))}
    call = buffer_callback(
        functools.partial(sort_buffers, job), (*shapes, scratch), input_output_aliases=aliases
    )
    results = tuple(call(*initial, inputs=inputs)[:2])
    return varying_like(inputs, results) if jax.sharding.get_abstract_mesh().manual_axes else results


def varying_like(inputs: Inputs, results: tuple[Any, ...]) -> Any:
    """Within shard_map, JAX takes a callback's results to be the same on every device unless they are mixed
    with something that is not. XLA removes this mixing again."""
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
    if job.selects:
        indices = batchable(job, (shapes[0], places), (constant_keys, None, offsets))[1]
        selected = library.take_selected(keys, offsets, indices).astype(keys.dtype)
        return selected, None if shapes[1] is None else indices.astype(shapes[1].dtype)
    numbers = jnp.arange(keys.size).reshape(keys.shape)
    positions = batchable(job, (shapes[0], places), (constant_keys, numbers, offsets))[1]
    return library.take(keys, positions), None if values is None else library.take(values, positions)


def derivative(job: Job, shapes: Shapes, primals: Any, tangents: Any) -> Any:
    return jax.jvp(functools.partial(by_gathering, job, shapes), primals, tangents)


differentiable = jax.custom_jvp(batchable, nondiff_argnums=(0, 1))
differentiable.defjvp(derivative)
compiled = jax.jit(differentiable, static_argnums=(0, 1))


def row_sharding(keys: Any) -> Any:
    """How whole rows are spread over devices, or None if they are not or JAX does not tell."""
    sharding = jax.typeof(keys).sharding if isinstance(keys, jax.core.Tracer) else keys.sharding
    if not isinstance(sharding, NamedSharding) or not any(spec := tuple(sharding.spec)[: keys.ndim - 1]):
        return None
    return NamedSharding(sharding.mesh, PartitionSpec(*spec))


@functools.partial(jax.jit, static_argnums=(0, 1, 2))
def by_shard(sharding: Any, job: Job, shapes: Shapes, inputs: Inputs) -> Any:
    def sort_shard(inputs: Inputs) -> Any:
        *rows, length = inputs[0].shape
        own = jax.tree.map(lambda whole: jax.ShapeDtypeStruct((*rows, whole.shape[-1]), whole.dtype), shapes)
        return differentiable(job._replace(keys=inputs[0].size, row_length=length), own, inputs)

    mesh, spec = sharding.mesh, sharding.spec
    if AxisType.Explicit in mesh.axis_types:
        inputs = jax.sharding.reshard(inputs, sharding)
    axes = set(mesh.axis_names) - set(mesh.manual_axes)
    return jax.shard_map(sort_shard, mesh=mesh, in_specs=spec, out_specs=spec, axis_names=axes)(inputs)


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

    def check_writable(self, out: Any) -> None:
        raise TypeError("JAX arrays are immutable, so there can be no out")

    def run(self, job: Job, inputs: Inputs, outputs: Shapes) -> tuple[Any, Any]:
        sharding = row_sharding(inputs[0]) if inputs[2] is None and job.keys else None
        keys, values = (
            compiled(job, outputs, inputs) if sharding is None else by_shard(sharding, job, outputs, inputs)
        )
        return keys, values
