"""A search for still lifes, oscillators, spaceships or parents."""

import time
from dataclasses import dataclass
from typing import Any, Literal, Protocol, Self, TypedDict, Unpack

from . import _native
from ._arguments import StrPath, limits, machine, several, whole
from ._pattern import Pattern


class SearchOptions(TypedDict, total=False):
    """The keywords of `search`."""

    period: int | None
    speed: str | None
    box: tuple[int, int] | None
    width: int | None
    known: str | None
    generations: int | None
    margin: int | None
    junk: bool
    rule: str | None
    symmetry: str
    max_population: int | None
    smallest: bool
    count: int | None
    timeout: float | None
    state: StrPath | None
    memory: int | None


# What each kind needs, as groups of which it takes exactly one, and what else is for it alone.
_NEEDED: dict[str, list[tuple[str, ...]]] = {
    "still-life": [("box", "known")],
    "oscillator": [("period",), ("box", "known")],
    "spaceship": [("speed",), ("width", "box", "known")],
    "parent": [("pattern",)],
}
_FOR_PARENTS = {"generations", "margin", "junk"}
_FOR_ALL = {"rule", "symmetry", "max_population", "smallest", "count", "timeout", "state", "memory"}


@dataclass(frozen=True)
class Find:
    """A pattern that answers a search. The engine has run it.

    Attributes:
        pattern: Its cells. What repeats is in its sparsest phase, unless it finishes a drawing. A parent lies where it
            becomes the pattern.
        population: The number of those cells.
        min_population: The number of cells in its sparsest phase.
        period: Its least period. For a parent this and the rest are None.
        dx: How far it moves right in a period.
        dy: How far it moves down in a period.
        apgcode: Catagolue's code for it.
        name: Its name, if it has one.
    """

    pattern: Pattern
    population: int
    min_population: int
    period: int | None
    dx: int | None
    dy: int | None
    apgcode: str | None
    name: str | None


class Runner(Protocol):
    """What moves a search on."""

    def run(self, search: _native.Search) -> None:
        """Works for a moment."""

    def close(self) -> None:
        """Drops whatever is under way."""


class _Threads:
    def run(self, search: _native.Search) -> None:
        search.run()

    def close(self) -> None:
        pass


class Finds:
    """A search, as an iterator of its finds. It works only while it is asked for the next one.

    Ctrl-C, an error, `close` and the end of a `with` block all stop it and save its state.
    """

    _search: _native.Search | None = None

    def __init__(self, question: str, options: SearchOptions, threads: int | None, runner: Runner) -> None:
        timeout, _ = limits(options.get("timeout"), None)
        self._deadline = None if timeout is None else time.monotonic() + timeout
        self._runner, self._orphan = runner, False
        self._outcome: Literal["found", "none", "undecided"] | None = None
        self._reason: str | None = None
        limit = machine(threads=threads, memory=options.get("memory"))
        self._search = _native.Search(question, limit, options.get("state"))

    @property
    def outcome(self) -> Literal["found", "none", "undecided"] | None:
        """None until it stops. Then "found"; "none", if everything was searched; or "undecided", if it was cut short."""
        return self._outcome

    @property
    def reason(self) -> str | None:
        """Why it is undecided."""
        return self._reason

    @property
    def orphan(self) -> bool:
        """Whether it has proved that the pattern is a Garden of Eden, which has no parent whatever lies around it."""
        return self._orphan

    def close(self) -> None:
        """Stops it, saves its state, and frees its file and its memory."""
        search, self._search = self._search, None
        if search is None:
            return
        try:
            search.give_up("it was stopped")
            # Finds that nobody has taken leave the answer unfinished.
            self._outcome, self._reason = search.outcome() or ("undecided", "it was stopped")
            self._orphan = search.progress()[-1]
        finally:
            search.close()
            self._runner.close()

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Find:
        try:
            while (search := self._search) is not None:
                if self._deadline is not None and time.monotonic() >= self._deadline:
                    self._deadline = None
                    search.give_up("its time ran out")
                if (found := search.next_find()) is not None:
                    document, least, period, shift, apgcode = found
                    pattern, (dx, dy) = Pattern._of(document), shift if period else (None, None)
                    return Find(pattern, pattern.population, least, period, dx, dy, apgcode, pattern.name)
                if search.outcome() is not None:
                    break
                self._runner.run(search)
        except BaseException:
            self.close()
            raise
        self.close()
        raise StopIteration

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __del__(self) -> None:
        self.close()


def question(kind: str, pattern: Pattern | str | None, options: SearchOptions) -> str:
    """Checks that the keywords suit the kind, and gives the question as JSON."""
    if kind not in _NEEDED:
        raise ValueError(f"the kind must be one of {', '.join(_NEEDED)}, not {kind!r}")
    every: dict[str, Any] = {"pattern": pattern, **options}
    given = {name: value for name, value in every.items() if value is not None and value is not False}
    allowed = _FOR_ALL.union(*_NEEDED[kind], _FOR_PARENTS if kind == "parent" else ())
    if extra := sorted(given.keys() - allowed):
        raise TypeError(f"a search of the kind {kind} takes no {extra[0]}")
    for group in _NEEDED[kind]:
        if len(given.keys() & group) != 1:
            raise TypeError(f"a search of the kind {kind} needs {'one of ' * (len(group) > 1)}{', '.join(group)}")
    count = options.get("count", 1)
    if "smallest" in given and count != 1:
        raise ValueError("a search for the smallest has one find, so it takes no count")

    def number(name: str, default: int | None = None) -> int | None:
        return whole(name, given[name]) if name in given else default

    rule = given.get("rule")
    parts = {
        "pattern": None if pattern is None else Pattern(pattern, rule)._document,
        "generations": number("generations", 1),
        "margin": number("margin"),
        "junk": bool(given.get("junk")),
        "period": number("period", 1),
        "speed": given.get("speed"),
        "width": number("width"),
        "sides": tuple(whole("a side of the box", side) for side in several("box", given.get("box", (0, 0)), 2)),
        "known": given.get("known"),
        "rule": rule if rule is not None and pattern is None else "B3/S23",
        "symmetry": given.get("symmetry", "C1"),
        "max_population": number("max_population"),
        "smallest": bool(given.get("smallest")),
        "count": None if count is None else whole("count", count, 1, 2**64 - 1),
    }
    return _native.question(parts)


def search(
    kind: Literal["still-life", "oscillator", "spaceship", "parent"],
    pattern: Pattern | str | None = None,
    *,
    threads: int | None = None,
    **options: Unpack[SearchOptions],
) -> Finds:
    """Searches as `life search` does, and yields the finds as they come.

    >>> next(search("oscillator", period=2, box=(3, 3))).name
    'blinker'
    >>> finds = search("oscillator", period=3, box=(5, 5))
    >>> list(finds), finds.outcome
    ([], 'none')

    Args:
        kind: "still-life", "oscillator", "spaceship" or "parent".
        pattern: What a parent becomes: a `Pattern`, or any text that makes one.
        period: An oscillator's least period.
        speed: A spaceship's, such as "c/3", "2c/4", "c/4 diagonal" or "(2,1)c/6". The denominator is the least period.
        box: The width and height that hold every phase. An orthogonal ship flies along the height.
        width: In place of a box, the columns that hold an orthogonal ship of any length.
        known: In place of a box, a drawing of generation 0 to finish: lines of O (alive), . (dead) and ? (free).
        generations: How many a parent takes. The default is 1.
        margin: How far beyond the pattern's box a parent may lie. By default it grows to 4 cells for each generation.
        junk: Lets a parent leave other cells too, outside the pattern's box.
        rule: A Life-like or isotropic rule with two states and no B0. The default is the pattern's, or "B3/S23".
        symmetry: "C1", "C2", "C4", "D2_+", "D2_x", "D4_+", "D4_x" or "D8"; for ships also "glide" or "gutter".
        max_population: The most cells in the sparsest phase.
        smallest: Goes on until the least population is proved, and gives one find that has it.
        count: How many finds to seek, or None for all. The default is 1.
        timeout: The seconds after which it ends as undecided.
        state: A file that keeps the search as it goes. The same call goes on from it, and yields its finds again.
        threads: The most threads to use. The default is one for each core.
        memory: The most bytes to hold. The default is half of what is available.

    Raises:
        TypeError: A keyword is missing, or does not suit the kind.
        ValueError: The question is impossible or too large, or the state is not that of this question.
        OSError: The state cannot be read or written, or another search is using it.
    """
    return Finds(question(kind, pattern, options), options, threads, _Threads())
