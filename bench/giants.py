#!/usr/bin/env python3
"""Time `life fate` on the great ships, against `life run` for one period.

The target is five times the run, plus two seconds. The ships are other people's files. They are sought in the folders
of --patterns and in Golly's collection, and skipped if they are in none. Exits 1 if an answer is wrong or a target is missed.
"""

import argparse
import json
import shutil
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

from race import HERE, golly_home

# The file, the period, and the shift along the longer axis and the shorter.
SHIPS = {
    "silverfish": ("silverfish.rle", 240, [31, 0]),
    "waterbear": ("waterbear.mc.gz", 158, [46, 10]),
    "caterpillar": ("caterpillar.mc.gz", 270, [102, 0]),
    "demonoid": ("demonoid-c512-hashlife-friendly.mc.gz", 2_097_152, [4096, 4096]),
}


def fastest(rounds: int, *command: object) -> tuple[float, Any]:
    """The least time that a command takes, and its JSON."""
    times = []
    for _ in range(rounds):
        start = time.perf_counter()
        done = subprocess.run([*map(str, command), "--json"], capture_output=True, check=True)
        times.append(time.perf_counter() - start)
    return min(times), json.loads(done.stdout)


def is_at_target(life: Path, name: str, folders: list[Path], rounds: int) -> bool:
    file, period, shift = SHIPS[name]
    path = next((folder / file for folder in folders if (folder / file).exists()), None)
    if not path:
        print(f"{name:<12} skipped: no {file}")
        return True
    run, _ = fastest(rounds, life, "run", path, "-g", period)
    seconds, fate = fastest(rounds, life, "fate", path, "--timeout", "5m")
    target = 5 * run + 2
    is_right = fate["period"] == period and sorted(map(abs, (fate["dx"], fate["dy"])), reverse=True) == shift
    verdict = "WRONG" if not is_right else "short" if seconds > target else "ok"
    print(f"{name:<12} run {run:6.2f} s | fate {seconds:6.2f} s ({target:.2f}) | {verdict}", flush=True)
    return verdict == "ok"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("names", nargs="*", help=", ".join(SHIPS))
    parser.add_argument("--life", type=Path, default=Path("target/release/life"))
    parser.add_argument("--patterns", type=Path, action="append", default=[HERE.parent / "patterns"])
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    if unknown := set(args.names) - set(SHIPS):
        sys.exit(f"unknown ships: {', '.join(unknown)}")
    if not args.life.exists():
        sys.exit(f"no {args.life}: run cargo build --release")
    folders = args.patterns + ([golly_home() / "Patterns/HashLife"] if shutil.which("bgolly") else [])
    verdicts = [is_at_target(args.life.resolve(), name, folders, args.rounds) for name in args.names or SHIPS]
    sys.exit(0 if all(verdicts) else 1)


if __name__ == "__main__":
    main()
