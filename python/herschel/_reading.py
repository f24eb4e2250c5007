"""The keywords that say how a pattern is read and placed."""

import os
from collections.abc import Iterable, Sequence
from typing import TypeAlias, TypedDict

from . import _native
from ._arguments import StrPath, machine, several, whole

# A document, its warnings, and whether its source holds more than was read.
Reading: TypeAlias = tuple[_native.Document, list[str], bool]


class ReadOptions(TypedDict, total=False):
    """The keywords of `Pattern`."""

    rule: str | None
    board: tuple[int, int] | None
    wrap: bool
    plane: bool
    at: tuple[int, int] | None
    size: int | tuple[int, int] | None
    invert: bool
    clip: bool
    strict: bool
    rule_dirs: StrPath | Sequence[StrPath]
    memory: int | None


def reader_for(
    rule: str | None = None,
    board: tuple[int, int] | None = None,
    wrap: bool = False,
    plane: bool = False,
    at: tuple[int, int] | None = None,
    size: int | tuple[int, int] | None = None,
    invert: bool = False,
    clip: bool = False,
    strict: bool = False,
    rule_dirs: StrPath | Sequence[StrPath] = (),
    memory: int | None = None,
    beside: StrPath | None = None,
) -> _native.Reader:
    """Checks the keywords. The file that `rule` names may lie `beside` a pattern's."""
    if board is not None:
        width, height = (whole("a board's side", side, 1, 2 * 10**9) for side in several("board", board, 2))
        board = width, height
    elif wrap:
        raise ValueError("wrap needs a board")
    if at is not None:
        x, y = several("at", at, 2)
        at = x, y
    folders = [rule_dirs] if isinstance(rule_dirs, str | os.PathLike) else rule_dirs
    scale, limit = None if size is None else _spelt(size), machine(memory=memory).memory()
    return _native.Reader(rule, board, wrap, plane, at, scale, invert, clip, strict, folders, limit, beside)


def _spelt(size: int | tuple[int, int]) -> str:
    sides = several("size", size, 2) if isinstance(size, Iterable) else [size]
    return "x".join(str(whole("size", side, 1)) for side in sides)
