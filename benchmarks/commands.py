"""Running the programs that the benchmarks compare."""

import os
import resource
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
CAIRNPACK = Path(os.environ.get("CAIRNPACK", HERE.parent / "target/release/cairnpack")).resolve()


def output_of(*command: object) -> str:
    words = [str(word) for word in command]
    try:
        done = subprocess.run(words, capture_output=True, text=True)
    except OSError as error:
        sys.exit(f"{words[0]} won't start: {error.strerror}")
    # With status 1, cairnpack has an answer, but not the one hoped for.
    if done.returncode not in (0, 1) or not done.stdout:
        sys.exit(f"{' '.join(words)} failed:\n{done.stderr}")
    return done.stdout


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
