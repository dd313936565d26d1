"""Where among the sorted keys a quantile lies, by each of NumPy's methods.

The arithmetic is done on the host, with NumPy, in the order and the precision that give NumPy's roundings.
"""

import functools
from typing import Any, NamedTuple

import numpy

from ._job import name_of

# Hyndman and Fan's alpha and beta, for the methods that interpolate at a plotting position.
PLOTTING_POSITIONS = {
    "interpolated_inverted_cdf": (0.0, 1.0),
    "hazen": (0.5, 0.5),
    "weibull": (0.0, 0.0),
    "median_unbiased": (1 / 3, 1 / 3),
    "normal_unbiased": (3 / 8, 3 / 8),
}
ROUNDINGS = {"lower": numpy.floor, "higher": numpy.ceil, "nearest": numpy.rint}
PICKING_METHODS = ("inverted_cdf", "closest_observation", *ROUNDINGS)
METHODS = ("linear", "midpoint", "averaged_inverted_cdf", *PLOTTING_POSITIONS, *PICKING_METHODS)
MOST_REMEMBERED = 128  # a call with more quantiles than this is not cached


class Places(NamedTuple):
    """Quantile i is key[near[i]] + (key[high[i]] - key[low[i]]) * weights[i], among the sorted keys."""

    shape: tuple[int, ...]  # of q
    dtype: str  # of the result
    low: list[int]
    high: list[int]
    near: list[int]  # the nearer of low and high
    weights: list[float] | None  # None if the quantiles are keys as they stand


def locate(q: Any, count: int, method: str, key_dtype: str) -> Places:
    if method not in METHODS:
        raise ValueError(f"method must be one of {', '.join(METHODS)}; not {method!r}")
    shares, is_number = shares_of(q), type(q) in (int, float)
    if shares.size > MOST_REMEMBERED:
        return places_of(shares, is_number, count, method, key_dtype)
    return remembered_places(
        shares.tobytes(), shares.dtype, shares.shape, is_number, count, method, key_dtype
    )


@functools.lru_cache(maxsize=256)
def remembered_places(shares: bytes, dtype: Any, shape: tuple[int, ...], *others: Any) -> Places:
    """Finding the places takes longer than a small selection. The shares are bytes, so that they hash."""
    return places_of(numpy.frombuffer(shares, dtype).reshape(shape), *others)


def places_of(shares: Any, is_number: bool, count: int, method: str, key_dtype: str) -> Places:
    outside = shares[~((shares >= 0) & (shares <= 1))]
    if outside.size:
        raise ValueError(f"q must be from 0 to 1, not {outside[0]}")
    shape, are_ends = shares.shape, shares.dtype.kind != "f"
    share_dtype = "float64" if are_ends else shares.dtype
    dtype = result_dtype(key_dtype, None if is_number else share_dtype)
    shares = shares.ravel().astype(numpy.promote_types(share_dtype, "float32"))  # float16 cannot hold a rank
    ranks = fractional_ranks(shares, count, method)
    below = numpy.floor(ranks)
    low = below.astype("int64").clip(0, count - 1)
    if method in PICKING_METHODS or (method == "linear" and are_ends):
        return Places(shape, key_dtype, low.tolist(), low.tolist(), low.tolist(), None)

    fractions = ranks - below
    if method == "averaged_inverted_cdf":
        fractions = numpy.where(fractions == 0, 0.5, 1).astype(shares.dtype)
    high = (below.astype("int64") + 1).clip(0, count - 1)
    near = numpy.where(fractions < 0.5, low, high)
    weights = numpy.where(fractions < 0.5, fractions, fractions - 1).astype(numpy_name(dtype))
    return Places(shape, dtype, low.tolist(), high.tolist(), near.tolist(), weights.tolist())


def numpy_name(dtype: str) -> str:
    """NumPy has no bfloat16, and float32 holds every one."""
    return "float32" if dtype == "bfloat16" else dtype


def shares_of(q: Any) -> Any:
    # tolist() reads an array of any library, on any device.
    shares = numpy.array(q.tolist(), numpy_name(name_of(q.dtype))) if hasattr(q, "dtype") else numpy.array(q)
    if shares.dtype.kind not in "biuf":
        raise TypeError(f"q must be a number or an array of numbers, not {q!r}")
    return shares


def fractional_ranks(shares: Any, count: int, method: str) -> Any:
    """Counted from 0. They may lie a little outside the keys."""
    if method in PLOTTING_POSITIONS:
        alpha, beta = PLOTTING_POSITIONS[method]
        return count * shares + (alpha + shares * (1 - alpha - beta)) - 1
    if method == "averaged_inverted_cdf":
        return count * shares - 1
    if method == "inverted_cdf":
        return numpy.ceil(count * shares - 1)
    if method == "closest_observation":
        return numpy.rint(count * shares) - 1
    ranks = (count - 1) * shares
    if method == "midpoint":
        return (numpy.floor(ranks) + numpy.ceil(ranks)) / 2
    return ROUNDINGS[method](ranks) if method in ROUNDINGS else ranks


def result_dtype(key_dtype: str, share_dtype: Any) -> str:
    """NumPy's promotion, in which a Python number has no dtype."""
    if share_dtype is None:
        return key_dtype if "float" in key_dtype else "float64"
    return str(numpy.promote_types(numpy_name(key_dtype), share_dtype))
