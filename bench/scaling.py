#!/usr/bin/env python3
"""Show what ten times the cells cost on a dense board.

    scaling.py [SIDE...]    compare a random board of each side with one of ten times its area

Ten runs of the smaller take turns with one of the larger, so that both meet as much of the machine's noise.
"""

import argparse
import statistics
import subprocess
import time
from pathlib import Path

GRIDS = {
    "torus": "T{0},{0}",
    "plain": "P{0},{0}",
    "shifted": "T{0}+5,{0}",
    "klein": "K{0}*,{0}",
    "cross": "C{0},{0}",
    "sphere": "S{0}",
}


def seconds(life: Path, grid: str, side: int, generations: int) -> float:
    board = [f"random:{side}x{side}:0.5:1", "--rule", f"B3/S23:{GRIDS[grid].format(side)}"]
    start = time.perf_counter()
    command = [str(life), "run", *board, "-g", str(generations), "--threads", "1", "--memory", "4GiB", "--json"]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sides", nargs="*", type=int, default=[1000, 2000, 3162, 4096, 6000, 10_000])
    parser.add_argument("--life", type=Path, default=Path("target/release/life"))
    parser.add_argument("--grid", choices=GRIDS, default="torus")
    parser.add_argument("--generations", type=int, default=1001)
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    for side in args.sides:
        larger, ratios = round(side * 10**0.5), []
        for _ in range(args.rounds):
            small = statistics.mean(seconds(args.life, args.grid, side, args.generations) for _ in range(10))
            ratios.append(seconds(args.life, args.grid, larger, args.generations) / small)
        spread = f"{min(ratios):.1f} to {max(ratios):.1f}"
        print(f"{side:>6} to {larger:<6} {statistics.median(ratios):5.1f}x ({spread})", flush=True)


if __name__ == "__main__":
    main()
