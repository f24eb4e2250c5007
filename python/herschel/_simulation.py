"""A pattern that runs in place."""

from typing import Literal, SupportsIndex

from . import _native
from ._arguments import machine
from ._pattern import Pattern, _document_of
from ._rect import Rect, Region, rect_of


class Simulation:
    """A running pattern. It keeps its engine, and all that the engine has learnt, from one step to the next.

    >>> simulation = Simulation(Pattern("r-pentomino"))
    >>> while simulation.population < 300:
    ...     simulation.advance()
    >>> simulation.generation
    816

    It is always at a whole generation, even after Ctrl-C or an error, and can go on from there. Threads may share it:
    their steps add up, and one can watch while another takes a long step. To pickle or copy it, take its `pattern()`.

    Args:
        pattern: Where it starts.

    The keywords are those of `Pattern.advance`, and hold for its whole life.
    """

    __slots__ = ("_native",)

    def __init__(
        self,
        pattern: Pattern,
        *,
        engine: Literal["auto", "tiles", "hashlife"] = "auto",
        threads: int | None = None,
        memory: int | None = None,
    ) -> None:
        self._native = _native.Simulation(_document_of(pattern), machine(engine, threads, memory))

    def advance(self, generations: SupportsIndex = 1) -> None:
        """Runs it for this many generations.

        Raises:
            MemoryError: The next generation needs more than `memory`.
        """
        self._native.advance(generations)

    @property
    def generation(self) -> int:
        """The generation that it has reached."""
        return self._native.generation()

    @property
    def population(self) -> int:
        """The number of cells whose state is not 0. This is cheaper than taking the pattern."""
        return self._native.population()

    @property
    def bounds(self) -> Rect | None:
        """The smallest box around the cells, or None if there are none. This is cheaper than taking the pattern."""
        bounds = self._native.bounds()
        return bounds and Rect(*bounds)

    def pattern(self, region: Region | None = None) -> Pattern:
        """The pattern as it is now, or only its cells in a box: left, top, width and height."""
        return Pattern._of(self._native.document(None if region is None else rect_of(region)))

    def __repr__(self) -> str:
        return f"<Simulation: generation {self.generation}, population {self.population}>"

    # A shallow copy would share the engine.
    def __reduce__(self) -> str:
        raise TypeError("a Simulation cannot be pickled or copied, but its pattern() can")
