"""Finding and replacing across the edges of a torus. The library does both on the plane, so the torus is unrolled."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ._arguments import machine, warn
from ._native import Document, Reader


class _Torus(NamedTuple):
    """A side of 0 has no end."""

    width: int
    height: int

    def lap(self, cells: Document, dx: int = 0, dy: int = 0, rim: int = 0) -> Document:
        """Those in one lap, which is moved by dx and dy from the board and has a rim."""
        left, top, width, height = cells.bounds() or (0, 0, 0, 0)
        if self.width:
            left, width = dx - self.width // 2 - rim, self.width + 2 * rim
        if self.height:
            top, height = dy - self.height // 2 - rim, self.height + 2 * rim
        return cells.cropped((left, top, width, height))

    def unrolled(self, document: Document, rim: int) -> Document:
        """Its cells on the plane, repeated as far as `rim` beyond the board."""
        cells = _on_grid(document, None)
        for dx, dy in ((self.width, 0), (0, self.height)):
            side, laps = dx + dy, 1
            while side and laps // 2 * side < rim:
                ahead, behind = cells.shifted(laps * dx, laps * dy), cells.shifted(-laps * dx, -laps * dy)
                cells, laps = self.lap(cells.union(ahead).union(behind), rim=rim), 3 * laps
        return cells


def find(document: Document, part: Document, margin: int) -> Document:
    """On a torus, each copy is given once: by the shift that puts the corner of the part's box on the board."""
    torus, box = _torus_of(document), part.bounds()
    if torus is None or box is None:
        return document.find(part, margin)
    places = torus.unrolled(document, max(box[2:]) + margin).find(part, margin)
    return torus.lap(places, -box[0], -box[1])


def replace(document: Document, pairs: Sequence[tuple[Document, Document]], margin: int) -> Document:
    """On a torus, new cells go round it."""
    torus = _torus_of(document)
    if torus is None:
        return document.replace(pairs, margin)
    reach = max(max((old.union(new).bounds() or (0, 0, 0, 0))[2:]) for old, new in pairs)
    return _on_grid(torus.lap(torus.unrolled(document, reach + margin).replace(pairs, margin)), torus)


def _on_grid(cells: Document, torus: _Torus | None) -> Document:
    """The same cells in the same place, on the torus or else on the plane."""
    reader = Reader(None, torus, bool(torus), not torus, None, False, False, [], machine().memory(), None)
    return reader.document(cells)[0]


def _torus_of(document: Document) -> _Torus | None:
    grid = document.rule().partition(":")[2]
    if sides := re.fullmatch(r"T(\d+),(\d+)", grid):
        return _Torus(int(sides[1]), int(sides[2]))
    if grid and not grid.startswith("P"):
        warn([f"the edges of the grid {grid} are taken as dead; only those of a plain torus are looked across"])
    return None
