"""What bench_python.py times. Each library's side is its default call."""

from .arrays import with_cupy, with_jax, with_numpy
from .model import Case, Library, Side
from .tensors import with_torch

__all__ = ["LIBRARIES", "Case", "Library", "Side"]

LIBRARIES = {"torch": with_torch, "jax": with_jax, "cupy": with_cupy, "numpy": with_numpy}
