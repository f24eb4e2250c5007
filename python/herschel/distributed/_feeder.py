"""Keeps a cluster supplied with ranges of soups, and adds up what comes back.

Nothing is counted twice or lost because the haul is the only record: it names the soups that it holds, refuses any of
them again, and is replaced on disk whole. Whatever it lacks when the client dies is run again.
"""

import json
import time
from typing import Any

from .. import _native
from .._haul import Haul, SeedRange
from .._search import Search
from ._flight import Client, Flight, tqdm
from ._tasks import Cutter, Result, census

_BETWEEN_LOOKS = 0.05
_BETWEEN_SAVES = 2.0
# A haul of 10^12 soups takes a while to write, so saves are spaced to take at most this share of the client's time.
_SAVING_SHARE = 0.05


def feed(client: Client, search: Search, progress: bool, task_seconds: float) -> Haul:
    """Runs the soups that the search lacks."""
    flight: Flight[tuple[SeedRange, str], Result]
    flight = Flight(
        client, census, rule=search.haul.rule(), symmetry=search.haul.symmetry(), replaces_rule=search.replaces_rule
    )
    cutter = Cutter(map(SeedRange._make, search.haul.missing(search.range)), task_seconds)
    wanted = search.range.soups
    is_endless = search.range.first + wanted == 2**64 - 1
    total, done = None if is_endless else wanted, wanted - cutter.left
    with tqdm(
        total=total, initial=done, unit=" soups", unit_scale=True, smoothing=0, delay=1, disable=not progress
    ) as bar:
        return search.run(_Feeder(flight, search, cutter, bar).run)


class _Feeder:
    def __init__(
        self, flight: Flight[tuple[SeedRange, str], Result], search: Search, cutter: Cutter, bar: "tqdm[Any]"
    ) -> None:
        self.flight, self.search, self.cutter, self.bar = flight, search, cutter, bar
        # Merging copies a haul, so results gather in a small one, which joins the large one at each save.
        self.recent = search.haul.emptied()

    def run(self) -> None:
        flight, due = self.flight, 0.0
        try:
            with flight.connection():
                while self.cutter.left or flight:
                    if time.monotonic() >= due:
                        self.bar.set_postfix_str(f"{flight.count_threads()} threads", refresh=False)
                        self.bar.update(0)
                        due = self.save()
                    ranges: list[SeedRange] = []
                    while self.cutter.left and len(flight) + len(ranges) < flight.room:
                        ranges.append(self.cutter.cut(flight.room))
                    flight.submit([(seeds, json.dumps(self.search.texts_in(seeds))) for seeds in ranges])
                    time.sleep(_BETWEEN_LOOKS)
                    self.collect()
        finally:
            self.fold()
            flight.cancel()

    def collect(self) -> None:
        for (seeds, _), (text, refusals, seconds) in self.flight.collect():
            self.search.refusals += refusals
            self.recent.merge(_native.Haul.from_json(text))
            self.cutter.finished(seeds.soups, seconds)
            self.bar.update(seeds.soups)

    def fold(self) -> None:
        # In this order Ctrl-C can only drop the recent soups, which are then run again, and never repeat them.
        recent, self.recent = self.recent, self.recent.emptied()
        self.search.haul.merge(recent)

    def save(self) -> float:
        """Saves what has come back, and gives the time for the next save."""
        began = time.monotonic()
        if self.recent.soups():
            self.fold()
            self.search.save()
        return began + max(_BETWEEN_SAVES, (time.monotonic() - began) / _SAVING_SHARE)
