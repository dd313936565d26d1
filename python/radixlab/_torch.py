"""PyTorch's tensors."""

from typing import Any

import torch
from torch.autograd import forward_ad
from torch.utils.dlpack import to_dlpack

from . import _core
from ._job import Job
from ._library import Library

# What Inductor's code allocates with, on the current GPU. torch.empty() takes longer than a kernel's launch.
_empty_on_gpu = torch._C._dynamo.guards._empty_strided_cuda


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


def run(job: Job, keys: Any, values: Any, offsets: Any, sorted_keys: Any, sorted_values: Any) -> None:
    """Library.run, written out: a small sort takes the GPU less time than a few Python calls take."""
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


class Torch(Library):
    name = "PyTorch"
    module = torch

    def adopt(self, array: Any) -> Any:
        if is_intercepted():
            raise TypeError(
                "under tracing, torch.func or a dispatch mode, use radixlab.torch.sort or argsort"
            )
        if not (array.is_cuda or array.is_cpu):
            raise TypeError(f"radixlab sorts on the CPU and on CUDA devices, not on {array.device}")
        if array.layout is not torch.strided or array.is_nested:
            raise TypeError(f"radixlab cannot sort a {'nested' if array.is_nested else array.layout} tensor")
        return array

    def device(self, array: Any) -> object:
        return array.device

    def on_gpu(self, array: Any) -> bool:
        return bool(array.is_cuda)

    def threads(self) -> int:
        return int(torch.get_num_threads())

    def is_word(self, dtype: Any) -> bool:
        return dtype.itemsize in (4, 8) and not dtype.is_complex

    def records_gradient(self, array: Any) -> bool:
        return bool(array.requires_grad and torch.is_grad_enabled()) or in_forward_ad()

    def detach(self, array: Any) -> Any:
        return array.detach() if array.requires_grad else array

    def contiguous(self, array: Any) -> Any:
        return array.contiguous().resolve_neg()

    def integers(self, numbers: list[int], like: Any) -> Any:
        return torch.tensor(numbers, dtype=torch.int64, device="cpu").to(like.device, non_blocking=True)

    def positions(self, count: int, like: Any) -> Any:
        return torch.arange(count, device=like.device)

    def empty(self, shape: tuple[int, ...], dtype: Any, like: Any) -> Any:
        return like.new_empty(shape, dtype=dtype)

    def take(self, array: Any, positions: Any) -> Any:
        return array.reshape(-1).index_select(0, positions.reshape(-1)).reshape(positions.shape)

    def can_sort_into(self, out: Any) -> bool:
        # For the others copy_() knows what autograd allows.
        return bool(out.is_contiguous() and not (out.is_neg() or out.requires_grad or out.is_inference()))

    def mark_written(self, out: Any) -> None:
        torch.autograd.graph.increment_version(out)

    def export(self, array: Any) -> object:
        return None if array is None else to_dlpack(array)

    def run(self, job: Job, inputs: tuple[Any, Any, Any], outputs: tuple[Any, Any]) -> tuple[Any, Any]:
        # torch.compile must not trace the call, or it might keep the stream or the device as a constant.
        untraced = torch.compiler.disable(run) if torch.compiler.is_compiling() else run
        untraced(job, *inputs, *outputs)
        return outputs
