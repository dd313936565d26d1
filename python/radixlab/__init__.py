"""Radix sorts and selection for NumPy, PyTorch, CuPy and JAX arrays, on the CPU or on the array's own GPU.

`radixlab.torch` has drop-in replacements for `torch.sort`, `torch.topk` and their relatives.
"""

import importlib
from types import ModuleType
from typing import TYPE_CHECKING

from ._core import VERSION, require_gpu
from ._selection import median, quantile, topk
from ._sorting import argsort, lexsort, sort, sort_pairs

__all__ = ["argsort", "lexsort", "median", "quantile", "require_gpu", "sort", "sort_pairs", "topk"]
__version__ = VERSION

if TYPE_CHECKING:
    from . import torch as torch
else:

    def __getattr__(name: str) -> ModuleType:
        # PyTorch is optional and slow to import, so `radixlab.torch` loads on first use.
        if name == "torch":
            return importlib.import_module(".torch", __name__)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
