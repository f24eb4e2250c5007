"""Keeps a cluster supplied with ranges of soups, and adds up what comes back.

Nothing is counted twice or lost because the haul is the only record: it names the soups that it holds, refuses any of
them again, and is replaced on disk whole. Whatever it lacks when the client dies is run again.
"""

import asyncio
import concurrent.futures
import json
import time
from typing import Any, NamedTuple, cast

try:
    from distributed import Client, Future, KilledWorker
    from tornado.platform.asyncio import BaseAsyncIOLoop
    from tqdm import tqdm
except ModuleNotFoundError as _error:
    raise ModuleNotFoundError(f"{_error}; install herschel with its extra, as in: pip install '.[dask]'") from None

from .. import _native
from .._arguments import warn
from .._haul import Haul, SeedRange
from .._search import Search
from ._tasks import Cutter, Result, census

# One that runs and one that waits, so that no worker idles while a result travels.
_TASKS_PER_THREAD = 2
# Dask gives up on a task that several workers died with. On machines that come and go, that is bad luck at first.
_MOST_ATTEMPTS = 10

_BETWEEN_LOOKS = 0.05
_BETWEEN_SAVES = 2.0
# A haul of 10^12 soups takes a while to write, so saves are spaced to take at most this share of the client's time.
_SAVING_SHARE = 0.05
_PATIENCE = 10.0


class _Task(NamedTuple):
    seeds: SeedRange
    attempt: int
    future: "Future[Any]"


async def _result(future: "Future[Any]") -> Result:
    """Runs in the client's event loop, so that a worker that falls silent holds up no other's results."""
    return cast(Result, await future)


def feed(client: Client, search: Search, progress: bool, task_seconds: float) -> Haul:
    """Runs the soups that the search lacks."""
    if not isinstance(client, Client) or client.asynchronous:
        raise TypeError("expected a synchronous distributed.Client")
    cutter = Cutter(map(SeedRange._make, search.haul.missing(search.range)), task_seconds)
    wanted = search.range.soups
    is_endless = search.range.first + wanted == 2**64 - 1
    total, done = None if is_endless else wanted, wanted - cutter.left
    with tqdm(
        total=total, initial=done, unit=" soups", unit_scale=True, smoothing=0, delay=1, disable=not progress
    ) as bar:
        return search.run(_Feeder(client, search, cutter, bar).run)


class _Feeder:
    def __init__(self, client: Client, search: Search, cutter: Cutter, bar: "tqdm[Any]") -> None:
        self.client, self.search, self.cutter, self.bar = client, search, cutter, bar
        self.flight: dict[concurrent.futures.Future[Result], _Task] = {}
        # Merging copies a haul, so results gather in a small one, which joins the large one at each save.
        self.recent = search.haul.emptied()
        self.room = 0
        self.staffed: float | None = time.monotonic()

    def run(self) -> None:
        try:
            due = 0.0
            while self.cutter.left or self.flight:
                if time.monotonic() >= due:
                    self.count_workers()
                    due = self.save()
                ranges: list[SeedRange] = []
                while self.cutter.left and len(self.flight) + len(ranges) < self.room:
                    ranges.append(self.cutter.cut(self.room))
                self.submit(ranges, attempt=1)
                time.sleep(_BETWEEN_LOOKS)
                self.collect()
        except Exception as error:
            # Dask shows this in several ways, such as a task that was cancelled.
            if self.client.status != "running":
                raise ConnectionError("the connection to the scheduler was lost") from error
            raise
        finally:
            self.fold()
            for result, task in self.flight.items():
                result.cancel()
                task.future.release()

    def count_workers(self) -> None:
        threads, now = sum(self.client.nthreads().values()), time.monotonic()
        # An adaptive cluster starts workers only when there are tasks for them.
        self.room = _TASKS_PER_THREAD * max(threads, 1)
        self.bar.set_postfix_str(f"{threads} threads", refresh=False)
        self.bar.update(0)
        if threads:
            self.staffed = now
        elif self.staffed is not None and now - self.staffed > _PATIENCE:
            self.staffed = None
            warn(["the cluster has no workers, so the search is waiting for one"])

    def submit(self, ranges: list[SeedRange], attempt: int) -> None:
        if not ranges:
            return
        haul, loop = self.recent, cast(BaseAsyncIOLoop, self.client.loop).asyncio_loop
        setting: dict[str, Any] = {"rule": haul.rule(), "symmetry": haul.symmetry(), "version": _native.VERSION}
        texts = [json.dumps(self.search.texts_in(seeds)) for seeds in ranges]
        futures = self.client.map(census, ranges, texts, pure=False, replaces_rule=self.search.replaces_rule, **setting)
        for seeds, future in zip(ranges, futures, strict=True):
            self.flight[asyncio.run_coroutine_threadsafe(_result(future), loop)] = _Task(seeds, attempt, future)

    def collect(self) -> None:
        for result in [result for result in self.flight if result.done()]:
            seeds, attempt, future = self.flight.pop(result)
            future.release()
            if isinstance(result.exception(), KilledWorker) and attempt < _MOST_ATTEMPTS:
                self.submit([seeds], attempt + 1)
                continue
            text, refusals, seconds = result.result()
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
