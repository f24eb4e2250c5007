"""A search of soups: where it starts, how it ends, and the way to run it on this machine."""

import os
import time
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from . import _native
from ._arguments import StrPath, machine, warn, whole
from ._haul import Haul, SeedRange
from ._pattern import Pattern

_LAST_NUMBER = 2**64 - 1
# Supplied patterns are gathered for so many seconds, or up to so many, and are then run together.
_BATCH_SECONDS = 2.0
_BATCH_PATTERNS = 50_000
_REFUSALS_SHOWN = 20


class SearchInterrupted(KeyboardInterrupt):
    """Ctrl-C during a search. If the search has an output, that has been saved.

    Attributes:
        haul: The soups that were finished.
    """

    def __init__(self, haul: Haul) -> None:
        super().__init__(haul)
        self.haul = haul

    def __str__(self) -> str:
        return f"after {self.haul.soups:,} soups"


class Search:
    """The soups that are wanted, and the haul that they are added to, which comes from `output` if that exists."""

    def __init__(
        self,
        seed: str | None,
        soups: int | None,
        first: int | None,
        symmetry: str | None,
        rule: str | None,
        output: StrPath | None,
        is_supplied: bool = False,
    ) -> None:
        if is_supplied and symmetry is not None:
            raise ValueError("patterns take the place of a symmetry's soups, so only one can be given")
        symmetry = "stdin" if is_supplied else symmetry
        first = int(is_supplied) if first is None else whole("first", first, 0, _LAST_NUMBER)
        self.texts: list[str] = []
        self.refusals: list[str] = []
        soups = _LAST_NUMBER - first if soups is None else whole("soups", soups, 0, _LAST_NUMBER - first)
        self.range, self.output = SeedRange("", first, soups), output
        self._lock = None if output is None else _native.Lock(output)
        try:
            self._start(seed, symmetry, rule)
        except BaseException:
            self._release()
            raise
        # Unless a rule was chosen, a supplied pattern that names another is refused.
        self.replaces_rule = rule is not None or self.haul.rule() != "B3/S23"

    def _start(self, seed: str | None, symmetry: str | None, rule: str | None) -> None:
        output = self.output
        is_saved = output is not None and os.path.isfile(output)
        saved = Haul.open(output) if output is not None and is_saved else Haul()
        self.haul = _native.Haul(saved.rule if rule is None else rule, saved.symmetry if symmetry is None else symmetry)
        if seed is not None:
            self.haul.root(seed)
        if is_saved:
            try:
                saved._haul.merge(self.haul)
                self.haul, seed = saved._haul, saved._haul.root(seed)
            except ValueError as error:
                raise ValueError(f"cannot go on from {output}: {error}") from None
        self.range = self.range._replace(seed=self.haul.root(seed))
        if self.range.seed.endswith(tuple("0123456789")):
            warn([f"the seed {seed} ends in a digit, so other seeds share its soups; {seed}_ is safer"])
        # An output that cannot be written should fail now, and not after the work.
        self.save()

    def _release(self) -> None:
        # A traceback can keep this object alive, and must not keep the file from the next search.
        if self._lock is not None:
            self._lock.release()

    def save(self) -> None:
        """Saves the haul, if there is an output."""
        if self.output is not None:
            self.haul.save(self.output)

    def supply(self, patterns: Iterable[Pattern | str], options: _native.Machine) -> None:
        """Runs patterns as they come, in batches."""
        seed, first, soups = self.range
        texts = texts_of(patterns, soups)
        while True:
            batch: list[str] = []
            due = time.monotonic() + _BATCH_SECONDS
            try:
                for text in islice(texts, _BATCH_PATTERNS):
                    batch.append(text)
                    if time.monotonic() >= due:
                        break
            finally:
                # What came before an error in the supply still counts.
                self.refusals += self.haul.search_texts((seed, first, len(batch)), batch, self.replaces_rule, options)
            if not batch:
                return
            first += len(batch)
            self.save()

    def gather(self, patterns: Iterable[Pattern | str]) -> None:
        """Keeps the texts of all the patterns, and checks them against those that the haul has."""
        try:
            self.texts = list(texts_of(patterns, self.range.soups))
            self.range = wanted = self.range._replace(soups=len(self.texts))
            for seed, first, soups in Haul._of(self.haul).ranges:
                start, end = max(first, wanted.first), min(first + soups, wanted.first + wanted.soups)
                if seed == wanted.seed and start < end:
                    held = SeedRange(seed, start, end - start)
                    self.haul.search_texts(held, self.texts_in(held), self.replaces_rule, machine())
        except BaseException:
            self._release()
            raise

    def texts_in(self, seeds: SeedRange) -> list[str]:
        """The gathered texts that have these numbers. There are none in a search of random soups."""
        start = seeds.first - self.range.first
        return self.texts[start : start + seeds.soups]

    def run(self, work: Callable[[], None]) -> Haul:
        """Does the work that grows the haul, and keeps what it found however it ends."""
        try:
            work()
            if refusals := self.refusals:
                summary = f"the census lacks {len(refusals):,} of the patterns, which were refused:"
                raise ValueError("\n".join([summary, *refusals[:_REFUSALS_SHOWN]]))
        except KeyboardInterrupt as interrupt:
            raise SearchInterrupted(Haul._of(self.haul)) from interrupt
        except Exception as error:
            vars(error)["haul"] = Haul._of(self.haul)
            raise
        finally:
            try:
                self.save()
            finally:
                self._release()
        return Haul._of(self.haul)


def texts_of(patterns: Iterable[Pattern | str], most: int) -> Iterator[str]:
    """The text of each of the first so many."""
    if isinstance(patterns, str | Pattern):
        raise TypeError("patterns must be several, as in a list")
    for _, pattern in zip(range(most), patterns, strict=False):
        if not isinstance(pattern, str | Pattern):
            raise TypeError(f"expected a Pattern or its text, not {type(pattern).__name__}")
        yield pattern if isinstance(pattern, str) else pattern.text()


def soups(
    *,
    seed: str | None = None,
    soups: int | None,
    patterns: Iterable[Pattern | str] | None = None,
    first: int | None = None,
    symmetry: str | None = None,
    rule: str | None = None,
    output: StrPath | None = None,
    threads: int | None = None,
) -> Haul:
    """Runs random soups to their ends and counts the objects that they leave, as `life soup` does.

    >>> soups(seed="demo_", soups=100).census.most_common(1)[0][0]
    'xs4_33'

    Args:
        seed: Soup number i has this root followed by i as its seed. By default one is chosen; `Haul.ranges` gives it.
        soups: How many soups to run, or None to go on until Ctrl-C or the end of `patterns`.
        patterns: Patterns or their texts, to run in place of random soups, as `life soup --stdin` does.
        first: The number of the first soup. The default is 0, or 1 with `patterns`.
        symmetry: One of Catagolue's symmetries or shapes, such as "D8_1" or "1x256". The default is "C1".
        rule: A life-like or Generations rule with the square's symmetry. The default is "B3/S23".
        output: A file that keeps the haul as it grows. If it exists, it supplies the seed, rule and symmetry, and only
            the soups that it lacks are run.
        threads: The most threads to use. The default is one for each core.

    Raises:
        ValueError: An argument is wrong, or contradicts the file. Or some of `patterns` were refused, which is raised
            once the others have been run.
        OSError: The file cannot be read or written, or another search is writing it.
        SearchInterrupted: Ctrl-C was pressed. This KeyboardInterrupt holds the haul so far.

    An error that ends a search midway holds the soups that were finished too, as its attribute `haul`.
    """
    options = machine(threads=threads)
    search = Search(seed, soups, first, symmetry, rule, output, patterns is not None)
    if patterns is not None:
        return search.run(lambda: search.supply(patterns, options))
    return search.run(lambda: search.haul.search(search.range, options, output))
