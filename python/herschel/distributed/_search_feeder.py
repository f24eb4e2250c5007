"""Keeps a cluster supplied with the tasks of a search for patterns, and passes their reports on.

The plan stays on the client, and does not end while a task is out. So a lost task can delay "none" but not falsify it.
"""

import time

from .. import _native
from ._flight import Client, Flight, tqdm
from ._tasks import check_seconds, explore

_BETWEEN_LOOKS = 0.1
_BETWEEN_COUNTS = 2.0
# A task splits only when it comes back, so the first ones are short.
_FIRST_SECONDS = 0.02
_SHARE_OF_TIME_SO_FAR = 0.1


class SearchFeeder:
    """The `Runner` of a search on a cluster."""

    def __init__(self, client: Client, question: str, memory: int, progress: bool, task_seconds: float) -> None:
        self._seconds = check_seconds(task_seconds)
        self._flight: Flight[tuple[str], str] = Flight(client, explore, question=question, memory=memory)
        self._bar = tqdm(unit=" nodes", unit_scale=True, delay=1, disable=not progress)
        self._began = self._due = time.monotonic()

    def run(self, search: _native.Search) -> None:
        """Fills the cluster, and waits a moment for reports."""
        flight, now = self._flight, time.monotonic()
        with flight.connection():
            if now >= self._due:
                self._due, threads = now + _BETWEEN_COUNTS, flight.count_threads()
                found, nodes, _, stage, _ = search.progress()
                self._bar.set_postfix_str(f"{stage}, {found} found, {threads} threads".lstrip(", "), refresh=False)
                self._bar.update(nodes - self._bar.n)
            seconds = min(self._seconds, max(_FIRST_SECONDS, _SHARE_OF_TIME_SO_FAR * (now - self._began)))
            tasks: list[tuple[str]] = []
            while len(flight) + len(tasks) < flight.room and (task := search.next_task(int(seconds * 1e6) + 1)):
                tasks.append((task,))
            flight.submit(tasks)
            flight.wait(_BETWEEN_LOOKS)
            for _, report in flight.collect():
                search.accept(report)

    def close(self) -> None:
        """Drops the tasks that are out. The state file has them."""
        self._flight.cancel()
        self._bar.close()
