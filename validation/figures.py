"""A figure beside its reference, and the command that makes figures."""

import json
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

CAIRNPACK = Path(__file__).resolve().parent.parent / "target/release/cairnpack"


@dataclass
class Figure:
    case: str
    ours: float
    reference: str
    low: float
    high: float

    @property
    def holds(self) -> bool:
        return self.low <= self.ours <= self.high


def near(case: str, ours: float, reference: float, within: float) -> Figure:
    shown = f"{reference:.3f} ± {within:.3f}"
    return Figure(case, ours, shown, reference - within, reference + within)


def pour(arguments: str) -> Any:
    command = [str(CAIRNPACK), "pour", *arguments.split(), "--json", "--quiet"]
    report = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
    if not all(run["settled"] for run in report["runs"]):
        sys.exit(f"a run of `{arguments}` did not settle")
    return report


def skimmed(arguments: str) -> Any:
    """As the piles of the literature are made, on whose top nobody works."""
    return pour(f"{arguments} --lid skim")
