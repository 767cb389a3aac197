"""Runs every `cairnpack` command of the README and the manual as it is written.

Each page starts in a folder that holds only `examples`. The tests follow the tutorials.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from figures import CAIRNPACK

ROOT = Path(__file__).resolve().parent.parent


def commands(page: Path) -> list[str]:
    blocks = re.findall(r"^```(?:sh|console)\n(.*?)^```", page.read_text(), re.M | re.S)
    found = re.findall(r"^(?:\$ )?(cairnpack .*)", "".join(blocks).replace("\\\n", ""), re.M)
    # The tests start a cluster.
    return [command for command in found if "--scheduler" not in command]


def main() -> int:
    env = os.environ | {"PATH": f"{CAIRNPACK.parent}{os.pathsep}{os.environ['PATH']}"}
    failures = 0
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]:
        with tempfile.TemporaryDirectory() as folder:
            shutil.copytree(ROOT / "examples", Path(folder, "examples"))
            for command in commands(page):
                start = time.monotonic()
                done = subprocess.run(
                    command, shell=True, cwd=folder, env=env, capture_output=True, text=True
                )
                print(f"{time.monotonic() - start:5.1f} s  {page.name}: {command}", flush=True)
                if done.returncode:
                    failures += 1
                    print(f"FAILED with status {done.returncode}: {done.stderr}")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
