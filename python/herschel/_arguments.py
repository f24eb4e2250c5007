"""Checks and defaults that several calls share."""

import operator
import os
import sys
import time
import warnings
from collections.abc import Iterable
from typing import SupportsIndex, TypeAlias

from . import _native

StrPath: TypeAlias = str | os.PathLike[str]

_latest: tuple[object, _native.Machine] | None = None


def whole(name: str, value: SupportsIndex, least: int = 0, most: int = 2**32 - 1) -> int:
    """The value, if it is an integer in the range."""
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be an integer, not {type(value).__name__}") from None
    if not least <= number <= most:
        raise ValueError(f"{name} must be from {least:,} to {most:,}")
    return number


def several(name: str, numbers: Iterable[SupportsIndex], count: int) -> list[int]:
    """The numbers, if they are so many integers."""
    try:
        integers = [operator.index(number) for number in numbers]
    except TypeError:
        raise TypeError(f"{name} must be {count} integers, not {numbers!r}") from None
    if len(integers) != count:
        raise ValueError(f"{name} must be {count} integers, not {len(integers)}")
    return integers


def machine(engine: str = "auto", threads: int | None = None, memory: int | None = None) -> _native.Machine:
    """How a call may use the machine."""
    threads = None if threads is None else whole("threads", threads, 1, 4096)
    memory = None if memory is None else whole("memory, in bytes,", memory, 8 << 20, 2**64 - 1)
    global _latest
    # Asking the system for its cores and free memory costs more than a small step, so an answer serves for a second.
    question, latest = (int(time.monotonic()), engine, threads, memory), _latest
    if latest is None or latest[0] != question:
        latest = _latest = question, _native.Machine(engine, threads, memory)
    return latest[1]


def limits(timeout: float | None, period: SupportsIndex | None) -> tuple[float | None, SupportsIndex | None]:
    """An inquiry's timeout and the period to try first, if they are above 0."""
    if timeout is not None and not timeout > 0:
        raise ValueError("timeout must be a time above 0, in seconds")
    if period is not None and operator.index(period) < 1:
        raise ValueError("period must be a whole number above 0")
    return timeout, period


def warn(messages: Iterable[str]) -> None:
    """Issues warnings that point at the user's line."""
    for message in messages:
        frame, level = sys._getframe(), 1
        while frame.f_back and frame.f_code.co_filename.startswith(os.path.dirname(__file__) + os.sep):
            frame, level = frame.f_back, level + 1
        warnings.warn(message, stacklevel=level)
