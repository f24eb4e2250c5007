"""`python -m herschel.distributed`: `life soup` and `life search` on a Dask cluster."""

import argparse
import contextlib
import errno
import json
import logging
import os
import signal
import sys
import warnings
from multiprocessing import resource_tracker
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

from .. import _native
from .._haul import Haul
from .._search import Search, SearchInterrupted
from . import local_client, search
from ._tasks import TASK_SECONDS

if TYPE_CHECKING:
    from distributed import Client

_INTERRUPTED = 130
_OUTSIDE_THE_SEARCH = "while the cluster was starting or closing"


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="python -m herschel.distributed",
        description="Run random soups on a Dask cluster and count the objects that they leave, as `life soup` does.",
        epilog="With `search` as the first word, it searches for patterns as `life search` does.",
    )
    add = parser.add_argument
    add("--seed", metavar="ROOT", help="soup number i has the seed ROOT followed by i [default: a random root]")
    add("--soups", metavar="N", type=_count, help="how many soups to run, such as 1e9 [default: until Ctrl-C]")
    add("--first", metavar="I", type=_count, default=0, help="the number of the first soup [default: 0]")
    add("--symmetry", metavar="S", help="one of Catagolue's symmetries, such as C2_4 or 1x256 [default: C1]")
    add("--rule", metavar="R", help="an isotropic life-like or Generations rule [default: B3/S23]")
    add("-o", "--output", metavar="FILE", help="keep the haul in this file as it grows. If it exists, go on from it")
    add("--json", action="store_true", help="print the haul as JSON")
    arguments = _with_cluster(parser, sys.argv[1:])
    if arguments.output == "-":
        arguments.output, arguments.json = None, True
    return arguments


def _search_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="python -m herschel.distributed search",
        description="Search for patterns on a Dask cluster. `life search KIND --help` explains the options.",
        argument_default=argparse.SUPPRESS,
    )
    add = parser.add_argument
    add("kind", choices=["still-life", "oscillator", "spaceship", "parent"])
    add("pattern", nargs="?", default=None, help="what a parent becomes")
    for option in ("--period", "--width", "--margin", "--max-population", "--count"):
        add(option, metavar="N", type=_count)
    add("-g", "--generations", metavar="N", type=_count)
    add("--box", metavar="WxH", type=lambda text: tuple(map(_count, text.lower().split("x"))))
    add("--known", metavar="FILE")
    add("--speed", metavar="S")
    add("--symmetry", metavar="S")
    add("--rule", metavar="R")
    add("--state", metavar="FILE")
    add("--timeout", metavar="SECONDS", type=float)
    add("--all", dest="count", action="store_const", const=None)
    add("--smallest", action="store_true")
    add("--junk", action="store_true")
    add("--json", action="store_true", default=False)
    return _with_cluster(parser, sys.argv[2:])


def _with_cluster(parser: argparse.ArgumentParser, words: list[str]) -> argparse.Namespace:
    add = parser.add_argument
    add("--task-seconds", metavar="S", type=float, default=TASK_SECONDS, help="the length of a task [default: 10]")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--scheduler", metavar="ADDRESS", help="such as tls://head:8786 [default: start a local cluster]")
    add("--workers", metavar="N", type=_count, help="the workers of the local cluster [default: one for each core]")
    arguments = parser.parse_args(words, argparse.Namespace(scheduler=None, workers=None))
    if arguments.workers is not None and not 1 <= arguments.workers <= 4096:
        parser.error("argument --workers: expected a whole number from 1 to 4096")
    if not 0 < arguments.task_seconds <= 86_400:
        parser.error("argument --task-seconds: expected a time above 0, and a day at most")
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


def _soups(arguments: argparse.Namespace) -> Haul:
    from ._feeder import feed

    soups = Search(
        arguments.seed, arguments.soups, arguments.first, arguments.symmetry, arguments.rule, arguments.output
    )
    if arguments.seed is None and not soups.haul.soups():
        _say("note", f"to get these soups again, use --seed {soups.range.seed}")
    with _client(arguments.scheduler, arguments.workers) as client:
        return feed(client, soups, sys.stderr.isatty(), arguments.task_seconds)


def _find(arguments: argparse.Namespace) -> None:
    options = dict(vars(arguments))
    scheduler, workers, as_json = (options.pop(name) for name in ("scheduler", "workers", "json"))
    if "known" in options:
        options["known"] = sys.stdin.read() if options["known"] == "-" else Path(options["known"]).read_text()
    with _client(scheduler, workers) as client, search(client, progress=sys.stderr.isatty(), **options) as finds:
        found = 0
        for find in finds:
            facts = {"rle": find.pattern.text("rle"), **vars(find)}
            del facts["pattern"]
            _print(json.dumps(facts) if as_json else facts["rle"].rstrip(), sys.stdout)
            found += 1
    end: dict[str, object] = {"outcome": finds.outcome, "found": found}
    end |= {"orphan": finds.orphan} if arguments.kind == "parent" else {}
    end |= {"reason": finds.reason} if finds.reason else {}
    if as_json:
        _print(json.dumps(end), sys.stdout)
    else:
        _say("note", ", ".join(f"{key}: {value}" for key, value in end.items()))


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
    is_search = sys.argv[1:2] == ["search"]
    arguments = _search_arguments() if is_search else _arguments()
    _stop_on_request()
    warnings.showwarning = lambda message, *_, **__: _say("warning", message)
    try:
        if is_search:
            _find(arguments)
        else:
            _show(_soups(arguments), arguments.json)
    except KeyboardInterrupt as interrupt:
        if isinstance(interrupt, SearchInterrupted):
            _show(interrupt.haul, arguments.json)
        _say("interrupted", str(interrupt) or ("before the end" if is_search else _OUTSIDE_THE_SEARCH))
        return _INTERRUPTED
    except Exception as error:  # noqa: BLE001, because Dask passes on whatever a worker or a connection raises
        if (haul := getattr(error, "haul", None)) and haul.soups and arguments.output is None:
            _show(haul, arguments.json)
        _say("error", str(error) or type(error).__name__)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(_main())
