"""PyTorch's tensors."""

from collections.abc import Callable
from typing import Any

import torch
from torch.nn import Parameter
from torch.utils.dlpack import to_dlpack

from ._job import Job
from ._library import Library, subclass_error
from ._torch_operators import in_forward_ad, is_intercepted

# PyTorch has few kernels for the wider unsigned types.
SIGNED = {torch.uint16: torch.int16, torch.uint32: torch.int32, torch.uint64: torch.int64}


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
        keys, values = torch.ops.radixlab._run(fields, *inputs, shape)
        return None if outputs[0] is None else keys, None if outputs[1] is None else values

    def launch(self, job: Job, inputs: tuple[Any, Any, Any], outputs: tuple[Any, Any]) -> None:
        torch.ops.radixlab._run_into.default(job, *inputs, *outputs)
