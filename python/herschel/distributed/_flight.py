"""Tasks that are out on a cluster. Each gives exactly one result, whatever becomes of the workers."""

import asyncio
import concurrent.futures
import contextlib
import time
from collections.abc import Callable, Iterator
from typing import Any, Generic, NamedTuple, TypeVar, cast

try:
    from distributed import Client, Future, KilledWorker
    from tornado.platform.asyncio import BaseAsyncIOLoop
    from tqdm import tqdm
except ModuleNotFoundError as _error:
    raise ModuleNotFoundError(f"{_error}; install herschel with its extra, as in: pip install '.[dask]'") from None

from .. import _native
from .._arguments import warn

__all__ = ["Client", "Flight", "tqdm"]

# One that runs and one that waits, so that no worker idles while a result travels.
_TASKS_PER_THREAD = 2
# Dask gives up on a task that several workers died with. On machines that come and go, that is bad luck at first.
_MOST_ATTEMPTS = 10
_PATIENCE = 10.0

_Task = TypeVar("_Task", bound=tuple[Any, ...])
_Result = TypeVar("_Result")


class _Out(NamedTuple):
    task: Any
    attempt: int
    future: "Future[Any]"


async def _result(future: "Future[Any]") -> Any:
    """Runs in the client's event loop, so that a worker that falls silent holds up no other's results."""
    return await future


class Flight(Generic[_Task, _Result]):
    """Workers call `work` with the parts of a task, the `setting` and the client's version."""

    def __init__(self, client: Client, work: Callable[..., _Result], **setting: Any) -> None:
        if not isinstance(client, Client) or client.asynchronous:
            raise TypeError("expected a synchronous distributed.Client")
        self._client, self._work = client, work
        self._setting: dict[str, Any] = {**setting, "version": _native.VERSION}
        self._out: dict[concurrent.futures.Future[_Result], _Out] = {}
        self._staffed: float | None = time.monotonic()
        # How many tasks the cluster should hold.
        self.room = 0

    def __len__(self) -> int:
        return len(self._out)

    @contextlib.contextmanager
    def connection(self) -> Iterator[None]:
        """Dask shows a lost scheduler in several ways, such as a task that was cancelled. This makes them one."""
        try:
            yield
        except Exception as error:
            if self._client.status != "running":
                raise ConnectionError("the connection to the scheduler was lost") from error
            raise

    def count_threads(self) -> int:
        """Asks how many threads the workers have, and makes room for them."""
        threads, now = sum(self._client.nthreads().values()), time.monotonic()
        # An adaptive cluster starts workers only when there are tasks for them.
        self.room = _TASKS_PER_THREAD * max(threads, 1)
        if threads:
            self._staffed = now
        elif self._staffed is not None and now - self._staffed > _PATIENCE:
            self._staffed = None
            warn(["the cluster has no workers, so the search is waiting for one"])
        return int(threads)

    def submit(self, tasks: list[_Task], attempt: int = 1) -> None:
        """Sends tasks out."""
        if not tasks:
            return
        loop = cast(BaseAsyncIOLoop, self._client.loop).asyncio_loop
        futures = self._client.map(self._work, *zip(*tasks, strict=True), pure=False, **self._setting)
        for task, future in zip(tasks, futures, strict=True):
            self._out[asyncio.run_coroutine_threadsafe(_result(future), loop)] = _Out(task, attempt, future)

    def wait(self, seconds: float) -> None:
        """Waits for a result, but no longer than this."""
        concurrent.futures.wait(self._out, seconds, concurrent.futures.FIRST_COMPLETED)

    def collect(self) -> Iterator[tuple[_Task, _Result]]:
        """The tasks that have come back, with their results."""
        for result in [result for result in self._out if result.done()]:
            task, attempt, future = self._out.pop(result)
            future.release()
            if isinstance(result.exception(), KilledWorker) and attempt < _MOST_ATTEMPTS:
                self.submit([task], attempt + 1)
            else:
                yield task, result.result()

    def cancel(self) -> None:
        """Drops the tasks that are out."""
        while self._out:
            result, out = self._out.popitem()
            result.cancel()
            out.future.release()
