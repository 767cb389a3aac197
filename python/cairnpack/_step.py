"""STEP files, meshed by OpenCASCADE through the `cascadio` package."""

import functools
import importlib.util
import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from ._errors import InputError

# As a fraction of each edge's size, and in radians, so that any size of part is meshed alike.
_DEFLECTION, _ANGLE = 0.001, 0.2

# In a process of its own, since the kernel prints on standard output, and may crash on a bad file.
_PROGRAM = f"""
import json, sys
sys.path[:] = json.loads(sys.argv[3])
import cascadio
sys.exit(cascadio.step_to_obj(
    sys.argv[1], sys.argv[2], {_DEFLECTION}, {_ANGLE},
    tol_relative=True, use_parallel=False, use_colors=False,
))
"""


# A study reads its parts once for each combination.
@functools.lru_cache(maxsize=8)
def mesh(step: bytes) -> str:
    """The text of an OBJ file in millimetres, whatever the unit of the STEP file is."""
    if importlib.util.find_spec("cascadio") is None:
        remedy = 'install it with `pip install "cairnpack[step]"`, or export the part as STL or 3MF'
        raise InputError("reading STEP needs the `step` extra", remedy)
    with tempfile.TemporaryDirectory() as folder:
        source, target = Path(folder, "part.step"), Path(folder, "part.obj")
        source.write_bytes(step)
        paths = json.dumps(sys.path, default=str)
        command = [sys.executable, "-I", "-c", _PROGRAM, str(source), str(target), paths]
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True)
        if done.returncode == 0 and target.exists():
            return target.read_text(errors="replace")
    reason = _reason(done).replace(folder + os.sep, "")
    if re.match(r"(Attribute|Import|ModuleNotFound|OS|Type)Error", reason):
        remedy = 'install a version that works with `pip install "cairnpack[step]"`'
        raise InputError(f"cascadio can't be used ({reason})", remedy)
    cause = f"no solid can be read from it as STEP ({reason})"
    raise InputError(cause, "export the part again, as a solid")


def _reason(done: subprocess.CompletedProcess[bytes]) -> str:
    """The last words of cascadio or Python, and then the kernel's, which are on standard output."""
    said = []
    for stream in (done.stderr, done.stdout):
        plain = re.sub(r"\x1b\[[\d;]*m|\*{2,}", "", stream.decode(errors="replace"))
        said += [line.strip()[:300] for line in plain.strip().splitlines()[-1:]]
    if done.returncode < 0:
        said.append(f"cascadio was ended by signal {-done.returncode}")
    return "; ".join(said) or f"cascadio ended with status {done.returncode}"
