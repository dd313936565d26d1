"""The cases of PyTorch."""

import itertools
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import radixlab

from .model import Case, Library, Shape, Side
from .steps import steps

DEVICE = "cuda"
DTYPES = {"f32": "float32", "i64": "int64", "bf16": "bfloat16", "u8": "uint8"}
LENGTHS = [1000, *(1 << power for power in range(12, 27, 2))]
ROWS = [(1, 128256), (8, 128256), (64, 128256), (32, 32), (1 << 19, 32), (1 << 16, 256), (4096, 4096)]
CALLS = ("sort", "topk", "kthvalue", "median")
# For every call along both axes, and the few of those that also run backward or compiled.
SHAPES = [(8, 8), (64, 256), (768, 128), (1024, 1024), (1 << 19, 32), (64, 128256)]
BACKWARD_SHAPES = [(64, 256), (4096, 4096)]
COMPILED = {"sort": [(32, 32), (4096, 64), (1 << 19, 32)], "topk": [(64, 256), (64, 128256)]}


def tensor_case(
    torch: Any, call: str, key_type: str, shape: Shape, axis: str = "last", mode: str = "eager"
) -> Case:
    """The mode is eager or compile, or has the words enable, backward or both."""
    dim, words = -1 if axis == "last" else 0, mode.split()
    t = torch.empty(shape if dim else shape[::-1], dtype=getattr(torch, DTYPES[key_type]), device=DEVICE)
    t = t.normal_() if t.is_floating_point() else t.random_(torch.iinfo(t.dtype).min, None)
    t = t.squeeze(0).requires_grad_("backward" in words)
    k = {"topk": min(50, shape[1] // 4), "kthvalue": shape[1] // 4}.get(call)
    arguments = (dim,) if k is None else (k, dim)

    def side(module: Any) -> Callable[[], Any]:
        function = getattr(module, call)
        if mode == "compile":
            return partial(torch.compile(lambda t: function(t, *arguments), fullgraph=True, dynamic=False), t)
        forward = partial(function, t, *arguments)
        return partial(gradient, forward) if "backward" in words else forward

    def gradient(forward: Callable[[], Any]) -> Any:
        values = forward()[0]
        return torch.autograd.grad(values, t, values)

    def checked_part(result: Any) -> Any:
        """PyTorch may take keys that tie in any order."""
        if "backward" in words:
            return result[0].sort(dim).values
        return result[0], t.gather(dim, result[1] if result[1].ndim == t.ndim else result[1].unsqueeze(dim))

    if mode == "compile":
        torch.compiler.reset()
    ours = Side(side(torch), radixlab.torch.enable) if "enable" in words else Side(side(radixlab.torch))
    return Case(call, key_type, shape, Side(side(torch)), ours, mode, axis, k, checked_part)


def torch_cases(torch: Any) -> Iterator[Case]:
    torch.manual_seed(1)
    axes = ("last", "first")
    kinds = [
        *(("sort", key_type, (1, length), "last", "eager") for key_type in DTYPES for length in LENGTHS),
        *(("sort", "f32", shape, "last", "eager") for shape in ROWS),
        *itertools.product(CALLS, ["f32"], SHAPES, axes, ["eager", "enable"]),
        *itertools.product(CALLS, ["f32"], BACKWARD_SHAPES, axes, ["backward", "enable backward"]),
        *((call, "f32", shape, "last", "compile") for call in COMPILED for shape in COMPILED[call]),
    ]
    for kind in dict.fromkeys(kinds):
        yield tensor_case(torch, *kind)
    for name, key_type, shape, k, step in steps(torch, DEVICE):
        yield Case(name, key_type, shape, Side(step), Side(step, radixlab.torch.enable), "step", k=k)


def with_torch(torch: Any) -> Library:
    def peak_bytes(call: Callable[[], Any]) -> int:
        before = torch.cuda.memory_allocated()
        torch.cuda.reset_peak_memory_stats()
        call()
        return int(torch.cuda.max_memory_allocated() - before)

    def equal(*results: Any) -> bool:
        return all(
            map(torch.equal, *(result if isinstance(result, tuple) else [result] for result in results))
        )

    name, cases = torch.cuda.get_device_name(), torch_cases(torch)
    return Library(torch, name, cases, equal, lambda _: torch.cuda.synchronize(), peak_bytes)
