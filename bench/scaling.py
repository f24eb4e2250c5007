#!/usr/bin/env python3
"""Show what ten times the cells cost on a dense board.

    scaling.py [SIDE...]            compare a random square board of each side with one of ten times its area
    scaling.py [WIDTHxHEIGHT...]    compare a random strip with one ten times as long

Ten runs of the smaller take turns with one of the larger, so that both meet as much of the machine's noise.
"""

import argparse
import statistics
import subprocess
import time
from pathlib import Path

GRIDS = {
    "torus": "T{0},{1}",
    "plain": "P{0},{1}",
    "shifted": "T{0}+5,{1}",
    "klein": "K{0}*,{1}",
    "cross": "C{0},{1}",
    "sphere": "S{0}",
}

Size = tuple[int, int]
SQUARES = ["1000", "2000", "3162", "4096", "6000", "10000"]


def pair(text: str) -> tuple[Size, Size]:
    """A board's size, and that with ten times its cells."""
    if "x" not in text:
        side, larger = int(text), round(int(text) * 10**0.5)
        return (side, side), (larger, larger)
    width, height = map(int, text.split("x"))
    return (width, height), (10 * width, height) if width >= height else (width, 10 * height)


def seconds(life: Path, rule: str, size: Size, generations: int) -> float:
    board = ["random:{}x{}:0.5:1".format(*size), "--rule", rule.format(*size)]
    start = time.perf_counter()
    command = [str(life), "run", *board, "-g", str(generations), "--threads", "1", "--memory", "4GiB", "--json"]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("pairs", metavar="SIZE", nargs="*", type=pair, default=list(map(pair, SQUARES)))
    parser.add_argument("--life", type=Path, default=Path("target/release/life"))
    parser.add_argument("--grid", choices=GRIDS, default="torus")
    parser.add_argument("--rule", default="B3/S23")
    parser.add_argument("--generations", type=int, default=1001)
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    rule = f"{args.rule}:{GRIDS[args.grid]}"
    for smaller, larger in args.pairs:
        if args.grid == "sphere" and larger[0] != larger[1]:
            parser.error("a sphere is always square")
        ratios = []
        for _ in range(args.rounds):
            small = statistics.mean(seconds(args.life, rule, smaller, args.generations) for _ in range(10))
            ratios.append(seconds(args.life, rule, larger, args.generations) / small)
        spread = f"{min(ratios):.1f} to {max(ratios):.1f}"
        sizes = "{}x{} to {}x{}".format(*smaller, *larger)
        print(f"{sizes:<30} {statistics.median(ratios):5.1f}x ({spread})", flush=True)


if __name__ == "__main__":
    main()
