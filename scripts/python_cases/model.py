"""A case, and the library that it belongs to."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import Any

Shape = tuple[int, int]  # how many sorts, and the keys in each


@dataclass
class Side:
    call: Callable[[], Any]
    setting: Callable[[], AbstractContextManager[Any]] = nullcontext  # entered before the clock starts


@dataclass
class Case:
    call: str
    key_type: str
    shape: Shape
    peer: Side
    ours: Side
    mode: str = "eager"
    axis: str = "last"
    k: int | None = None
    checked_part: Callable[[Any], Any] = lambda result: result  # what the two sides must agree on


@dataclass
class Library:
    module: Any
    device: str
    cases: Iterator[Case]
    equal: Callable[[Any, Any], bool]
    wait: Callable[[Any], object] = lambda result: None
    peak_bytes: Callable[[Callable[[], Any]], int | None] = lambda call: None
