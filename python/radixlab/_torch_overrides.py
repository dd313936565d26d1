"""Puts radixlab behind PyTorch's own operators. The kernels are in pytorch/overrides.cpp."""

import functools
import warnings

import torch

from . import _core, _torch_operators  # noqa: F401 (it defines the operators)

ON_GPU = True  # the tests put the same kernels on the CPU


def switch(on: bool) -> bool:
    """Returns whether they were on."""
    return bool(torch.ops.radixlab._override(ON_GPU, on))


@functools.cache
def use_up_warning() -> None:
    """PyTorch warns the first time that any kernel is replaced, and from C++ no filter can catch that."""
    with warnings.catch_warnings(), torch.library._scoped_library("radixlab", "IMPL") as library:
        warnings.filterwarnings("ignore", "(?s).*Overriding a previously registered kernel")
        library.impl("_calls_taken", int, "CompositeExplicitAutograd")


class Enabled:
    """On leaving a `with` block, puts things back as they were."""

    def __init__(self, was_on: bool) -> None:
        self.was_on = was_on

    def __enter__(self) -> None:
        return

    def __exit__(self, *_exception: object) -> None:
        switch(self.was_on)


def enable() -> Enabled:
    """Routes PyTorch's sort, argsort, msort, topk, kthvalue, median and quantile on CUDA through radixlab.

    It holds for every thread, until disable() or the end of a `with radixlab.torch.enable():` block.
    """
    if ON_GPU and not (torch.version.cuda and torch.cuda.is_available()):
        return Enabled(False)
    if ON_GPU:
        _core.require_gpu()
    use_up_warning()
    return Enabled(switch(True))


def disable() -> None:
    """Gives PyTorch its own kernels back."""
    switch(False)
