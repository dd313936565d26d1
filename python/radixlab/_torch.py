"""PyTorch's tensors."""

from collections.abc import Callable
from typing import Any

import torch
from torch.autograd import forward_ad
from torch.nn import Parameter
from torch.utils.dlpack import to_dlpack

from . import _core
from ._job import Job
from ._library import Library, subclass_error

# What Inductor's code allocates with, on the current GPU. torch.empty() takes longer than a kernel's launch.
_empty_on_gpu = torch._C._dynamo.guards._empty_strided_cuda

# PyTorch has few kernels for the wider unsigned types.
SIGNED = {torch.uint16: torch.int16, torch.uint32: torch.int32, torch.uint64: torch.int64}


def is_intercepted() -> bool:
    """Whether a tracer, transform or dispatch mode is watching. Those see only operators."""
    return bool(
        torch._C._len_torch_dispatch_stack()
        or torch._C._are_functorch_transforms_active()
        or torch._C._is_tracing()
    )


def in_forward_ad() -> bool:
    return bool(forward_ad._current_level >= 0)


def empty_like(t: Any, *dtypes: Any) -> list[Any]:
    """torch.empty_like, once for each dtype."""
    if t.is_cuda and t.is_contiguous() and t.get_device() == torch._C._cuda_getDevice():
        shape, strides = tuple(t.shape), t.stride()
        return [_empty_on_gpu(shape, strides, dtype) for dtype in dtypes]
    return [torch.empty_like(t, dtype=dtype) for dtype in dtypes]


def empty(t: Any, shape: tuple[int, ...], *dtypes: Any) -> list[Any]:
    """t.new_empty(shape), once for each dtype."""
    if not t.is_cuda or t.get_device() != torch._C._cuda_getDevice():
        return [t.new_empty(shape, dtype=dtype) for dtype in dtypes]
    strides = [1]
    for length in shape[:0:-1]:
        strides.insert(0, strides[0] * max(length, 1))
    return [_empty_on_gpu(shape, tuple(strides), dtype) for dtype in dtypes]


def run(job: Job, keys: Any, values: Any, offsets: Any, sorted_keys: Any, sorted_values: Any) -> None:
    """Library.launch, written out: a small sort takes the GPU less time than a few Python calls take."""
    stream = 0
    if job.gpu:
        device = keys.get_device()
        if device != torch._C._cuda_getDevice():
            with torch.cuda.device(device):
                run(job, keys, values, offsets, sorted_keys, sorted_values)
            return
        # What Triton's launcher calls. The public current_stream() builds an object, in microseconds.
        stream = torch._C._cuda_getCurrentRawStream(device)
    scratch = None
    if size := _core.scratch_bytes(job):
        scratch = (
            _empty_on_gpu((size,), (1,), torch.uint8) if job.gpu else keys.new_empty(size, dtype=torch.uint8)
        )
    _core.sort(
        job,
        stream,
        to_dlpack(keys),
        None if values is None else to_dlpack(values),
        None if offsets is None else to_dlpack(offsets),
        None if sorted_keys is None else to_dlpack(sorted_keys),
        None if sorted_values is None else to_dlpack(sorted_values),
        None if scratch is None else to_dlpack(scratch),
    )


def changes_operators(kind: Any) -> bool:
    """Whether a subclass of Tensor has rules of its own, as one with a mask, a unit or shards has."""
    own = (vars(base) for base in kind.__mro__[: kind.__mro__.index(torch.Tensor)] if base is not Parameter)
    return any("__torch_function__" in names or "__torch_dispatch__" in names for names in own)


class Torch(Library):
    name = "PyTorch"
    module = torch

    def call(
        self, array: Any, function: Callable[..., Any], arguments: tuple[Any, ...], options: dict[str, Any]
    ) -> Any:
        # The checks on `out` need its address, and quantile() needs NumPy itself and not PyTorch's likeness.
        untraced = self.is_traced(array) and (
            options.get("out") is not None or function.__name__ == "quantile"
        )
        return (torch.compiler.disable(function) if untraced else function)(*arguments, **options)

    def is_traced(self, array: Any) -> bool:
        return bool(torch.compiler.is_compiling())

    def adopt(self, array: Any) -> Any:
        if not self.is_traced(array) and is_intercepted():
            raise TypeError("under tracing, torch.func or a dispatch mode, use radixlab.torch's functions")
        if not (array.is_cuda or array.is_cpu):
            raise TypeError(f"radixlab sorts on the CPU and on CUDA devices, not on {array.device}")
        if array.layout is not torch.strided or array.is_nested:
            raise TypeError(f"radixlab cannot sort a {'nested' if array.is_nested else array.layout} tensor")
        if type(array) is not torch.Tensor and changes_operators(type(array)):
            raise subclass_error(array, "a Tensor")
        return array

    def device(self, array: Any) -> object:
        return array.device

    def on_gpu(self, array: Any) -> bool:
        return bool(array.is_cuda)

    def is_capturing(self, array: Any) -> bool:
        if not array.is_cuda or self.is_traced(array):
            return False
        with torch.cuda.device(array.device):
            return bool(torch.cuda.is_current_stream_capturing())

    def threads(self) -> int:
        return 0 if torch.compiler.is_compiling() else int(torch.get_num_threads())

    def is_word(self, dtype: Any) -> bool:
        return dtype.itemsize in (4, 8) and not dtype.is_complex

    def records_gradient(self, array: Any) -> bool:
        return bool(array.requires_grad and torch.is_grad_enabled()) or in_forward_ad()

    def detach(self, array: Any) -> Any:
        return array.detach() if array.requires_grad or in_forward_ad() else array

    def contiguous(self, array: Any) -> Any:
        return array.contiguous().resolve_neg()

    def convert(self, array: Any, dtype: str) -> Any:
        return array.to(getattr(torch, dtype))

    def from_list(self, numbers: list[Any], dtype: str, like: Any) -> Any:
        on_host = torch.tensor(numbers, dtype=getattr(torch, dtype), device="cpu")
        return on_host.to(like.device, non_blocking=True)

    def positions(self, count: int, like: Any) -> Any:
        return torch.arange(count, device=like.device)

    def empty(self, shape: tuple[int, ...], dtype: Any, like: Any) -> Any:
        return like.new_empty(shape, dtype=dtype)

    def take(self, array: Any, positions: Any) -> Any:
        if signed := SIGNED.get(array.dtype):
            return self.take(array.view(signed), positions).view(array.dtype)
        return array.reshape(-1).index_select(0, positions.reshape(-1)).reshape(positions.shape)

    def check_writable(self, out: Any) -> None:
        if out.requires_grad or out.is_inference():
            out[None][:0].zero_()  # writes nothing, and raises if autograd forbids writing

    def layout(self, out: Any) -> tuple[int, tuple[int, ...]]:
        return out.data_ptr(), tuple(stride * out.itemsize for stride in out.stride())

    def can_sort_into(self, out: Any) -> bool:
        # The others are left to copy_(), which tells autograd.
        return bool(out.is_contiguous() and not (out.is_neg() or out.requires_grad or out.is_inference()))

    def mark_written(self, out: Any) -> None:
        torch.autograd.graph.increment_version(out)

    def export(self, array: Any) -> object:
        return None if array is None else to_dlpack(array)

    def run(self, job: Job, inputs: tuple[Any, Any, Any], outputs: tuple[Any, Any]) -> tuple[Any, Any]:
        if not self.is_traced(inputs[0]):
            return super().run(job, inputs, outputs)
        fields = [int(field) if isinstance(field, bool) else field for field in job]
        shape = (outputs[1] if outputs[0] is None else outputs[0]).shape
        dtypes = [None if output is None else output.dtype for output in outputs]
        results = torch.ops.radixlab._run(fields, *inputs, shape, *dtypes)
        return None if outputs[0] is None else results[0], None if outputs[1] is None else results[-1]

    def launch(self, job: Job, inputs: tuple[Any, Any, Any], outputs: tuple[Any, Any]) -> None:
        run(job, *inputs, *outputs)


def fake_run(_job: Any, keys: Any, _values: Any, _offsets: Any, shape: Any, *dtypes: Any) -> list[Any]:
    return [keys.new_empty(shape, dtype=dtype) for dtype in dtypes if dtype is not None]


def run_compiled(
    fields: list[int], keys: Any, values: Any, offsets: Any, shape: Any, *dtypes: Any
) -> list[Any]:
    """Torch.run as an operator, so that a compiled graph finds the stream and the threads when it runs."""
    job = Job._make(fields)
    first, second = (None if dtype is None else keys.new_empty(shape, dtype=dtype) for dtype in dtypes)
    job = job._replace(threads=job.threads or torch.get_num_threads())
    results = Library.run(Torch(), job, (keys, values, offsets), (first, second))
    return [result for result in results if result is not None]


torch.library.define(
    "radixlab::_run",
    "(SymInt[] job, Tensor keys, Tensor? values, Tensor? offsets, SymInt[] shape, ScalarType? key_dtype, "
    "ScalarType? value_dtype) -> Tensor[]",
    tags=(torch.Tag.pt2_compliant_tag, torch.Tag.needs_fixed_stride_order),
)
torch.library.impl("radixlab::_run", ("cpu", "cuda"), run_compiled)
torch.library.register_fake("radixlab::_run", fake_run)
