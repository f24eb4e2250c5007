"""A pattern as a value."""

import operator
import os
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, ClassVar, Final, Literal, Self, SupportsIndex, Unpack

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _arrays, _native, _sources
from ._arguments import StrPath, limits, machine, several, warn, whole
from ._cycle import Cycle
from ._fate import Fate, fate_from
from ._picture import Picture, draw
from ._placed import PlacedObject
from ._reading import ReadOptions, reader_for
from ._rect import Rect, Region, rect_of
from ._view import View, view_of

# In the order of the library's Transform::ALL.
_TRANSFORMS: Final = ("identity", "rot90", "rot180", "rot270", "flip-x", "flip-y", "transpose", "anti-transpose")
_LARGEST_PRINTED = 200
# For each state, as `life run --every` prints it.
_LETTERS = b".OBCDEFGHIJKLMNoPQRSTUVWXYZ".ljust(256, b"*")


class Pattern:
    """Cells in their place, under a rule and on a grid. It never changes: every operation gives a new one.

    >>> glider = Pattern("glider")
    >>> glider[4] == glider.shifted(1, 1)
    True
    >>> list(glider)
    [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]

    `p[n]` is the pattern n generations on. Iteration gives the (x, y) of each cell whose state is not 0, row by row.
    `|`, `&`, `-`, `^`, `<=` and `in` work as for sets, and raise ValueError if the rules or grids differ. Equality and
    hash use the cells, their place, the rule and the grid, and not the generation or the notes.

    Args:
        source: Whatever the command line takes: a pattern file or a picture, "FILE#2" for the second pattern of a file
            or zip, a built-in name, an apgcode, "text:WORDS", "random:WxH[:DENSITY[:SEED]]", "soup:SYMMETRY:SEED" or
            the text of a pattern. Or a list or array of rows, a path, the bytes of a file, or another pattern. Without
            it the pattern is empty.
        rule: Replaces the rule. It may end in a grid, as "B3/S23:T100,100" does.
        board: The width and height of a board whose outside is dead.
        wrap: Joins the board's opposite edges, to make a torus.
        plane: Removes the source's grid.
        at: Where the top-left corner goes, counted from the board's top-left cell if there is a board.
        size: The width, or width and height, to which a picture is scaled and dithered, or "text:WORDS" is scaled.
        invert: Makes a picture's light pixels the live cells, and not its dark ones.
        clip: Drops cells that are off the board, instead of refusing them.
        strict: Refuses a source that would be read with a warning.
        rule_dirs: Where to look for .rule files.
        memory: The most bytes that reading may hold. The default is half of what is available.

    Raises:
        ValueError: The source or an option is wrong.
        OSError: A file cannot be read.
        MemoryError: It needs more than `memory`.
    """

    __slots__ = ("_document",)
    _document: _native.Document

    # `p[n]` is not its nth cell, so there is nothing to walk backwards.
    __reversed__: ClassVar[None] = None

    def __init__(
        self,
        source: "str | os.PathLike[str] | bytes | Pattern | ArrayLike" = (),
        rule: str | None = None,
        *,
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
    ) -> None:
        beside = source if isinstance(source, str | os.PathLike) else None
        reader = reader_for(rule, board, wrap, plane, at, size, invert, clip, strict, rule_dirs, memory, beside)
        if isinstance(source, str | os.PathLike):
            read = reader.resolve(source) if isinstance(source, str) else reader.open(source)
            self._document, warnings, is_partial = read
            _sources.remember(source, is_partial)
        elif isinstance(source, bytes):
            self._document, warnings, _ = reader.parse(source)
        elif isinstance(source, Pattern):
            self._document, warnings, _ = reader.document(source._document)
        else:
            self._document, warnings, _ = _arrays.read_rows(reader, source)
        warn(warnings)

    @classmethod
    def parse(cls, text: str, **options: Unpack[ReadOptions]) -> Self:
        """Reads the text of a pattern in any format, and never a file that it names. The keywords are `Pattern`'s."""
        if not isinstance(text, str):
            raise TypeError(f"text must be a str, not {type(text).__name__}")
        return cls._of(*reader_for(**options).parse(text.encode())[:2])

    @classmethod
    def from_coords(cls, coords: ArrayLike | Iterable[Sequence[int]], **options: Unpack[ReadOptions]) -> Self:
        """The pattern with a live cell at each (x, y), or with each (x, y, state). The keywords are `Pattern`'s.

        It takes an array with a row for each cell, any iterable, or a mapping from (x, y) to state. A board is centred
        on (0, 0).
        """
        if isinstance(coords, Pattern):
            return cls(coords, **options)
        return cls._of(*_arrays.read_coords(reader_for(**options), coords)[:2])

    @classmethod
    def _of(cls, document: _native.Document, warnings: Iterable[str] = ()) -> Self:
        warn(warnings)
        pattern = object.__new__(cls)
        pattern._document = document
        return pattern

    # Facts

    @property
    def population(self) -> int:
        """The number of cells whose state is not 0. Unlike `len`, it can be of any size."""
        return self._document.population()

    @property
    def bounds(self) -> Rect | None:
        """The smallest box around the cells, or None if there are none."""
        bounds = self._document.bounds()
        return bounds and Rect(*bounds)

    @property
    def board(self) -> Rect | None:
        """The board, which is centred on (0, 0), or None unless both sides of the grid are finite."""
        board = self._document.board()
        return board and Rect(*board)

    @property
    def rule(self) -> str:
        """The rule with its grid, such as "B3/S23" or "B36/S23:T40,30"."""
        return self._document.rule()

    @property
    def name(self) -> str | None:
        """Its name. That of a random pattern is the source that makes it again."""
        return self._document.notes()[0]

    @property
    def author(self) -> str | None:
        """Who found or built it."""
        return self._document.notes()[1]

    @property
    def comments(self) -> list[str]:
        """Its notes, a line each."""
        return self._document.notes()[2]

    @property
    def generation(self) -> int:
        """The generation that it shows."""
        return self._document.notes()[3]

    def get(self, x: SupportsIndex, y: SupportsIndex) -> int:
        """The state of a cell. 0 is dead."""
        return self._document.state(x, y)

    def __len__(self) -> int:
        return self.population

    def __bool__(self) -> bool:
        return self.population > 0

    def __iter__(self) -> Iterator[tuple[int, int]]:
        return self._document.cells()

    def __contains__(self, place: tuple[SupportsIndex, SupportsIndex]) -> bool:
        if isinstance(place, Pattern):
            raise TypeError("`in` takes a cell's (x, y); `<=` and `find` take a pattern")
        return self.get(*several("a cell's place", place, 2)) != 0

    def __eq__(self, other: object) -> bool:
        return self._document == other._document if isinstance(other, Pattern) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._document)

    # Time

    def __getitem__(self, generations: SupportsIndex) -> Self:
        if isinstance(generations, tuple | slice):
            raise TypeError("p[n] takes a number of generations; `get` gives a cell and `cropped` a region")
        return self.advance(generations)

    def advance(
        self,
        generations: SupportsIndex,
        *,
        engine: Literal["auto", "tiles", "hashlife"] = "auto",
        threads: int | None = None,
        memory: int | None = None,
    ) -> Self:
        """The pattern this many generations on, as `p[n]` is. The keywords never change a result.

        Args:
            generations: Any integer from 0 that is below 2^4000.
            engine: "tiles" suits chaos, "hashlife" suits regular patterns, and "auto" switches between them.
            threads: The most threads to use. The default is one for each core.
            memory: The most bytes that the engines may hold. The default is half of what is available.

        Raises:
            MemoryError: The next generation needs more than `memory`.
        """
        if operator.index(generations) < 0:
            raise ValueError("generations cannot be negative; `rewind` takes back a pattern that repeats")
        return self._of(self._document.advanced(generations, machine(engine, threads, memory)))

    def fate(
        self,
        generations: SupportsIndex | None = None,
        *,
        timeout: float | None = None,
        period: SupportsIndex | None = None,
        engine: Literal["auto", "tiles", "hashlife"] = "auto",
        threads: int | None = None,
        memory: int | None = None,
    ) -> Fate:
        """What it is and what becomes of it.

        It is undecided after `generations` or `timeout` seconds, or with neither after eight seconds. A `period`
        and its divisors are tested first. The other keywords are those of `advance`.

        >>> fate = Pattern("r-pentomino").fate()
        >>> fate.fate, fate.lifespan, fate.escaping
        ('settles', 1103, 6)
        """
        return fate_from(*self._document.fate(generations, *limits(timeout, period), machine(engine, threads, memory)))

    def cycle(
        self,
        generations: SupportsIndex | None = None,
        *,
        timeout: float | None = None,
        period: SupportsIndex | None = None,
        engine: Literal["auto", "tiles", "hashlife"] = "auto",
        threads: int | None = None,
        memory: int | None = None,
    ) -> Cycle:
        """The period, apgcode and phases of a still life, oscillator or spaceship. The arguments are those of `fate`.

        Raises:
            ValueError: The pattern as it is does not repeat, or was not seen to within the budget.
        """
        found = _native.Cycle(self._document, generations, *limits(timeout, period), machine(engine, threads, memory))
        return Cycle(found, self._of)

    def rewind(self, generations: SupportsIndex) -> Self:
        """A pattern that repeats, as it was this many generations ago. It is short for `p.cycle()[-generations]`.

        >>> glider = Pattern("glider")
        >>> glider.rewind(7)[7] == glider
        True

        Raises:
            ValueError: The pattern does not repeat.
        """
        earlier = -operator.index(generations)
        return self._of(self.cycle()[earlier]._document)

    # Pieces

    def components(self, distance: int = 1, *, diagonal: bool = True, memory: int | None = None) -> list[Self]:
        """The connected components, each in its place, in the order of their first cells. They cross joined edges.

        >>> pulsar = Pattern("pulsar")
        >>> len(pulsar.components()), len(pulsar.components(2))
        (12, 1)

        Args:
            distance: Cells touch if they are at most this many steps apart. With 2 they have a neighbour in common.
            diagonal: Whether a step may be diagonal.
            memory: The most bytes that it may hold. The default is half of what is available.

        Raises:
            ValueError: It has more than 2^24 cells, or they lie more than 2^58 apart.
            MemoryError: It needs more than `memory`.
        """
        found = _native.components(self._document, whole("distance", distance), diagonal, machine(memory=memory))
        return [self._of(component) for component in found]

    def objects(self, *, memory: int | None = None) -> list[PlacedObject]:
        """The still lifes, oscillators and spaceships that it is made of, in the order of their first cells.

        They are separated as in the census of `fate`, but they may be on course to collide. Each is what it would be
        alone on the plane. In a History or Super rule they are made of the live cells.

        >>> [(thing.name, thing.at) for thing in Pattern("2ob2o$2ob2o!").objects()]
        [('block', (0, 0)), ('block', (3, 0))]

        Raises:
            ValueError: Some cells are no part of an object with a period of up to 65,536, or there are more than 2^21
                cells, or fewer under a small `memory`.
        """
        return [
            PlacedObject(pattern=self._of(cells), shape=self._of(shape), transform=_TRANSFORMS[transform], **facts)
            for cells, shape, transform, facts in _native.objects(self._document, machine(memory=memory))
        ]

    # Sets

    def union(self, other: "Pattern") -> Self:
        """The cells of either, as `|` gives. Where both have one, its state is that in `other`."""
        return self._of(self._document.combined("|", _document_of(other)))

    def intersection(self, other: "Pattern") -> Self:
        """Its cells where `other` has a cell too, as `&` gives."""
        return self._of(self._document.combined("&", _document_of(other)))

    def difference(self, other: "Pattern") -> Self:
        """Its cells where `other` has none, as `-` gives."""
        return self._of(self._document.combined("-", _document_of(other)))

    def symmetric_difference(self, other: "Pattern") -> Self:
        """The cells that only one of the two has, as `^` gives."""
        return self._of(self._document.combined("^", _document_of(other)))

    def __or__(self, other: "Pattern") -> Self:
        return self.union(other) if isinstance(other, Pattern) else NotImplemented

    def __and__(self, other: "Pattern") -> Self:
        return self.intersection(other) if isinstance(other, Pattern) else NotImplemented

    def __sub__(self, other: "Pattern") -> Self:
        return self.difference(other) if isinstance(other, Pattern) else NotImplemented

    def __xor__(self, other: "Pattern") -> Self:
        return self.symmetric_difference(other) if isinstance(other, Pattern) else NotImplemented

    def __le__(self, other: "Pattern") -> bool:
        return other.intersection(self) == self if isinstance(other, Pattern) else NotImplemented

    def __lt__(self, other: "Pattern") -> bool:
        return self <= other and self != other if isinstance(other, Pattern) else NotImplemented

    # Space

    def shifted(self, dx: SupportsIndex, dy: SupportsIndex) -> Self:
        """The pattern moved right and down. Cells go round a plain torus.

        Raises:
            ValueError: On another grid, cells would leave the board, or be parted from their neighbours across an edge.
        """
        return self._of(self._document.shifted(dx, dy))

    def at_origin(self) -> Self:
        """The cells as they lie in `bounds`, on the plane with that box's corner at (0, 0), for comparing shapes."""
        document, bounds = Pattern(self, plane=True)._document, self.bounds
        return self._of(document.shifted(-bounds.left, -bounds.top) if bounds else document)

    def transformed(
        self,
        transform: Literal["identity", "rot90", "rot180", "rot270", "flip-x", "flip-y", "transpose", "anti-transpose"],
    ) -> Self:
        """The pattern turned or reflected about the cell (0, 0), or about the middle of its board. The rule stays.

        Args:
            transform: "rot90", "rot180" or "rot270" (clockwise), "flip-x" (left and right change places), "flip-y",
                "transpose", "anti-transpose" or "identity".

        Raises:
            ValueError: Cells would leave the board, or be parted from their neighbours across an edge.
        """
        if transform not in _TRANSFORMS:
            raise ValueError(f"the transforms are {', '.join(_TRANSFORMS)}")
        return self._of(self._document.transformed(_TRANSFORMS.index(transform)))

    def cropped(self, region: Region) -> Self:
        """The cells inside a box: its left, top, width and height."""
        return self._of(self._document.cropped(rect_of(region)))

    def find(self, part: "Pattern", *, margin: int = 1) -> Self:
        """Where `part` is: a pattern with a cell at (dx, dy) wherever `part.shifted(dx, dy)` lies in this one.

        >>> block = Pattern("block")
        >>> list((block | block.shifted(10, 3)).find(block))
        [(0, 0), (10, 3)]

        A copy and its margin may lie across joined edges. Such a copy is given once, by a shift that puts the corner
        of the part's box on the board if there is one. Where an edge turns or reflects cells, the copy may look like
        `part` from either side.

        Args:
            part: What to look for, state for state, in the phase and orientation given.
            margin: No other cell may be within this distance of a copy. With 0, a copy may be part of anything.
        """
        return self._of(self._document.find(_document_of(part), whole("margin", margin)))

    def replace(
        self, old: "Pattern", new: "Pattern", *, margin: int = 1, turned: bool = False, phases: int = 1
    ) -> Self:
        """The pattern with `new` in place of each copy of `old`. All are found before any is changed.

        Args:
            old: What to look for, as in `find`.
            new: What to put there. It is shifted, turned and advanced as `old` is, so place the two as they should lie.
            margin: As in `find`.
            turned: Looks for `old` in all eight orientations.
            phases: Looks for `old` in its first so many generations.
        """
        _document_of(old), _document_of(new)
        old, new = Pattern(old, plane=True), Pattern(new, plane=True)
        pairs: dict[Pattern, tuple[_native.Document, _native.Document]] = {}
        for phase in range(whole("phases", phases, 1)):
            if phase:
                old, new = old[1], new[1]
            for transform in range(len(_TRANSFORMS) if turned else 1):
                sought, put = old._document.transformed(transform), new._document.transformed(transform)
                # A symmetric part would otherwise be replaced once for each way in which it matches.
                pairs.setdefault(self._of(sought).at_origin(), (sought, put))
        return self._of(self._document.replace(list(pairs.values()), whole("margin", margin)))

    # Arrays

    def to_numpy(self, region: Region | None = None) -> NDArray[np.uint8]:
        """The states as an array of rows, so that a cell is at [y, x]. `numpy.asarray(p)` gives the same.

        Args:
            region: The left, top, width and height to show. The default is the board, or else `bounds`.

        Raises:
            MemoryError: The array would take more than half of the memory that is available.
        """
        box = self.board or self.bounds or (0, 0, 0, 0) if region is None else rect_of(region)
        return _arrays.rows(self._document, *box)

    def coords(self, *, states: bool = False) -> NDArray[np.int64]:
        """An array with a row for each cell, in reading order: its x and y, and with `states` its state.

        Raises:
            MemoryError: The array would take more than half of the memory that is available.
            OverflowError: A place does not fit 64 bits. Iteration gives places of any size.
        """
        return _arrays.coords(self._document, 3 if states else 2)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("a pattern holds no array, so one must be made")
        return self.to_numpy().astype(np.uint8 if dtype is None else dtype, copy=False)

    # Files and pictures

    def save(self, path: StrPath, format: Literal["rle", "mc", "cells", "lif"] | None = None) -> None:
        """Saves it in this format, or that of the extension: .rle, .mc, .cells or .lif, with or without .gz.

        A failure leaves the old file whole. It warns if the format cannot keep everything.

        Raises:
            FileExistsError: The file was read only in part, as one with two patterns is.
        """
        _sources.check_save(path, is_pattern=True)
        warnings = self._document.save(path, format)
        _sources.remember(path, is_partial=False)
        warn(warnings)

    def text(self, format: Literal["rle", "mc", "cells", "lif"] | None = None) -> str:
        """What a file of it holds. The default loses nothing: RLE, or macrocell where RLE would be huge."""
        text, warnings = self._document.text(format)
        warn(warnings)
        return text

    def picture(
        self,
        format: Literal["png", "svg"] = "png",
        *,
        generations: int | None = None,
        every: int | None = None,
        columns: int | None = None,
        theme: str | None = None,
        cell: int | None = None,
        pixels: int | tuple[int, int] | None = None,
        region: Region | None = None,
        grid_lines: bool | None = None,
        marks: bool = False,
    ) -> Picture:
        """A still picture, or with `every` a labelled strip. Whatever is left as None is chosen to suit the pattern.

        Args:
            format: The kind of file.
            generations: A still's moment, or the length of a strip.
            every: The generations from one panel of a strip to the next.
            columns: The panels in each row of a strip.
            theme: One of `life render`'s themes, such as "dark" or "age".
            cell: The pixels of a cell's side.
            pixels: The picture's longest side, or its width and height.
            region: The left, top, width and height of the cells to show, in the plane's coordinates as `bounds` is,
                even on a board. The default is the board, or else a frame around every cell.
            grid_lines: Whether there are lines between cells.
            marks: Marks the cells that were just born or have just died.
        """
        look = {"theme": theme, "cell": cell, "pixels": pixels, "region": region, "grid_lines": grid_lines}
        return draw(self._document, format, generations, every, columns=columns, marks=marks, **look)

    def animate(
        self,
        generations: int | None = None,
        *,
        every: int | None = None,
        speed: float | None = None,
        follow: bool = True,
        theme: str | None = None,
        cell: int | None = None,
        pixels: int | tuple[int, int] | None = None,
        region: Region | None = None,
        grid_lines: bool | None = None,
        marks: bool = False,
    ) -> Picture:
        """An animated GIF. By default an oscillator or a gun loops, and the camera follows a spaceship.

        Args:
            generations: Its length.
            every: The generations from one frame to the next.
            speed: Frames a second, from 0.01 to 50.
            follow: Whether the camera moves with a spaceship or a puffer.

        The other keywords are those of `picture`.
        """
        look = {"theme": theme, "cell": cell, "pixels": pixels, "region": region, "grid_lines": grid_lines}
        return draw(self._document, "gif", generations, every, speed=speed, follow=follow, marks=marks, **look)

    def view(
        self,
        *,
        autoplay: bool = True,
        speed: float | None = None,
        controls: Literal["none", "play", "full"] = "play",
        theme: str | None = None,
    ) -> View:
        """The pattern running in a notebook, in the browser's own copy of the engines. It needs no kernel or network.

        Args:
            autoplay: Whether it starts by itself.
            speed: Generations a second.
            controls: "none" is the grid alone, "play" adds buttons to run it, and "full" is the whole editor.
            theme: One of `life render`'s themes, such as "dark" or "age".

        Raises:
            ValueError: A keyword is wrong, or the pattern is too large for a page.
            RuntimeError: The package was built without the site.
        """
        return view_of(self._document, autoplay, speed, controls, theme)

    def _repr_png_(self) -> bytes:
        return self.picture().bytes

    def __repr__(self) -> str:
        name, bounds = f" {self.name!r}" if self.name else "", self.bounds
        box = f", box {bounds.width}x{bounds.height} at {bounds.left},{bounds.top}" if bounds else ""
        return f"<Pattern{name}: generation {self.generation}, population {self.population}{box}, rule {self.rule}>"

    def __str__(self) -> str:
        box = self.board or self.bounds
        if not box or max(box.width, box.height) > _LARGEST_PRINTED:
            return repr(self)
        return "\n".join(row.tobytes().translate(_LETTERS).decode() for row in self.to_numpy())

    # A pickle holds files, which every release reads. Macrocell is as small as the tree, but only RLE carries a rule's
    # own file. The notes go beside them, exactly as they are.
    def __getstate__(self) -> tuple[str, str, Any]:
        bare = self._document.with_notes((None, None, [], 0))
        return bare.cropped((0, 0, 0, 0)).text("rle")[0], bare.text("mc")[0], self._document.notes()

    def __setstate__(self, state: tuple[str, str, Any]) -> None:
        (rule, cells, notes), reader = state, reader_for()
        self._document = reader.parse_like(cells.encode(), reader.parse(rule.encode())[0])[0].with_notes(notes)


def _document_of(pattern: Pattern) -> _native.Document:
    if not isinstance(pattern, Pattern):
        raise TypeError(f"expected a Pattern, not {type(pattern).__name__}")
    return pattern._document
