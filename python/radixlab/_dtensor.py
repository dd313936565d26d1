"""Lets the operators take a DTensor. Its shards stay where they are unless they cut the sorted dimension."""

from typing import Any

import torch
from torch.distributed.tensor import Replicate, Shard
from torch.distributed.tensor.experimental import register_sharding

from ._torch_operators import checked_dim


def register(operator: Any, results: int) -> None:
    def placements(t: Any, dim: int = -1, *_others: Any) -> list[Any]:
        sorted_dim = checked_dim(dim, t.ndim)
        choices = [Replicate(), *(Shard(other) for other in range(t.ndim) if other != sorted_dim)]
        return [([choice] * results, [choice]) for choice in choices]

    register_sharding(operator)(placements)


register(torch.ops.radixlab.argsort.default, 1)
for name in "sort", "_sort", "select", "_select":
    register(getattr(torch.ops.radixlab, name).default, 2)
