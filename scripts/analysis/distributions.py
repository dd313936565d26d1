"""The families of generated inputs, as docs/distributions.md defines them."""

from .rows import Job

STANDARD = (
    *("uniform", "gaussian", "and2", "and3", "and5", "zipf", "exponential", "rootdup", "few", "equal"),
    *("sorted", "reversed", "nearly-sorted", "staggered", "narrow", "outlier", "morton", "splat"),
)
# A sort can notice these and skip its work, so they would flatter any mean.
ORDERED = ("equal", "sorted", "reversed")
ADVERSARIAL = ("overfull", "tiny-buckets", "long-prefix", "half-equal", "nested")
WORKLOADS = {
    "logits": ("f32", ""),
    "activations": ("f32", ""),
    "scores": ("f32", ""),
    "nullable": ("i32", ""),
    "experts": ("i32", "0:7"),
    "cells": ("u32", "0:21"),
    "morton": ("u32", "0:30"),
    "tokens": ("i64", ""),
    "edges": ("u64", ""),
    "bursts": ("i64", ""),
    "coo": ("u64", "0:40"),
    "splat": ("u64", "0:45"),
}


def dist_rank(dist: str) -> tuple[int, str]:
    return STANDARD.index(dist) if dist in STANDARD else len(STANDARD), dist


def is_workload(job: Job) -> bool:
    """With another key type or bit range, in segments, or in another call than the plain sort, a workload's
    keys are just a distribution."""
    kind = job.kind
    return WORKLOADS.get(job.dist) == (kind.key, kind.bits) and not (
        kind.segments or kind.options or kind.argsort
    )
