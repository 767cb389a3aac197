"""The manual's Python runs as it is written."""

import re
import shutil
import subprocess
import sys

import pytest


@pytest.mark.parametrize("page", ["README.md", "docs/python.md", "docs/sweep.md", "docs/tools.md"])
def test_a_page_runs(page, root, cli, tmp_path):
    blocks = re.findall(r"^```python\n(.*?)^```", (root / page).read_text(), re.M | re.S)
    shutil.copytree(root / "examples", tmp_path / "examples")
    (tmp_path / "study.schema.json").write_text(cli("schema", "study").stdout)
    command = [sys.executable, "-c", "\n".join(blocks)]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert blocks and done.returncode == 0, done.stderr
