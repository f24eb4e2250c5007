#!/usr/bin/env python3
"""Check that the choice of engine has no cliff, on two kinds of run that invite one.

Scattered gliders look regular, but a short run of them is quickest in tiles. A far target on a board invites trials
of other engines, though the run ends as soon as its cycle is found. Exits 1 if a target is missed.
"""

import argparse
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

GLIDER = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]
KLEIN = ["glider", "--rule", "B3/S23:K101*,103"]
KLEIN_PERIOD = 83_224
MOST_OVER_BEST = 1.25
MOST_CYCLES = 5


def scattered(count: int, side: int) -> str:
    rng, lines = random.Random(1), ["#Life 1.06"]
    for _ in range(count):
        x, y, dx, dy = rng.randrange(side), rng.randrange(side), rng.choice((-1, 1)), rng.choice((-1, 1))
        lines += (f"{x + dx * u} {y + dy * v}" for u, v in GLIDER)
    return "\n".join(lines) + "\n"


def seconds(life: Path, *words: object) -> float:
    start = time.perf_counter()
    subprocess.run([life, "run", *map(str, words), "--json"], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--life", type=Path, default=Path("target/release/life"))
    parser.add_argument("--rounds", type=int, default=7)
    args = parser.parse_args()
    over_best, cycles = [], []
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "gliders.lif"
        file.write_text(scattered(8000, 10**9))
        for _ in range(args.rounds):
            auto, *others = (seconds(args.life, file, "-g", 1200, "--engine", e) for e in ("auto", "tiles", "hashlife"))
            over_best.append(auto / min(others))
            cycles.append(seconds(args.life, *KLEIN, "-g", 10**12) / seconds(args.life, *KLEIN, "-g", KLEIN_PERIOD))
    first, second = statistics.median(over_best), statistics.median(cycles)
    print(f"Scattered gliders take {first:.2f}x as long as with the best engine ({MOST_OVER_BEST})")
    print(f"Generation 10^12 on a Klein bottle takes as long as {second:.1f} cycles ({MOST_CYCLES})")
    sys.exit(0 if first <= MOST_OVER_BEST and second <= MOST_CYCLES else 1)


if __name__ == "__main__":
    main()
