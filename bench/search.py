#!/usr/bin/env python3
"""Race `life search` against the usual program for each of its methods, and check that the outcomes agree.

    search.py --setup            install rlifesrc from crates.io, and cadical from apt (once)
    search.py [NAME...]          race target/release/life on all searches, or those whose names start so
    search.py --qfind PATH       include the searches row by row, against this build of qfind

Each program is timed as a whole process, on one thread. cadical gets the plain encoding, and no charge for writing it.
Targets stand in brackets. The two-thread target is for exhaustive searches on two whole cores. It shrinks with what
two copies of `life` get from them in the same round, but never below 0.95.
Exits 1 if an outcome differs or a target is missed.
"""

import argparse
import csv
import json
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import parent_cnf
from race import CACHE, HERE, NO_LOSS

RLIFESRC = CACHE / "bin/rlifesrc"
TARGETS = {"rlifesrc": 3.0, "qfind": 1.5, "cadical": 1.0}
SATISFIABLE, UNSATISFIABLE = 10, 20

Search = dict[str, str]


class Result(NamedTuple):
    seconds: float
    outcome: str


def setup() -> None:
    if not shutil.which("cadical"):
        subprocess.run(["apt-get", "update", "-qq"], check=True)
        subprocess.run(["apt-get", "install", "-y", "-qq", "cadical"], check=True)
    subprocess.run(["cargo", "install", "-q", "rlifesrc@0.6.1", "--no-default-features", "--root", CACHE], check=True)


def timed(*command: str | Path, statuses: tuple[int, ...] = (0,)) -> tuple[float, subprocess.CompletedProcess[str]]:
    start = time.perf_counter()
    done = subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)
    if done.returncode not in statuses:
        sys.exit(f"{shlex.join(map(str, command))} failed: {done.stderr.strip()[-200:]}")
    return time.perf_counter() - start, done


def cells_of(rle: str) -> set[parent_cnf.Cell]:
    body = "".join(line for line in rle.splitlines() if not line.startswith(("#", "x")))
    rows = re.sub(r"(\d+)(.)", lambda run: run[2] * int(run[1]), body).split("$")
    return {(x, y) for y, row in enumerate(rows) for x, letter in enumerate(row) if letter == "o"}


def run_peer(life: Path, qfind: Path, search: Search) -> Result:
    peer, *words = shlex.split(search["peer"])
    if peer == "rlifesrc":
        seconds, done = timed(RLIFESRC, *words, statuses=(0, 1))
        return Result(seconds, "none" if "Not found" in done.stdout + done.stderr else found_in(done.stdout))
    if peer == "qfind":
        seconds, done = timed(qfind, *words, "-t", "1", "-f", "1", "--dump-mode", "disabled")
        return Result(seconds, "none" if "\n0 spaceships found" in done.stdout else found_in(done.stdout))
    _, pattern, _, generations = shlex.split(search["arguments"])
    cells = cells_of(timed(life, "convert", pattern, "-", "--to", "rle")[1].stdout)
    is_orphan = search["outcome"] == "orphan"
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "parent.cnf")
        parent_cnf.write(path, cells, int(generations), None if is_orphan else 4 * int(generations))
        seconds, done = timed(peer, "-q", "-n", path, statuses=(SATISFIABLE, UNSATISFIABLE))
    return Result(seconds, "found" if done.returncode == SATISFIABLE else "orphan" if is_orphan else "none")


def found_in(output: str) -> str:
    return "found" if "x = " in output else "no answer"


def run_life(life: Path, search: Search, threads: int) -> Result:
    seconds, done = timed(life, "search", *shlex.split(search["arguments"]), "--threads", str(threads), "--json")
    end = json.loads(done.stdout.splitlines()[-1])
    return Result(seconds, "orphan" if end.get("orphan") else end["outcome"])


def run_twins(life: Path, search: Search) -> Result:
    """The slower of two one-thread runs side by side."""
    with ThreadPoolExecutor(2) as pool:
        return max(pool.map(lambda _: run_life(life, search, 1), range(2)))


def with_field(life: Path, search: Search) -> Search:
    """Puts a pattern in place of `SOUP+N`, which is that soup after N generations."""

    def field(match: re.Match[str]) -> str:
        rle = timed(life, "run", match[1], "-g", match[2], "--to", "rle")[1].stdout
        return shlex.quote("".join(line for line in rle.splitlines() if not line.startswith(("#", "x"))))

    return {**search, "arguments": re.sub(r"(random:\S+)\+(\d+)", field, search["arguments"])}


def race(life: Path, qfind: Path, search: Search, rounds: int) -> bool:
    scales = search["two_threads"] != "-"

    def turn() -> list[Result]:
        results = [run_peer(life, qfind, search), run_life(life, search, 1)]
        return [*results, run_life(life, search, 2), run_twins(life, search)] if scales else results

    turns = [turn() for _ in range(rounds)]
    outcomes = {result.outcome for results in turns for result in results} | {search["outcome"]}
    peer, one, *more = (min(result.seconds for result in results) for results in zip(*turns, strict=True))
    name = search["peer"].split()[0]
    checks = {f"OUTCOMES DIFFER {outcomes}": len(outcomes) == 1, "speed short": peer / one >= TARGETS[name]}
    line = f"{search['name']:<24} {search['outcome']:<6} {name:<8} {peer:6.2f} s"
    line += f" | life {one:6.3f} s = {peer / one:6.2f}x ({TARGETS[name]})"
    if scales:
        two, twins = more
        second_core = min(1.0, max(0.0, 2 * one / twins - 1))
        wanted_gain = NO_LOSS + (float(search["two_threads"]) - NO_LOSS) * second_core
        checks["threads short"] = one / two >= wanted_gain
        line += f" | 2 threads {one / two:.2f}x ({wanted_gain:.2f})"
    print(f"{line} | {', '.join(fault for fault, held in checks.items() if not held) or 'ok'}", flush=True)
    return all(checks.values())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--setup", action="store_true")
    parser.add_argument("--life", type=Path, default=Path("target/release/life"))
    parser.add_argument("--qfind", type=Path)
    parser.add_argument("--searches", type=Path, default=HERE / "searches.tsv")
    parser.add_argument("--rounds", type=int, default=1)
    args = parser.parse_args()
    if args.setup:
        setup()
        return
    if not (RLIFESRC.exists() and shutil.which("cadical")):
        sys.exit("the peers are not installed: run search.py --setup")
    if not args.life.exists():
        sys.exit(f"no {args.life}: run cargo build --release")
    with args.searches.open() as table:
        searches = list(csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE))
    for name in args.names:
        if not any(search["name"].startswith(name) for search in searches):
            sys.exit(f"no search's name starts with {name!r}")
    life, qfind = args.life.resolve(), args.qfind and args.qfind.resolve()
    held = {}
    for search in searches:
        if not search["name"].startswith(tuple(args.names) or ""):
            continue
        if search["peer"].startswith("qfind") and not qfind:
            print(f"{search['name']:<24} skipped: no --qfind")
            continue
        held[search["name"]] = race(life, qfind, with_field(life, search), args.rounds)
    short = [name for name, is_held in held.items() if not is_held]
    print(f"{len(held) - len(short)} of {len(held)} searches at target; short: {', '.join(short) or 'none'}")
    sys.exit(1 if short else 0)


if __name__ == "__main__":
    main()
