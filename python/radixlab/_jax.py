"""JAX's arrays. They are immutable and hide their stream, so the sort runs inside an XLA computation.

XLA allocates the results and the scratch, and calls back with those buffers and its stream. The same path
therefore works under jax.jit.
"""

import functools
from typing import Any

import jax
import jax.numpy as jnp
import numpy
from jax.experimental.buffer_callback import buffer_callback

from . import _core
from ._job import Job
from ._library import Library

DLPACK_CPU = 1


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


def stage(job: Job, shapes: tuple[Any, Any], inputs: tuple[Any, Any, Any], initial: tuple[Any, ...]) -> Any:
    size = _core.scratch_bytes(job) if job.gpu else 0
    scratch = jax.ShapeDtypeStruct((size,), "uint8") if size else None
    call = buffer_callback(
        functools.partial(sort_buffers, job),
        (*shapes, scratch),
        input_output_aliases={i: i for i in range(len(initial))},  # results that start with contents
        vmap_method="sequential",
    )
    return call(*initial, inputs=inputs)[:2]


compiled = jax.jit(stage, static_argnums=(0, 1))


class Jax(Library):
    name = "JAX"
    module = jnp

    def device(self, array: Any) -> object:
        return None  # JAX checks this itself

    def on_gpu(self, array: Any) -> bool:
        traced = isinstance(array, jax.core.Tracer)
        platform = jax.default_backend() if traced else next(iter(array.devices())).platform
        if platform not in ("cpu", "gpu"):
            raise TypeError(f"radixlab sorts on the CPU and on CUDA devices, not on {platform}")
        return bool(platform == "gpu")

    def index_dtype(self) -> Any:
        return jax.dtypes.canonicalize_dtype("int64")

    def detach(self, array: Any) -> Any:
        return jax.lax.stop_gradient(array) if isinstance(array, jax.core.Tracer) else array

    def contiguous(self, array: Any) -> Any:
        return array

    def integers(self, numbers: list[int], like: Any) -> Any:
        return jnp.array(numbers, self.index_dtype())

    def positions(self, count: int, like: Any) -> Any:
        return jnp.arange(count)

    def empty(self, shape: tuple[int, ...], dtype: Any, like: Any) -> Any:
        if jax.dtypes.canonicalize_dtype(dtype) != dtype:
            raise TypeError(f"JAX has {numpy.dtype(dtype)} only with jax_enable_x64")
        return jax.ShapeDtypeStruct(shape, dtype)

    def assign(self, target: Any, source: Any) -> Any:
        return jnp.full(target.shape, source, target.dtype) if isinstance(source, int) else source

    def check_writable(self, out: Any) -> None:
        raise TypeError("JAX arrays are immutable, so there can be no out")

    def run(self, job: Job, inputs: tuple[Any, Any, Any], outputs: tuple[Any, Any]) -> tuple[Any, Any]:
        shapes = tuple(None if a is None else jax.ShapeDtypeStruct(a.shape, a.dtype) for a in outputs)
        if job.keys:
            initial = tuple(a for a in outputs if a is not None) if job.offset_bytes else ()
            keys, values = compiled(job, shapes, inputs, initial)
        else:
            keys, values = (None if a is None else jnp.zeros_like(inputs[0], a.dtype) for a in shapes)
        return keys, values
