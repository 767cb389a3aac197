"""`measure` on samples whose order is known."""

import json
import math
import random
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from figures import CAIRNPACK, Figure, near

POINTS = 10_000


def measured(shape: Any, size: list[float], placements: list[Any]) -> Any:
    layout = {
        "format": "cairnpack-layout",
        "version": 1,
        "dimension": len(size),
        "container": {"type": "box", "size": size},
        "shapes": [shape],
        "placements": placements,
    }
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "layout.json"
        path.write_text(json.dumps(layout))
        command = [str(CAIRNPACK), "measure", str(path), "--json", "--quiet"]
        return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


def random_rotation(stream: random.Random, dimension: int) -> float | list[float]:
    if dimension == 2:
        return stream.uniform(0, math.tau)
    quaternion = [stream.gauss(0, 1) for _ in range(4)]
    return [part / math.hypot(*quaternion) for part in quaternion]


def random_points() -> Iterator[Figure]:
    """10,000 independent tiny bodies, turned at random; the worst of 5 samples"""
    for name, dimension, height in (("squares", 2, 1), ("cubes", 3, 1), ("cubes", 3, 3)):
        gs: list[float] = []
        entropies: list[float] = []
        for seed in range(5):
            stream = random.Random(seed)
            bodies = [
                {
                    "shape": 0,
                    "position": [stream.random() for _ in range(dimension)],
                    "rotation": random_rotation(stream, dimension),
                }
                for _ in range(POINTS)
            ]
            size = [1.0] * (dimension - 1) + [float(height)]
            report = measured({"type": "box", "size": [1e-6] * dimension}, size, bodies)
            curve = zip(report["correlation"]["r"], report["correlation"]["g"], strict=True)
            gs += [g for r, g in curve if r > POINTS ** (-1 / dimension)]
            entropies.append(report["entropy"]["total"])
        case = f"{name} in a box" + (", a third full" if height > 1 else "")
        yield near(f"{case}: g beyond one spacing", max(gs, key=lambda g: abs(g - 1)), 1, 0.05)
        yield near(f"{case}: entropy", max(entropies, key=abs), 0, 0.05)


def square_lattice() -> Iterator[Figure]:
    """A lattice of 100 x 100 squares, aligned and then turned at random"""
    stream = random.Random(1)
    sites = [[1.5 * (i % 100 + 0.5), 1.5 * (i // 100 + 0.5)] for i in range(POINTS)]
    aligned, turned = (
        measured(
            {"type": "box", "size": [1, 1]},
            [150, 150],
            [{"shape": 0, "position": at, "rotation": stream.uniform(0, spread)} for at in sites],
        )
        for spread in (0, math.tau)
    )
    least = min(g_4 for g_4 in aligned["correlation"]["g_m"] if g_4 is not None)
    yield near("aligned: least g_4", least, 1, 0.001)
    before, after = aligned["entropy"], turned["entropy"]
    yield Figure("aligned: orientational entropy", before["orientational"], "below -1", -1e9, -1)
    yield near("turned: orientational entropy", after["orientational"], 0, 0.05)
    yield near("turned: translational entropy", after["translational"], before["translational"], 0)
