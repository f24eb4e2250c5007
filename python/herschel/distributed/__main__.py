"""`python -m herschel.distributed`: `life soup` on a Dask cluster."""

import argparse
import contextlib
import errno
import logging
import os
import signal
import sys
import warnings
from multiprocessing import resource_tracker
from typing import TYPE_CHECKING, TextIO

from .. import _native
from .._haul import Haul
from .._search import Search, SearchInterrupted
from . import local_client
from ._tasks import TASK_SECONDS

if TYPE_CHECKING:
    from distributed import Client

_INTERRUPTED = 130


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="python -m herschel.distributed",
        description="Run random soups on a Dask cluster and count the objects that they leave, as `life soup` does.",
    )
    add = parser.add_argument
    add("--seed", metavar="ROOT", help="soup number i has the seed ROOT followed by i [default: a random root]")
    add("--soups", metavar="N", type=_count, help="how many soups to run, such as 1e9 [default: until Ctrl-C]")
    add("--first", metavar="I", type=_count, default=0, help="the number of the first soup [default: 0]")
    add("--symmetry", metavar="S", help="one of Catagolue's symmetries, such as C2_4 or 1x256 [default: C1]")
    add("--rule", metavar="R", help="an isotropic life-like or Generations rule [default: B3/S23]")
    add("-o", "--output", metavar="FILE", help="keep the haul in this file as it grows. If it exists, go on from it")
    add("--json", action="store_true", help="print the haul as JSON")
    add("--task-seconds", metavar="S", type=float, default=TASK_SECONDS, help="the length of a task [default: 10]")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--scheduler", metavar="ADDRESS", help="such as tls://head:8786 [default: start a local cluster]")
    add("--workers", metavar="N", type=_count, help="the workers of the local cluster [default: one for each core]")
    arguments = parser.parse_args()
    if arguments.workers is not None and not 1 <= arguments.workers <= 4096:
        parser.error("argument --workers: expected a whole number from 1 to 4096")
    if not 0 < arguments.task_seconds <= 86_400:
        parser.error("argument --task-seconds: expected a time above 0, and a day at most")
    if arguments.output == "-":
        arguments.output, arguments.json = None, True
    return arguments


def _count(text: str) -> int:
    try:
        return _native.parse_count(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(error) from None


def _client(scheduler: str | None, workers: int | None) -> contextlib.AbstractContextManager["Client"]:
    from distributed import Client

    # What goes wrong is raised, and reported once. Dask's client would log tracebacks of it too.
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
    return local_client(workers) if scheduler is None else Client(scheduler)


def _search(arguments: argparse.Namespace) -> Haul:
    from ._feeder import feed

    search = Search(
        arguments.seed, arguments.soups, arguments.first, arguments.symmetry, arguments.rule, arguments.output
    )
    if arguments.seed is None and not search.haul.soups():
        _say("note", f"to get these soups again, use --seed {search.range.seed}")
    with _client(arguments.scheduler, arguments.workers) as client:
        return feed(client, search, sys.stderr.isatty(), arguments.task_seconds)


def _print(text: object, stream: TextIO) -> None:
    try:
        print(text, file=stream, flush=True)
    except OSError as error:
        # A closed pipe, or a terminal that has hung up, has no reader to disappoint.
        if error.errno not in (errno.EPIPE, errno.EIO):
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _say(label: str, message: object) -> None:
    _print(f"{label}: {message}", sys.stderr)


def _show(haul: Haul, as_json: bool) -> None:
    _print(haul.to_json() if as_json else haul, sys.stdout)


def _stop_on_request() -> None:
    """SIGTERM is how a batch system ends a job. A hang-up counts the same, unless `nohup` has it ignored."""
    requests = [signal.SIGTERM]
    if sys.platform != "win32" and signal.signal(signal.SIGHUP, signal.SIG_IGN) != signal.SIG_IGN:
        # This helper of the local workers must outlive a hang-up, so it starts while that is ignored.
        resource_tracker.ensure_running()
        requests.append(signal.SIGHUP)

    def stop(*_: object) -> None:
        # A hang-up often comes twice, and the second must not cut the last save short.
        for request in requests:
            signal.signal(request, lambda *_: None)
        raise KeyboardInterrupt

    for request in requests:
        signal.signal(request, stop)


def _main() -> int:
    arguments = _arguments()
    _stop_on_request()
    warnings.showwarning = lambda message, *_, **__: _say("warning", message)
    try:
        _show(_search(arguments), arguments.json)
    except KeyboardInterrupt as interrupt:
        if isinstance(interrupt, SearchInterrupted):
            _show(interrupt.haul, arguments.json)
        _say("interrupted", str(interrupt) or "while the cluster was starting or closing")
        return _INTERRUPTED
    except Exception as error:  # noqa: BLE001, because Dask passes on whatever a worker or a connection raises
        if arguments.output is None and (haul := getattr(error, "haul", None)) and haul.soups:
            _show(haul, arguments.json)
        _say("error", str(error) or type(error).__name__)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(_main())
