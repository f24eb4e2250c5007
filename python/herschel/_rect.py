"""Boxes of cells."""

from typing import NamedTuple, TypeAlias

from ._arguments import several

Region: TypeAlias = tuple[int, int, int, int]


class Rect(NamedTuple):
    """A box of cells. x grows right and y grows down.

    Attributes:
        left: Its first column.
        top: Its first row.
        width: The number of its columns.
        height: The number of its rows.
    """

    left: int
    top: int
    width: int
    height: int


def rect_of(region: Region) -> Rect:
    """The box that an argument gives."""
    box = Rect(*several("a region (left, top, width, height)", region, 4))
    if min(box.width, box.height) < 0:
        raise ValueError("a region's width and height cannot be negative")
    return box
