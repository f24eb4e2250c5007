"""How a search is cut into tasks, and what a worker does with one."""

import json
import threading
import time
from collections import deque
from collections.abc import Iterable
from typing import TypeAlias

from .. import _native
from .._arguments import machine
from .._haul import SeedRange

# Each task meets its objects and ranks its lifespans afresh, which costs about a tenth of a second.
TASK_SECONDS = 10.0

# A soup can take a second in an explosive rule, so tasks start small and grow only as results bear them out.
_FIRST_SOUPS = 16
_GROWTH = 8
# The weight that the past keeps with each new timing.
_MEMORY = 0.9
# Tasks shrink to this share towards the end, so that all workers finish together.
_LEAST_SHARE = 1 / 16

# A haul's JSON, the reason for each pattern that was refused, and the seconds that it took.
Result: TypeAlias = tuple[str, list[str], float]

# A thread keeps its tables from one task of a search for patterns to the next, but frees them after this long.
_IDLE_SECONDS = 30.0
_workers: dict[int, tuple[str, _native.Worker, threading.Timer]] = {}


def _check_version(version: str) -> None:
    if version != _native.VERSION:
        raise RuntimeError(f"a worker has herschel {_native.VERSION}, but the client has {version}")


def check_seconds(seconds: float) -> float:
    """The length of a task, if it is a sensible one."""
    if not 0 < seconds <= 86_400:
        raise ValueError("a task's seconds must be above 0, and a day at most")
    return seconds


def explore(task: str, question: str, memory: int, version: str) -> str:
    """Runs on a worker. Turns a task of a search for patterns into its report."""
    _check_version(version)
    thread = threading.get_ident()
    if kept := _workers.pop(thread, None):
        kept[2].cancel()
    worker = kept[1] if kept and kept[0] == question else _native.Worker(question, memory)
    del kept
    report = worker.run(task)
    timer = threading.Timer(_IDLE_SECONDS, _workers.pop, [thread, None])
    _workers[thread], timer.daemon = (question, worker, timer), True
    timer.start()
    return report


def census(seeds: SeedRange, supplied: str, rule: str, symmetry: str, replaces_rule: bool, version: str) -> Result:
    """Runs on a worker. The `supplied` texts come as JSON, since Dask would search a list for the names of tasks."""
    _check_version(version)
    began = time.perf_counter()
    haul = _native.Haul(rule, symmetry)
    refusals = []
    if texts := json.loads(supplied):
        refusals = haul.search_texts(seeds, texts, replaces_rule, machine(threads=1))
    else:
        haul.search(seeds, machine(threads=1), None)
    return haul.to_json(), refusals, time.perf_counter() - began


class Cutter:
    """Cuts ranges off the soups that are still to be run, only as they are needed, each of about the same duration."""

    def __init__(self, ranges: Iterable[SeedRange], seconds: float) -> None:
        self._ranges, self._seconds = deque(ranges), check_seconds(seconds)
        self.left = sum(seeds.soups for seeds in self._ranges)
        self._finished = 0
        self._recent_soups = self._recent_seconds = 0.0

    def cut(self, tasks: int) -> SeedRange:
        """The next range, for a cluster that holds this many tasks at once."""
        usual = self._seconds * self._recent_soups / (self._recent_seconds or 1)
        wanted = min(usual, max(self.left / tasks, usual * _LEAST_SHARE), _GROWTH * self._finished)
        seed, first, soups = self._ranges.popleft()
        size = min(soups, max(int(wanted), 1) if self._finished else _FIRST_SOUPS)
        if size < soups:
            self._ranges.appendleft(SeedRange(seed, first + size, soups - size))
        self.left -= size
        return SeedRange(seed, first, size)

    def finished(self, soups: int, seconds: float) -> None:
        """Learns how long a range took."""
        self._finished += soups
        self._recent_soups = _MEMORY * self._recent_soups + soups
        self._recent_seconds = _MEMORY * self._recent_seconds + seconds
