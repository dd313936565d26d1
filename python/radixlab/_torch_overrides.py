"""Puts radixlab behind PyTorch's own operators. argsort, msort and quantile call its sort.

These kernels run below autograd, vmap and subclasses, so PyTorch's rules for those still apply. Each returns
None for a call that it leaves to PyTorch, which includes every call that is in error.
"""

import threading
import warnings
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from . import _core
from . import _torch_operators as operators
from ._torch_operators import Pair, select_kernel

# PyTorch takes these in all the operators.
DTYPES = {torch.uint8, torch.int8, torch.int16, torch.int32, torch.int64}
DTYPES |= {torch.float16, torch.bfloat16, torch.float32, torch.float64}

# From how many keys radixlab is quicker on an H100: in contiguous rows, and where it must transpose them.
FEWEST_KEYS = {
    "sort": (1, 1 << 20),
    "topk": (1, 1 << 20),
    "kthvalue": (1 << 18, 1 << 20),
    "median": (1 << 22, 1 << 22),
}
LONG_ROW = 1 << 15  # which it is always quicker at
FEWEST_KEYS_OF_ALL = 1 << 20  # for their median, which PyTorch finds by a sort


def takes(name: str, t: Tensor, dim: int) -> bool:
    if not (-t.ndim <= dim < t.ndim and t.dtype in DTYPES):
        return False
    count, length = t.numel(), t.shape[dim]
    if count and length >= LONG_ROW:
        return True
    if dim in (-1, t.ndim - 1) and t.is_contiguous():
        return bool(count >= FEWEST_KEYS[name][0])
    # PyTorch sorts such columns where they are in less time than it takes to transpose them.
    return bool(count >= FEWEST_KEYS[name][1] and not (name == "sort" and 16 < length <= 32))


def sort(t: Tensor, *, stable: bool | None, dim: int = -1, descending: bool = False) -> Pair | None:
    return operators.sort_kernel(t, dim, descending) if stable is not None and takes("sort", t, dim) else None


def topk(t: Tensor, k: int, dim: int = -1, largest: bool = True, _sorted: bool = True) -> Pair | None:
    return select_kernel(t, dim, largest, 0, k) if takes("topk", t, dim) and 0 <= k <= t.shape[dim] else None


def kthvalue(t: Tensor, k: int, dim: int = -1, keepdim: bool = False) -> Pair | None:
    if not (takes("kthvalue", t, dim) and 1 <= k <= t.shape[dim]):
        return None
    return operators.one_rank(t, dim, False, k - 1, keepdim, select_kernel)


def median(t: Tensor, dim: int, keepdim: bool = False) -> Pair | None:
    return operators.median(t, dim, keepdim, select_kernel) if takes("median", t, dim) else None


def median_of_all(t: Tensor) -> Tensor | None:
    result = median(t.reshape(-1), 0) if t.numel() >= FEWEST_KEYS_OF_ALL else None
    return None if result is None else result[0]


KERNELS: dict[str, Callable[..., Any]] = {
    "sort.stable": sort,
    "topk": topk,
    "kthvalue": kthvalue,
    "median.dim": median,
    "median": median_of_all,
}


def or_else(ours: Callable[..., Any], theirs: Any) -> Callable[..., Any]:
    def kernel(keyset: Any, *arguments: Any, **options: Any) -> Any:
        result = ours(*arguments, **options)
        return theirs.call_boxed(keyset, *arguments, **options) if result is None else result

    return kernel


class Overrides:
    """The kernels for one of PyTorch's dispatch keys."""

    def __init__(self, key: str) -> None:
        self.key = key
        self.library: Any = None
        self.lock = threading.Lock()

    def switch(self, on: bool) -> bool:
        """Returns whether they were on."""
        with self.lock:
            was_on = self.library is not None
            if on and not was_on:
                self.library = self.register()
            elif was_on and not on:
                self.library._destroy()
                self.library = None
            return was_on

    def register(self) -> Any:
        library = torch.library.Library("aten", "IMPL")
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "(?s).*Overriding a previously registered kernel")
            for name, ours in KERNELS.items():
                kernel = or_else(ours, torch.library.get_kernel(f"aten::{name}", self.key))
                library.impl(name, kernel, self.key, with_keyset=True, allow_override=True)
        return library


class Enabled:
    """On leaving a `with` block, puts things back as they were."""

    def __init__(self, overrides: Overrides) -> None:
        self.overrides = overrides
        self.was_on = overrides.switch(True)

    def __enter__(self) -> None:
        return

    def __exit__(self, *_exception: object) -> None:
        self.overrides.switch(self.was_on)


ON_CUDA = Overrides("CUDA")


def enable() -> Enabled:
    """Routes PyTorch's sort, argsort, msort, topk, kthvalue, median and quantile on CUDA through radixlab.

    It holds for every thread, until disable() or the end of a `with radixlab.torch.enable():` block.
    """
    if not hasattr(torch.library, "get_kernel"):
        raise RuntimeError(f"radixlab.torch.enable() needs PyTorch 2.9 or later, not {torch.__version__}")
    if torch.cuda.is_available():
        _core.require_gpu()
    return Enabled(ON_CUDA)


def disable() -> None:
    """Gives PyTorch its own kernels back."""
    ON_CUDA.switch(False)
