"""Nested sheets, written as SVG and DXF and read back by other libraries."""

import json
import math
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path
from typing import Any

import shapely
from figures import CAIRNPACK, Figure, near
from read_back import SAG, Line, length, lines, parts
from shapely import affinity

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"
SPACING, MARGIN = 2, 5
# The name of a job, its cases and lids, the lids' rotations, its sheet, and other flags.
JOBS: tuple[tuple[str, int, int, str, tuple[int, int], list[str]], ...] = (
    ("one sheet", 4, 12, "@0,180", (600, 400), []),
    ("mirrored, several sheets", 5, 14, "", (330, 250), ["--mirror"]),
)


def run(*arguments: object) -> Any:
    command = [str(CAIRNPACK), *map(str, arguments), "--json", "--quiet"]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


def placed(layout: Any, sheet: int) -> Iterator[Any]:
    """The polygons that were nested."""
    for body in layout["placements"]:
        if body.get("sheet", 0) == sheet:
            shape = layout["shapes"][body["shape"]]
            own = shapely.Polygon(shape["outline"], shape.get("holes"))
            own = affinity.scale(own, -1 if body.get("mirror") else 1, 1, origin=(0, 0))
            own = affinity.rotate(own, body.get("rotation", 0), origin=(0, 0), use_radians=True)
            yield affinity.translate(own, *body["position"])


def by_pen(drawn: list[Line]) -> dict[Any, float]:
    lengths: dict[Any, float] = defaultdict(float)
    for line in drawn:
        lengths[line.layer, line.colour] += length(line)
    return lengths


def compared(
    case: str, files: list[str], layout: Any, originals: list[list[Line]], size: tuple[int, int]
) -> Iterator[Figure]:
    drawn = [lines(Path(file)) for file in files]
    sheets = [parts(own) for own in drawn]
    found = [part for sheet in sheets for part in sheet]
    wanted = [part for original in originals for part in parts(original)]
    yield near(f"{case}: parts", len(found), len(wanted), 0)
    holes = [sum(len(part.interiors) for part in own) for own in (found, wanted)]
    yield near(f"{case}: holes", holes[0], holes[1], 0)
    area = [sum(part.area for part in own) for own in (found, wanted)]
    yield near(f"{case}: area, % of the drawings'", 100 * area[0] / area[1], 100, 0.001)
    ours, theirs = (by_pen([line for one in own for line in one]) for own in (drawn, originals))
    shares = [100 * ours[pen] / (theirs[pen] or math.ulp(0)) for pen in {*ours, *theirs}]
    worst = max(shares, key=lambda share: abs(share - 100))
    yield near(f"{case}: length per layer and colour, %", worst, 100, 0.001)

    gap = min(a.distance(b) for sheet in sheets for a, b in combinations(sheet, 2))
    yield Figure(f"{case}: least gap", gap, f"at least {SPACING}", SPACING - 2 * SAG, math.inf)
    left, low, right, high = shapely.total_bounds(found)
    edge = min(left, low, size[0] - right, size[1] - high)
    yield Figure(f"{case}: least margin", edge, f"at least {MARGIN}", MARGIN - SAG, math.inf)
    covers = [[own.buffer(2 * SAG) for own in placed(layout, i)] for i in range(len(sheets))]
    pairs = zip(sheets, covers, strict=True)
    inside = sum(any(c.contains(part) for c in cover) for sheet, cover in pairs for part in sheet)
    yield near(f"{case}: parts within their nested polygons", inside, len(wanted), 0)


def cutting() -> Iterator[Figure]:
    """The example parts, nested, and read back by svgelements and ezdxf; in mm"""
    case, lid = EXAMPLES / "case.dxf", EXAMPLES / "lid.svg"
    for name, cases, lids, rotations, size, flags in JOBS:
        originals = [lines(case)] * cases + [lines(lid)] * lids
        with tempfile.TemporaryDirectory() as folder:
            job = Path(folder) / "job.json"
            run(
                *("nest", f"{case}:{cases}", f"{lid}:{lids}{rotations}", *flags),
                *("--sheet", f"{size[0]}x{size[1]}mm", "--time", 5, "-o", job),
                *("--spacing", f"{SPACING}mm", "--margin", f"{MARGIN}mm"),
            )
            layout = json.loads(job.read_text())
            if flags:
                mirrored = sum(body.get("mirror", False) for body in layout["placements"])
                yield Figure(f"{name}: parts turned over", mirrored, "at least 1", 1, math.inf)
            for kind in ("SVG", "DXF"):
                files = run("export", job, "-o", job.with_suffix(f".{kind.lower()}"))["files"]
                yield from compared(f"{name}, {kind}", files, layout, originals, size)
