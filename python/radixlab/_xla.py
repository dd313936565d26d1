"""The calls of xla.c. Each takes `shapes` and `inputs` as _jax.py has them, and returns a list of results."""

import functools
from typing import Any

import jax
import jax.numpy as jnp
import numpy
from jax.extend.core import Primitive
from jax.extend.mlir import ir
from jax.interpreters import mlir, xla

from . import _core
from ._job import Job

for target in "radixlab_rows", "radixlab_segments":
    jax.ffi.register_ffi_target(target, _core.xla_handler(False), platform="cpu")
    jax.ffi.register_ffi_target(target, _core.xla_handler(True), platform="CUDA")
jax.ffi.register_ffi_target_as_batch_partitionable("radixlab_rows")


def call_in_segments(job: Job, shapes: Any, inputs: Any) -> Any:
    arguments = jax.tree.leaves(inputs)
    aliases: dict[int, int] = {}
    for source, result in zip(inputs, shapes, strict=False):
        if job.leaves_gaps and result is not None:  # what it holds outside all segments
            aliases[len(arguments)] = len(aliases)
            arguments.append(jnp.full(result.shape, -1, result.dtype) if source is None else source)
    call = jax.ffi.ffi_call("radixlab_segments", jax.tree.leaves(shapes), input_output_aliases=aliases)
    return call(*arguments, job=numpy.array(job, "int64"))


def call_in_rows(job: Job, shapes: Any, inputs: Any) -> Any:
    """Each device sorts its own rows. That takes a primitive, since ffi_call cannot tell XLA so."""
    return ROWS.bind(*jax.tree.leaves(inputs), job=job, shapes=tuple(jax.tree.leaves(shapes)))


def types_of_results(keys: Any, *_values: Any, job: Job, shapes: Any) -> list[Any]:
    sharding = keys.sharding.update(spec=jax.P(*tuple(keys.sharding.spec)[:-1], None))
    return [
        keys.update(shape=one.shape, dtype=one.dtype, sharding=sharding, weak_type=False) for one in shapes
    ]


def sharding_rule(arguments: Any, results: Any) -> Any:
    """Shardy's text for: all arrays share every axis but the last, which must be whole."""
    sizes = [*arguments[0].shape, results[0].shape[-1]]
    *rows, key, rank = names = [chr(ord("i") + i) if i < 18 else f"z_{i - 17}" for i in range(len(sizes))]
    sources = ", ".join(f"[{', '.join([*rows, key])}]" for _ in arguments)
    targets = ", ".join(f"[{', '.join([*rows, rank])}]" for _ in results)
    factors = ", ".join(f"{name}={size}" for name, size in zip(names, sizes, strict=True))
    rule = f"({sources})->({targets}) {{{factors}}} need_replication={{{key}, {rank}}}, custom"
    return ir.Attribute.parse(f"#sdy.op_sharding_rule<{rule}>")


def lower(context: Any, *arguments: Any, job: Job, shapes: Any) -> Any:
    row_axes = ir.StringAttr.get(str(context.avals_in[0].ndim - 1))
    attributes = {"mhlo.frontend_attributes": ir.DictAttr.get({"num_batch_dims": row_axes})}
    if jax.config.jax_use_shardy_partitioner:
        attributes["sdy.sharding_rule"] = sharding_rule(context.avals_in, shapes)
    rule = jax.ffi.ffi_lowering("radixlab_rows", extra_attributes=attributes)
    return rule(context, *arguments, job=numpy.array(job, "int64"))


ROWS = Primitive("radixlab_rows")
ROWS.multiple_results = True
ROWS.def_impl(functools.partial(xla.apply_primitive, ROWS))
ROWS.def_abstract_eval(types_of_results)
mlir.register_lowering(ROWS, lower)
