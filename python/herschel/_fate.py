"""What a pattern is and what becomes of it."""

import json
from dataclasses import dataclass, field, fields
from typing import Literal

from ._records import record


@dataclass(frozen=True, kw_only=True)
class Object:
    """A kind of still life, oscillator or spaceship in a census.

    Attributes:
        apgcode: Catagolue's code for it, if the rule has such codes.
        name: Its name, if it has one.
        count: How many there are.
        period: Its period.
    """

    apgcode: str | None
    name: str | None
    count: int
    period: int


@dataclass(frozen=True, kw_only=True)
class Law:
    """A growing polynomial that the population fitted exactly. It is observed and not proved.

    Attributes:
        degree: The highest power of the generation: 1 or 2.
        period: It fitted on every multiple of this that was looked at.
        coefficient: The leading coefficient, such as "1/768", which `fractions.Fraction` reads.
    """

    degree: int
    period: int
    coefficient: str


@dataclass(frozen=True, kw_only=True, repr=False)
class Fate:
    """The facts that `life fate --json` gives. It prints as plain words.

    A fact is None if it does not apply, or if the budget or the memory ran out before it was found.

    Attributes:
        name: The name that the pattern is known by in Conway's rule.
        fate: The kind of fate.
        proved: Whether that is certain, as every fate but undecided is.
        lifespan: The first generation without cells, or from which it has settled; 0 for a pattern that repeats.
        final_population: The population then.
        period: The period of the pattern, of its core, or of what stays.
        dx: How far it moves right in that period.
        dy: How far it moves down.
        apgcode: Catagolue's code for a pattern that repeats.
        escaping: The number of spaceships in the census.
        census: The objects that it is or settles into, commonest first.
        rule: The rule, with its grid.
        speed: Such as "c/4 diagonal".
        mod: The first generation at which it has its shape again, perhaps turned or reflected.
        min_population: The least population in one period.
        max_population: The greatest.
        width: The width of the box that all phases fill; for a ship, the largest of any phase.
        height: The height of that box.
        heat: Births and deaths in a generation, on average.
        rotor: The number of cells that change.
        stator: The number that are always alive.
        volatility: The rotor's share of both.
        min_rule: The least isotropic rule in which a pattern that repeats goes through the same phases.
        max_rule: The greatest.
        output: The objects that a gun or puffer adds in each period.
        cells_per_period: The cells that it adds, on average.
        generations: How far an undecided pattern was run.
        trend: How its population went: "steady", "sublinear", "linear", "quadratic" or "irregular".
        law: The polynomial by which it grew, if it fitted one exactly.
        law_generations: The first and last generations at which that was seen.
        populations: Pairs of a generation and its population then.
        meeting: About when an undecided pattern's core or output was last foreseen to meet something.
        cutoff: What ended the inquiry early, if it is undecided or lacks a fact for that reason.
    """

    name: str | None
    fate: Literal["dies", "still-life", "oscillator", "spaceship", "settles", "gun", "puffer", "undecided"]
    proved: bool
    lifespan: int | None
    final_population: int | None
    period: int | None
    dx: int | None
    dy: int | None
    apgcode: str | None
    escaping: int | None
    census: list[Object] | None
    rule: str
    speed: str | None
    mod: int | None
    min_population: int | None
    max_population: int | None
    width: int | None
    height: int | None
    heat: float | None
    rotor: int | None
    stator: int | None
    volatility: float | None
    min_rule: str | None = None
    max_rule: str | None = None
    output: list[Object] | None
    cells_per_period: float | None
    generations: int | None
    trend: str | None
    populations: list[list[int]] | None
    law: Law | None = None
    law_generations: list[int] | None = None
    meeting: int | None = None
    cutoff: Literal["generations", "time", "memory", "stopped"] | None = None
    _words: str = field(compare=False)

    def __str__(self) -> str:
        return self._words

    def __repr__(self) -> str:
        facts = ((fact.name, getattr(self, fact.name)) for fact in fields(self) if fact.compare)
        return f"Fate({', '.join(f'{name}={value!r}' for name, value in facts if value is not None)})"


def fate_from(text: str, words: str) -> Fate:
    """The fate that the library's JSON gives."""
    facts = json.loads(text)
    for key in ("census", "output"):
        facts[key] = facts[key] and [record(Object, row) for row in facts[key]]
    facts["law"] = facts["law"] and record(Law, facts["law"])
    return record(Fate, facts | {"_words": words.rstrip()})
