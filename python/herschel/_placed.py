"""An object in its place."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from ._pattern import Pattern


@dataclass(frozen=True, kw_only=True)
class PlacedObject:
    """One still life, oscillator or spaceship in a pattern, as `Pattern.objects` gives it.

    On the plane, its `pattern` is `shape.transformed(transform).at_origin().shifted(*at)[phase]`.

    Attributes:
        name: Its name, if it has one.
        apgcode: Catagolue's code for it, if the rule has such codes.
        period: Its period.
        dx: How far it moves right in that time.
        dy: How far it moves down.
        at: Where the top-left corner of its box was, `phase` generations ago.
        transform: How its shape is turned or reflected.
        phase: The fewest generations ago that it had that shape.
        shape: The cells that its apgcode spells, or without one its sparsest phase, at (0, 0).
        pattern: Its cells as they lie in the whole.
    """

    name: str | None
    apgcode: str | None
    period: int
    dx: int
    dy: int
    at: tuple[int, int]
    transform: Literal["identity", "rot90", "rot180", "rot270", "flip-x", "flip-y", "transpose", "anti-transpose"]
    phase: int
    shape: "Pattern" = field(repr=False)
    pattern: "Pattern" = field(repr=False)
