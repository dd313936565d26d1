"""Whole steps of common programs in plain PyTorch, which know nothing of radixlab."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from .model import Shape

Step = tuple[str, str, Shape, int | None, Callable[[], Any]]  # name, key type, shape, k, and the step


def top_k_sampling(logits: Any, noise: Any, k: int) -> Any:
    """The greatest probability over exponential noise is a sample."""
    values, tokens = logits.topk(k)
    return tokens.gather(1, (values.softmax(1) / noise[:, :k]).argmax(1, keepdim=True))


def top_p_sampling(logits: Any, noise: Any) -> Any:
    values, tokens = logits.sort(descending=True)
    shares = values.softmax(1)
    kept = shares.masked_fill(shares.cumsum(1) - shares > 0.9, 0)
    return tokens.gather(1, (kept / noise).argmax(1, keepdim=True))


def expert_routing(scores: Any, k: int) -> Any:
    """Chooses each token's experts, and groups the tokens by expert."""
    values, experts = scores.topk(k)
    order = experts.flatten().argsort(stable=True)
    return order // k, values.softmax(1).flatten()[order]


def edge_sorting(edges: Any, nodes: int) -> Any:
    return edges[:, (edges[0] * nodes + edges[1]).argsort()]


def steps(torch: Any, device: str) -> Iterator[Step]:
    for shape in (1, 128256), (64, 128256):
        logits = torch.randn(shape, device=device)
        noise = torch.empty_like(logits).exponential_()
        yield "top-k sampling", "f32", shape, 50, partial(top_k_sampling, logits, noise, 50)
        yield "top-p sampling", "f32", shape, None, partial(top_p_sampling, logits, noise)
    for shape in (64, 256), (16384, 256):
        yield "expert routing", "f32", shape, 8, partial(expert_routing, torch.randn(shape, device=device), 8)
    for count in 1 << 16, 1 << 24:
        keys, edges = torch.randn(count, device=device), torch.randint(count // 16, (2, count), device=device)
        yield "quantile", "f32", (1, count), None, partial(keys.quantile, 0.99)
        yield "edge sorting", "i64", (1, count), None, partial(edge_sorting, edges, count // 16)
