"""Deposition beside dynamics, and a million spheres beside 100,000, taking turns on one core.

Times are the CPU seconds of the whole command, with its own check of the pile. Exits 1 unless
every target is met.
"""

import argparse
import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

CAIRNPACK = Path(__file__).resolve().parent.parent / "target/release/cairnpack"
# Each job, and how many times as fast as dynamics its deposition should be.
JOBS = {
    "sphere:1 --container box:15x15x15": 30,
    "square:1 --container box:40x40": 10,
}
# The larger pile is ten times as high, or of the same proportions.
SMALL = "sphere:1 --container box:45x45x50 --count 100000"
LARGE = (
    "sphere:1 --container box:45x45x500 --count 1000000",
    "sphere:1 --container box:97x97x108 --count 1000000",
)
MOST_GROWTH = 12
MOST_BYTES = 1e9


@dataclass
class Cost:
    seconds: float
    peak_bytes: float
    count: float
    bulk_density: float


def pour(program: Path, job: str, method: str, seed: int) -> Cost:
    flags = f"--method {method} --seed {seed} --runs 1 --threads 1 --quiet --json"
    flags += " --lid skim" if method == "dynamics" else ""
    command = [str(program), "pour", *job.split(), *flags.split()]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as child:
        assert child.stdout is not None
        output = child.stdout.read()
        # Unlike `getrusage`, this gives the peak memory of this child alone.
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"{' '.join(command)} failed")
    run = json.loads(output)["runs"][0]
    seconds = usage.ru_utime + usage.ru_stime
    return Cost(seconds, 1024 * usage.ru_maxrss, run["count"], run["bulk_density"])


def compare(program: Path, work: list[tuple[str, str]], seeds: range) -> list[Cost]:
    """Prints a row for each job and method, and returns their means and their greatest memory."""
    turns = [[pour(program, job, method, seed) for job, method in work] for seed in seeds]
    costs = []
    for (job, method), runs in zip(work, zip(*turns, strict=True), strict=True):
        cost = Cost(
            mean(run.seconds for run in runs),
            max(run.peak_bytes for run in runs),
            mean(run.count for run in runs),
            mean(run.bulk_density for run in runs),
        )
        print(
            f"| `{job}` | {method} | {cost.count:,.0f} | {cost.bulk_density:.3f} "
            f"| {cost.seconds:.3f} | {cost.peak_bytes / 1e6:.0f} |",
            flush=True,
        )
        costs.append(cost)
    return costs


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--program", type=Path, default=CAIRNPACK)
    args = parser.parse_args()
    seeds = range(1, args.seeds + 1)
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})

    print("| Job | Method | Bodies | Bulk density | CPU seconds | Peak MB |")
    print("|---|---|---|---|---|---|")
    verdicts: list[tuple[bool, str]] = []
    for job, target in JOBS.items():
        deposit, dynamics = compare(args.program, [(job, "deposit"), (job, "dynamics")], seeds)
        gain = dynamics.seconds / deposit.seconds
        verdicts.append((gain >= target, f"`{job}`: {gain:.0f} times as fast (at least {target})"))
    small, *large = compare(args.program, [(job, "deposit") for job in (SMALL, *LARGE)], seeds)
    for job, cost in zip(LARGE, large, strict=True):
        growth = cost.seconds / small.seconds
        verdicts.append(
            (
                growth <= MOST_GROWTH and cost.peak_bytes < MOST_BYTES,
                f"`{job}`: {growth:.1f} times the time of 100,000 (at most {MOST_GROWTH}), "
                f"in {cost.peak_bytes / 1e9:.2f} GB (under {MOST_BYTES / 1e9:.0f})",
            )
        )
    print()
    for met, text in verdicts:
        print(f"{'Met' if met else 'MISSED'}: {text}")
    return 0 if all(met for met, _ in verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
