"""A pattern that repeats, at any generation."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, ClassVar, SupportsIndex

from . import _native

if TYPE_CHECKING:
    from ._pattern import Pattern


class Cycle:
    """A still life, oscillator or spaceship, as `Pattern.cycle` gives it.

    >>> cycle = Pattern("glider").cycle()
    >>> cycle.period, cycle.dx, cycle.dy, cycle.apgcode()
    (4, 1, 1, 'xq4_153')
    >>> cycle[-40] == Pattern("glider").shifted(-10, -10)
    True

    `cycle[n]` is the pattern n generations later, or earlier if n is negative. It runs for less than a period. The
    result's `generation` stops at 0, or at 1 if it is odd and the rule differs in odd generations.

    In a History or Super rule it is the cycle of the live cells, and its phases have no marks but walls.
    """

    __slots__ = ("_native", "_pattern_of")

    # `cycle[n]` has no end, so Python must not walk it. `phases` gives one period.
    __iter__: ClassVar[None] = None

    def __init__(self, native: _native.Cycle, pattern_of: "Callable[[_native.Document], Pattern]") -> None:
        self._native, self._pattern_of = native, pattern_of

    @property
    def period(self) -> int:
        """The fewest generations after which it repeats. On a bounded grid that is when the whole board does."""
        return self._native.facts()[0]

    @property
    def dx(self) -> int:
        """How far it moves right in a period."""
        return self._native.facts()[1]

    @property
    def dy(self) -> int:
        """How far it moves down."""
        return self._native.facts()[2]

    @property
    def speed(self) -> str | None:
        """Such as "c/4 diagonal", if it moves."""
        return self._native.facts()[3]

    def apgcode(self) -> str | None:
        """Catagolue's code, if the rule has two states and the square's symmetry, and it does the same on the plane.

        Raises:
            ValueError: It has more than 2^21 cells in a phase, 2^26 in all phases, or 2^24 a side.
        """
        return self._native.apgcode()

    def phases(self) -> "Iterator[Pattern]":
        """The pattern at each generation of one period, lazily, from the one that was given."""
        return (self._pattern_of(phase) for phase in self._native.phases())

    def __getitem__(self, generations: SupportsIndex) -> "Pattern":
        return self._pattern_of(self._native.at(generations))

    def __repr__(self) -> str:
        return f"<Cycle: period {self.period}{f', speed {self.speed}' if self.speed else ''}>"
