"""The verdict on towers of cells: cairnpack beside a linear program in SciPy's HiGHS.

The peer is a script that is not ours to ship; name it with --oracle. It also makes the towers. Both
sides go from the cells to the verdict, in turns on one core. Exits 1 unless all verdicts agree and
every target is met.
"""

import argparse
import importlib
import json
import os
import subprocess
import sys
import time
from pathlib import Path
from types import ModuleType
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
TIMER = ROOT / "target/release/examples/time_towers"
# For each size of random tower: how many, and how many times as fast we must be.
RANDOM = {10: (300, 500), 100: (24, 30)}
LARGE_SPEEDUP = 5
MOST_GROWTH = 30
MOST_MEGABYTES = 1000
MARGIN_TOLERANCE = 1e-4

Tower = dict[str, Any]


def ours(towers: list[Tower], *flags: str) -> dict[str, Any]:
    timing = subprocess.run(
        [TIMER, *flags], input=json.dumps(towers).encode(), stdout=subprocess.PIPE, check=True
    )
    result: dict[str, Any] = json.loads(timing.stdout)
    return result


def compare(oracle: ModuleType, name: str, towers: list[Tower], speedup: float) -> bool:
    began = time.perf_counter()
    verdicts = [oracle.verdict(tower) for tower in towers]
    theirs = (time.perf_counter() - began) / len(towers)
    own = ours(towers)
    ratio = theirs / own["seconds"]
    print(f"| {name} | {1e3 * own['seconds']:.3g} | {1e3 * theirs:.3g} | {ratio:.0f} | {speedup} |")
    return bool(own["verdicts"] == verdicts and ratio >= speedup)


def scales(oracle: ModuleType) -> bool:
    small, large = (ours([oracle.lattice(count)]) for count in (1000, 10000))
    growth = large["seconds"] / small["seconds"]
    print(
        f"\nA lattice of 10,000 blocks takes {1e3 * large['seconds']:.3g} ms,"
        f" {growth:.1f} times as long as 1,000, and {large['megabytes']:.0f} MB."
    )
    is_right = small["verdicts"] == large["verdicts"] == ["stable"]
    return bool(is_right and growth <= MOST_GROWTH and large["megabytes"] < MOST_MEGABYTES)


def agrees(oracle: ModuleType, count: int) -> bool:
    """Verdicts on many random towers, and the margins of every tenth."""
    towers = [oracle.random_tower(seed, 2 + seed // 3 % 19) for seed in range(count)]
    own, verdicts = ours(towers, "--margins"), [oracle.verdict(tower) for tower in towers]
    wrong = sum(a != b for a, b in zip(own["verdicts"], verdicts, strict=True))
    pairs = zip(own["margins"][::10], towers[::10], strict=True)
    worst = max(abs((margin or 0) - (oracle.margin(tower) or 0)) for margin, tower in pairs)
    tally = ", ".join(f"{verdicts.count(verdict)} {verdict}" for verdict in sorted(set(verdicts)))
    print(f"Of {count} towers ({tally}), {wrong} differ. Margins differ by {worst:.1e} at most.")
    return bool(wrong == 0 and worst <= MARGIN_TOLERANCE)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--oracle", type=Path, default=ROOT / "../shared/tools/tower_oracle.py")
    parser.add_argument("--agree", type=int, metavar="N", help="only compare N towers' answers")
    args = parser.parse_args()
    if not args.oracle.exists():
        print(f"Skipped: there is no {args.oracle}.")
        return 0
    sys.path.insert(0, str(args.oracle.parent))
    oracle = importlib.import_module(args.oracle.stem)
    build = "cargo build --quiet --release --locked -p cairnpack-stand --example time_towers"
    subprocess.run(build.split(), cwd=ROOT, check=True)
    if args.agree:
        return 0 if agrees(oracle, args.agree) else 1

    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    print("| Towers | Our ms | The peer's ms | Times as fast | Aim |")
    print("|---" * 5 + "|")
    met = []
    for blocks, (count, speedup) in RANDOM.items():
        towers = [oracle.random_tower(seed, blocks) for seed in range(count)]
        met.append(compare(oracle, f"{count} random, of {blocks} blocks", towers, speedup))
    for path in sorted((ROOT / "examples/towers").glob("large_*.json")):
        met.append(compare(oracle, path.name, [json.loads(path.read_text())], LARGE_SPEEDUP))
    met.append(scales(oracle))
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
