"""A program against an earlier release still runs."""

import subprocess
import sys


def test_the_program_of_0_1_runs(root, tmp_path):
    program = root / "compatibility/0.1/program.py"
    done = subprocess.run([sys.executable, program], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "out/runs.csv").exists()
