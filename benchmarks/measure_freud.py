"""g(r) of 100,000 spheres in a periodic box: cairnpack beside freud, taking turns on one core.

Our time is that of the whole command, which also reads the file and finds the contacts, the bond
order and the entropy. freud's is that of its histogram alone, which is then smoothed with our
kernel. Exits 1 unless the curves agree to 0.02 and we are no slower.
"""

import argparse
import importlib
import json
import os
import sys
import tempfile
import time
from pathlib import Path
from statistics import mean
from typing import Any

from commands import CAIRNPACK, children_seconds, output_of

# Imported by name, so that the type check needs neither.
freud: Any = importlib.import_module("freud")
np: Any = importlib.import_module("numpy")

COUNT = 100_000
TOLERANCE = 0.02
KERNEL_REACH = 4
# freud's memory grows with the cube of its number of bins.
BINS_PER_WIDTH = 5


def sample(dimension: int, seed: int) -> tuple[float, Any]:
    """A shaken lattice with vacancies, at a mean spacing of 1: its g(r) has strong peaks."""
    stream = np.random.default_rng(seed)
    side = COUNT ** (1 / dimension)
    across = int(side) + 1
    sites = np.indices([across] * dimension).reshape(dimension, -1).T * side / across
    points = stream.permutation(sites)[:COUNT] + stream.normal(0, 0.06, (COUNT, dimension))
    return side, points % side


def ours(side: float, points: Any, layout: Path) -> tuple[float, Any]:
    dimension = points.shape[1]
    content = {
        "format": "cairnpack-layout",
        "version": 1,
        "dimension": dimension,
        "container": {"type": "box", "size": [side] * dimension},
        "shapes": [{"type": "ball", "radius": 0.45}],
        "placements": [{"shape": 0, "position": point} for point in points.tolist()],
    }
    layout.write_text(json.dumps(content))
    before = children_seconds()
    printed = output_of(CAIRNPACK, "measure", layout, "--periodic", "--threads", 1, "--json")
    return children_seconds() - before, json.loads(printed)["correlation"]


def theirs(side: float, points: Any, radii: Any, width: float) -> tuple[float, Any]:
    flat = points.shape[1] == 2
    box = freud.box.Box.square(side) if flat else freud.box.Box.cube(side)
    centred = np.pad(points - side / 2, [(0, 0), (0, int(flat))]).astype(np.float32)
    reach = radii[-1] + KERNEL_REACH * width
    rdf = freud.density.RDF(bins=round(reach / width * BINS_PER_WIDTH), r_max=reach)
    before = time.process_time()
    histogram = rdf.compute((box, centred)).rdf
    seconds = time.process_time() - before
    offsets = (radii[:, None] - rdf.bin_centers) / width
    weights = np.exp(-(offsets**2) / 2) * (abs(offsets) <= KERNEL_REACH)
    return seconds, weights @ histogram / weights.sum(axis=1)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=3)
    seeds = range(1, parser.parse_args().seeds + 1)
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    freud.parallel.set_num_threads(1)

    print("| Sample | cairnpack, CPU s | freud, CPU s | Highest g | Greatest difference in g |")
    print("|---|---|---|---|---|")
    holds = True
    with tempfile.TemporaryDirectory() as folder:
        for name, dimension in (("spheres", 3), ("discs", 2)):
            rows = []
            for seed in seeds:
                side, points = sample(dimension, seed)
                our_time, found = ours(side, points, Path(folder) / "sample.json")
                their_time, g = theirs(side, points, np.array(found["r"]), found["kernel_width"])
                rows.append((our_time, their_time, g.max(), abs(g - found["g"]).max()))
            our_times, their_times, peaks, differences = zip(*rows, strict=True)
            print(
                f"| {COUNT:,} {name} | {mean(our_times):.2f} | {mean(their_times):.2f} "
                f"| {max(peaks):.2f} | {max(differences):.4f} |"
            )
            holds &= max(differences) <= TOLERANCE and sum(our_times) <= sum(their_times)
    return 0 if holds else 1


if __name__ == "__main__":
    sys.exit(main())
