"""Soup searches on a Dask cluster. This needs the extra `dask`.

`soups` searches with your client or a `local_client`. `python -m herschel.distributed` does so from the shell.
"""

from collections.abc import Iterable
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING

from .._arguments import StrPath, whole
from .._haul import Haul
from .._pattern import Pattern
from .._search import Search
from ._tasks import TASK_SECONDS

if TYPE_CHECKING:
    from distributed import Client

__all__ = ["local_client", "soups"]


def local_client(workers: int | None = None) -> AbstractContextManager["Client"]:
    """For a `with` block: a client of a new cluster on this machine, which the machine's other users cannot use.

    Args:
        workers: How many processes run soups, each on one thread. The default is one for each core.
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
