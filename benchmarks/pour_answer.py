"""The CPU time of the default answer for a small and a vast container, beside an earlier release.

git worktree add ../release 7f58a46 && cargo build --release --manifest-path ../release/Cargo.toml
benchmarks/run pour_answer nut.stl --release ../release/target/release/cairnpack
"""

import argparse
import json
from pathlib import Path
from statistics import mean

from commands import CAIRNPACK, children_seconds, output_of

TOTE, CRATE = "box:243x162x129.5mm", "box:1200x800x800mm"


def answer(program: Path, part: Path, container: str, seed: int) -> float:
    before = children_seconds()
    flags = ["--container", container, "--seed", seed, "--json", "--quiet"]
    report = json.loads(output_of(program, "pour", part, *flags))
    seconds = children_seconds() - before
    count, safe = report["count"]["mean"], report["safe_count"]
    name = "cairnpack" if program == CAIRNPACK else "release"
    print(f"| {name} | `{container}` | {seed} | {count:.0f} | {safe} | {seconds:.1f} |", flush=True)
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", type=Path, help="a mesh in mm, of about the size of an M6 nut")
    parser.add_argument("--release", type=Path, help="the program to compare with")
    parser.add_argument("--seeds", type=int, default=3)
    args = parser.parse_args()
    print("| Program | Container | Seed | Mean | Safe count | CPU seconds |\n" + "|---" * 6 + "|")
    seeds = range(1, args.seeds + 1)
    tote, crate = (
        mean(answer(CAIRNPACK, args.part, box, seed) for seed in seeds) for box in (TOTE, CRATE)
    )
    if args.release:
        share = tote / answer(args.release, args.part, TOTE, 1)
        print(f"The tote takes {share:.3f} of the release's time.")
    print(f"The crate takes {crate / tote:.2f} times as long as the tote.")


if __name__ == "__main__":
    main()
