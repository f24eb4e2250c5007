"""Searches on a Dask cluster. This needs the extra `dask`.

`soups` and `search` work with your client or a `local_client`. `python -m herschel.distributed` does so from the shell.
"""

from collections.abc import Iterable
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Literal, Unpack

from .._arguments import StrPath, whole
from .._finds import Finds, SearchOptions, question
from .._haul import Haul
from .._pattern import Pattern
from .._search import Search
from ._tasks import TASK_SECONDS

if TYPE_CHECKING:
    from distributed import Client

__all__ = ["local_client", "search", "soups"]


def local_client(workers: int | None = None) -> AbstractContextManager["Client"]:
    """For a `with` block: a client of a new cluster on this machine, which the machine's other users cannot use.

    Args:
        workers: How many processes work, each on one thread. The default is one for each core.
    """
    from ._local import start

    return start(None if workers is None else whole("workers", workers, 1, 4096))


def soups(
    client: "Client",
    *,
    seed: str | None = None,
    soups: int | None,
    patterns: Iterable[Pattern | str] | None = None,
    first: int | None = None,
    symmetry: str | None = None,
    rule: str | None = None,
    output: StrPath | None = None,
    progress: bool = True,
    task_seconds: float = TASK_SECONDS,
) -> Haul:
    """Runs soups on a cluster's workers. The haul is exactly that of `herschel.soups`.

    Workers may join, leave or be killed at any time. The scheduler and each worker need this release of herschel.

    Args:
        client: A synchronous Dask client. Each thread of each of its workers runs one range of soups at a time.
        patterns: As for `herschel.soups`, but they are all gathered before any is run.
        progress: Shows a bar on standard error.
        task_seconds: How long a range should take. Longer ones let a scheduler feed more workers, and a kill loses
            more work.

    The other arguments and the exceptions are those of `herschel.soups`. Losing the scheduler is a ConnectionError.
    """
    from ._feeder import feed

    search = Search(seed, soups, first, symmetry, rule, output, patterns is not None)
    if patterns is not None:
        search.gather(patterns)
    return feed(client, search, progress, task_seconds)


def search(
    client: "Client",
    kind: Literal["still-life", "oscillator", "spaceship", "parent"],
    pattern: Pattern | str | None = None,
    *,
    progress: bool = True,
    task_seconds: float = TASK_SECONDS,
    worker_memory: int = 512 << 20,
    **options: Unpack[SearchOptions],
) -> Finds:
    """Searches for patterns on a cluster's workers. The finds, their order and the outcome are `herschel.search`'s.

    Workers may join, leave or be killed at any time. The scheduler and each worker need this release of herschel.

    Args:
        client: A synchronous Dask client. Each thread of each of its workers runs one task at a time.
        progress: Shows a bar on standard error.
        task_seconds: Roughly how long a task should take, once the search is well under way.
        worker_memory: The most bytes for each thread of a worker. `memory` is for the client, which holds the plan.

    The other arguments and the exceptions are those of `herschel.search`. Losing the scheduler is a ConnectionError.
    """
    from ._search_feeder import SearchFeeder

    asked, memory = question(kind, pattern, options), whole("worker_memory", worker_memory, 8 << 20, 2**64 - 1)
    return Finds(asked, options, 1, SearchFeeder(client, asked, memory, progress, task_seconds))
