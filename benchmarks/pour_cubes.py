"""1,000 cubes into a 10 x 10 box: cairnpack beside Jolt, taking turns on one core.

Our time is that of the whole command, with its own check of the pile. Jolt's is that of the pour
alone. Both piles are then measured by `cairnpack check`. Exits 1 unless we take at most half.
"""

import argparse
import json
import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import mean

HERE = Path(__file__).resolve().parent
CAIRNPACK = HERE.parent / "target/release/cairnpack"
WORK = "pour cube:1 --container box:10x10x30 --count 1000 --runs 1 --threads 1 --quiet"
TARGET = 0.5


def output_of(*command: object) -> str:
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True)
    if done.returncode > 1 or not done.stdout:
        sys.exit(f"{command} failed:\n{done.stderr}")
    return done.stdout


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def ours(seed: int, layout: Path) -> float:
    before = children_seconds()
    output_of(CAIRNPACK, *WORK.split(), "--seed", seed, "-o", layout)
    return children_seconds() - before


def jolt(seed: int, layout: Path) -> float:
    return float(output_of(sys.executable, HERE / "jolt_cubes.py", seed, layout))


def quality(layout: Path) -> tuple[float, float]:
    """The worst overlap, and the share of the space from height 2 to 16 that the cubes fill."""
    overlap = json.loads(output_of(CAIRNPACK, "check", layout, "--json"))["overlap"]
    heights = [body["position"][2] for body in json.loads(layout.read_text())["placements"]]
    return overlap, sum(2 <= z < 16 for z in heights) / 1400


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=10)
    seeds = range(1, parser.parse_args().seeds + 1)
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})

    results: dict[str, list[tuple[float, float, float]]] = {"cairnpack": [], "Jolt": []}
    with tempfile.TemporaryDirectory() as folder:
        layout = Path(folder) / "pile.json"
        for seed in seeds:
            for rows, pour in zip(results.values(), (ours, jolt), strict=True):
                rows.append((pour(seed, layout), *quality(layout)))

    print("| Engine | CPU seconds, mean (range) | Worst overlap, mean (most) | Density |")
    print("|---|---|---|---|")
    for name, rows in results.items():
        seconds, overlaps, densities = zip(*rows, strict=True)
        print(
            f"| {name} | {mean(seconds):.2f} ({min(seconds):.2f} to {max(seconds):.2f}) "
            f"| {mean(overlaps):.2%} ({max(overlaps):.2%}) | {mean(densities):.3f} |"
        )
    ours_total, jolt_total = (sum(row[0] for row in rows) for rows in results.values())
    print(
        f"\ncairnpack takes {ours_total / jolt_total:.2f} of Jolt's time; the target is {TARGET}."
    )
    return 0 if ours_total <= TARGET * jolt_total else 1


if __name__ == "__main__":
    sys.exit(main())
