"""What a search has found."""

import json
from collections import Counter
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

from . import _native, _sources
from ._arguments import StrPath
from ._pattern import Pattern
from ._records import record

_ROWS_PRINTED = 20


class SeedRange(NamedTuple):
    """The soups whose seeds are a root followed by each of some consecutive numbers.

    Attributes:
        seed: The root.
        first: The number of the first soup.
        soups: How many soups there are.
    """

    seed: str
    first: int
    soups: int


@dataclass(frozen=True, kw_only=True)
class Tally:
    """How often something came up, and where.

    Attributes:
        count: The number of soups.
        samples: The seeds of the lowest-numbered of them.
    """

    count: int
    samples: list[str]


@dataclass(frozen=True, kw_only=True)
class Grower(Tally):
    """The soups that grow for ever in one way. Directions are not told apart, so `dx` is at least `dy`.

    Attributes:
        count: The number of soups.
        samples: The seeds of the ten lowest-numbered.
        fate: "gun" or "puffer".
        period: The period of the core.
        dx: How far the core moves in that time along one axis.
        dy: How far it moves along the other.
    """

    fate: str
    period: int
    dx: int
    dy: int


@dataclass(frozen=True, kw_only=True)
class LongLived:
    """A soup that took long to settle.

    Attributes:
        seed: Its seed.
        lifespan: The generation at which it settles or dies.
    """

    seed: str
    lifespan: int


class Haul:
    """A census of soups in one rule and symmetry, as `soups` gives it and `life soup` saves it.

    It depends only on which soups it holds, and never changes: its counters, dicts and lists are copies, which you
    may alter. Each read makes a new one, so take it once before a loop. It prints as a table of its commonest objects.

    Args:
        rule: The rule of a new haul, which has no soups.
        symmetry: Its symmetry.
    """

    def __init__(self, rule: str = "B3/S23", symmetry: str = "C1") -> None:
        self._haul = _native.Haul(rule, symmetry)

    @classmethod
    def _of(cls, native: _native.Haul) -> Self:
        haul = object.__new__(cls)
        haul._haul = native
        return haul

    @classmethod
    def open(cls, path: StrPath) -> Self:
        """Reads a haul file. It raises OSError if that cannot be read, and ValueError if it is not a haul."""
        return cls._of(_native.Haul.open(path))

    @classmethod
    def from_json(cls, text: str) -> Self:
        """Reads the text of a haul file."""
        return cls._of(_native.Haul.from_json(text))

    def to_json(self) -> str:
        """The text of its file, on one line."""
        return self._haul.to_json()

    def save(self, path: StrPath) -> None:
        """Writes its file. A failure, or a kill, leaves the old file whole.

        Raises:
            FileExistsError: A pattern was read from the file, or saved in it.
            BlockingIOError: A search is writing the file, and its next save would undo this one.
        """
        _sources.check_save(path, is_pattern=False)
        lock = _native.Lock(path)
        try:
            self._haul.save(path)
        finally:
            lock.release()

    def merged(self, *others: "Haul") -> Self:
        """A new haul, the sum of these. It raises ValueError if rules or symmetries differ, or two share a soup."""
        total = self._haul.emptied()
        for haul in (self, *others):
            if not isinstance(haul, Haul):
                raise TypeError(f"expected a Haul, not {type(haul).__name__}")
            total.merge(haul._haul)
        return self._of(total)

    @cached_property
    def _file(self) -> Any:
        return json.loads(self.to_json())

    @property
    def rule(self) -> str:
        """The rule of its soups."""
        return self._haul.rule()

    @property
    def symmetry(self) -> str:
        """The symmetry of its soups."""
        return self._haul.symmetry()

    @property
    def soups(self) -> int:
        """The number of soups."""
        return self._haul.soups()

    @property
    def ranges(self) -> list[SeedRange]:
        """Its soups, sorted, in as few ranges as can be."""
        return [SeedRange(row["seed"], row["first"], row["soups"]) for row in self._file["ranges"]]

    @property
    def census(self) -> Counter[str]:
        """The number of each object that its settled soups left, by apgcode, the commonest first."""
        return Counter({row["apgcode"]: row["count"] for row in self._file["census"]})

    @property
    def samples(self) -> dict[str, list[str]]:
        """For each apgcode, the seeds of the ten lowest-numbered soups that leave it."""
        return {row["apgcode"]: list(row["samples"]) for row in self._file["census"]}

    @property
    def longest_lived(self) -> list[LongLived]:
        """The ten soups with the longest lifespans, the longest first."""
        return [record(LongLived, row) for row in self._file["longest_lived"]]

    @property
    def growing(self) -> list[Grower]:
        """The soups that grow for ever, the commonest kind first. They add nothing to the census."""
        return [record(Grower, row) for row in deepcopy(self._file["growing"])]

    @property
    def undecided(self) -> Tally:
        """The soups that were not explained within the budget. They add nothing to the census."""
        return record(Tally, deepcopy(self._file["undecided"]))

    def name_of(self, apgcode: str) -> str | None:
        """The name of the object with this apgcode, if it has one in the haul's rule."""
        return self._haul.name_of(apgcode)

    def soup(self, seed: str) -> Pattern:
        """The soup with this seed, in the haul's rule and symmetry.

        Raises:
            KeyError: The patterns were supplied, and this one is no sample, or its RLE is over 10,000 characters.
        """
        source = self._haul.source(seed)
        if source is None:
            raise KeyError(seed)
        return Pattern(source, self.rule)

    def __eq__(self, other: object) -> bool:
        return self._haul == other._haul if isinstance(other, Haul) else NotImplemented

    def __repr__(self) -> str:
        return f"<Haul: {self.soups:,} {self.symmetry} soups in {self.rule}>"

    def __str__(self) -> str:
        census = self.census
        soups = f"{self.soups:,} {self.symmetry} soups in {self.rule}"
        lines = [f"{soups} left {census.total():,} objects of {len(census)} kinds."]
        width = len(f"{max(census.values(), default=0):,}")
        for apgcode, count in census.most_common(_ROWS_PRINTED):
            lines.append(f"{count:{width},}  {apgcode:16}  {self.name_of(apgcode) or ''}".rstrip())
        if len(census) > _ROWS_PRINTED:
            lines.append(f"and {len(census) - _ROWS_PRINTED} more kinds")
        return "\n".join(lines)

    def __getstate__(self) -> str:
        return self.to_json()

    def __setstate__(self, text: str) -> None:
        self._haul = _native.Haul.from_json(text)
