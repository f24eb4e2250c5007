"""`python -m herschel.distributed`: `life soup` on a Dask cluster."""

import argparse
import contextlib
import logging
import os
import signal
import sys
import warnings
from collections.abc import Iterator
from typing import TYPE_CHECKING

from .. import _native
from .._haul import Haul
from .._search import Search, SearchInterrupted
from ._tasks import TASK_SECONDS

if TYPE_CHECKING:
    from distributed import Client

_INTERRUPTED = 130
# A terminal sends Ctrl-C to the local workers too, but it is for the client to stop them.
_IGNORE_CTRL_C = "import signal\nsignal.signal(signal.SIGINT, signal.SIG_IGN)\n"
# A local cluster shares its cores with the soups, and nobody looks at its profiles and gauges.
_FEW_CHORES = {
    "distributed.worker.profile.enabled": False,
    "distributed.admin.tick.interval": "2s",
    "distributed.admin.tick.limit": "1h",
    "distributed.admin.tick.cycle": "10s",
    "distributed.admin.system-monitor.interval": "10s",
    "distributed.scheduler.active-memory-manager.start": False,
}


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="python -m herschel.distributed",
        description="Run random soups on a Dask cluster and count the objects that they leave, as `life soup` does.",
    )
    add = parser.add_argument
    add("--seed", metavar="ROOT", help="soup number i has the seed ROOT followed by i [default: a random root]")
    add("--soups", metavar="N", type=_count, help="how many soups to run, such as 1e9 [default: until Ctrl-C]")
    add("--first", metavar="I", type=_count, default=0, help="the number of the first soup [default: 0]")
    add("--symmetry", metavar="S", help="one of Catagolue's 16 symmetries, such as C2_4 or D8_1 [default: C1]")
    add("--rule", metavar="R", help="a rule with two states and the square's symmetry [default: B3/S23]")
    add("-o", "--output", metavar="FILE", help="keep the haul in this file as it grows. If it exists, go on from it")
    add("--json", action="store_true", help="print the haul as JSON")
    add("--task-seconds", metavar="S", type=float, default=TASK_SECONDS, help="the length of a task [default: 10]")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--scheduler", metavar="ADDRESS", help="such as tcp://head:8786 [default: start a local cluster]")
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


@contextlib.contextmanager
def _client(scheduler: str | None, workers: int | None) -> Iterator["Client"]:
    import dask.config
    from dask.system import CPU_COUNT
    from distributed import Client, LocalCluster

    # What goes wrong is raised, and reported once. Dask's client would log tracebacks of it too.
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
    with contextlib.ExitStack() as stack:
        if scheduler is None:
            stack.enter_context(dask.config.set(_FEW_CHORES))
            cluster = LocalCluster(
                n_workers=workers or CPU_COUNT,
                threads_per_worker=1,
                memory_limit=0,
                host="127.0.0.1",
                dashboard_address=None,
                scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
                preload=[_IGNORE_CTRL_C],
                silence_logs=logging.CRITICAL,
            )
            scheduler = stack.enter_context(cluster).scheduler_address
        yield stack.enter_context(Client(scheduler))


def _search(arguments: argparse.Namespace) -> Haul:
    from ._feeder import feed

    search = Search(
        arguments.seed, arguments.soups, arguments.first, arguments.symmetry, arguments.rule, arguments.output
    )
    if arguments.seed is None and not search.haul.soups():
        _say("note", f"to get these soups again, use --seed {search.range.seed}")
    with _client(arguments.scheduler, arguments.workers) as client:
        return feed(client, search, sys.stderr.isatty(), arguments.task_seconds)


def _say(label: str, message: object) -> None:
    print(f"{label}: {message}", file=sys.stderr)


def _show(haul: Haul, as_json: bool) -> None:
    try:
        print(haul.to_json() if as_json else haul, flush=True)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _main() -> int:
    arguments = _arguments()
    # This is how a batch system ends a job.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    warnings.showwarning = lambda message, *_, **__: _say("warning", message)
    try:
        _show(_search(arguments), arguments.json)
    except KeyboardInterrupt as interrupt:
        if isinstance(interrupt, SearchInterrupted):
            _show(interrupt.haul, arguments.json)
        _say("interrupted", str(interrupt) or "while the cluster was starting or closing")
        return _INTERRUPTED
    except Exception as error:  # noqa: BLE001, because Dask passes on whatever a worker or a connection raises
        _say("error", str(error) or type(error).__name__)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(_main())
