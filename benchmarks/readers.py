"""Each reader on a file and on one ten times as large, and on files that are past a limit.

The figures are the CPU seconds and the peak memory of a command that ends as soon as it has read
the file. Exits 1 if either grows more than 15 times, or a refusal takes over 1 s or 200 MB.
"""

import json
import math
import struct
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np
from commands import CAIRNPACK, children_seconds

MOST_GROWTH, MOST_SECONDS, MOST_MEGABYTES = 15, 1, 200
# With FILE, each of these fails right after reading it.
SOLID = "pour FILE --container box:1x1", "is a 3D shape"
FLAT = "pour FILE --container box:1x1x1", "is a 2D shape"
STACK = "export FILE -o out.dxf", "out.dxf"


def torus(triangles: int) -> tuple[np.ndarray, np.ndarray]:
    n = math.isqrt(triangles // 2)
    i, j = np.divmod(np.arange(n * n), n)
    u, v = 2 * np.pi * i / n, 2 * np.pi * j / n
    vertices = np.c_[(3 + np.cos(v)) * np.cos(u), (3 + np.cos(v)) * np.sin(u), np.sin(v)]
    a, b, c, d = ((i + p) % n * n + (j + q) % n for p, q in [(0, 0), (1, 0), (1, 1), (0, 1)])
    return vertices, np.r_[np.c_[a, b, c], np.c_[a, c, d]]


def grid(count: int) -> list[tuple[int, int]]:
    return [(10 + 10 * x, 10 + 10 * y) for x, y in (divmod(i, 100) for i in range(count))]


def rows(pattern: str, values: Iterable[Iterable[object]]) -> str:
    return "".join(pattern.format(*row) for row in values)


def binary_stl(path: Path, size: int) -> None:
    vertices, triangles = torus(size)
    records = np.zeros(len(triangles), [("normal", "3f4"), ("corners", "9f4"), ("spare", "u2")])
    records["corners"] = vertices[triangles].reshape(-1, 9)
    path.write_bytes(bytes(80) + struct.pack("<I", len(records)) + records.tobytes())


def text_stl(path: Path, size: int) -> None:
    vertices, triangles = torus(size)
    facet = (
        "facet normal 0 0 0\nouter loop\n" + "vertex {:e} {:e} {:e}\n" * 3 + "endloop\nendfacet\n"
    )
    path.write_text(f"solid\n{rows(facet, vertices[triangles].reshape(-1, 9).tolist())}endsolid\n")


def obj(path: Path, size: int) -> None:
    vertices, triangles = torus(size)
    path.write_text(rows("v {} {} {}\n", vertices) + rows("f {} {} {}\n", triangles + 1))


def three_mf(path: Path, size: int) -> None:
    vertices, triangles = torus(size)
    mesh = rows('<vertex x="{}" y="{}" z="{}"/>', vertices)
    mesh += rows('<triangle v1="{}" v2="{}" v3="{}"/>', triangles)
    model = f'<model><object id="1">{mesh}</object><build><item objectid="1"/></build></model>'
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("3D/3dmodel.model", model)


def svg(path: Path, size: int) -> None:
    holes = rows('<circle cx="{}" cy="{}" r="2"/>', grid(size))
    plate = f'<rect width="{size // 10 + 20}" height="1020"/>'
    path.write_text(f'<svg fill="none" stroke="red">{plate}{holes}</svg>')


def dxf_of(tags: str) -> str:
    return "\n".join(f"{tags} 0 ENDSEC 0 EOF".split())


def dxf(path: Path, size: int) -> None:
    width = size // 10 + 20
    plate = f"0 LWPOLYLINE 70 1 10 0 20 0 10 {width} 20 0 10 {width} 20 1020 10 0 20 1020 "
    holes = rows("0 CIRCLE 10 {} 20 {} 40 2 ", grid(size))
    path.write_text(dxf_of(f"0 SECTION 2 ENTITIES {plate}{holes}"))


def polygon(path: Path, size: int) -> None:
    holes = [[[x, y], [x + 2, y], [x, y + 2]] for x, y in grid(size)]
    outline = [[0, 0], [size, 0], [size, 1020], [0, 1020]]
    path.write_text(json.dumps({"polygon": outline, "holes": holes}))


def layout(path: Path, size: int) -> None:
    bodies = [{"shape": 0, "position": [x, y, 0], "rotation": [0, 0, 0, 1]} for x, y in grid(size)]
    heading = {"format": "cairnpack-layout", "version": 1, "dimension": 3}
    shapes = [{"type": "ball", "radius": 1}]
    path.write_text(json.dumps({**heading, "shapes": shapes, "placements": bodies}))


def tower(path: Path, size: int) -> None:
    path.write_text(json.dumps({"blocks": [{"cells": [[x, y, 0]]} for x, y in grid(size)]}))


def boxes(path: Path, size: int) -> None:
    path.write_text("x,y,z,width,depth,height\n" + rows("{},{},0,4,4,4\n", grid(size)))


USUAL: list[tuple[str, str, int, Callable[[Path, int], None], tuple[str, str]]] = [
    ("binary STL, triangles", "stl", 100_000, binary_stl, SOLID),
    ("text STL, triangles", "stl", 50_000, text_stl, SOLID),
    ("OBJ, triangles", "obj", 100_000, obj, SOLID),
    ("3MF, triangles", "3mf", 100_000, three_mf, SOLID),
    ("SVG, holes", "svg", 2_000, svg, FLAT),
    ("DXF, holes", "dxf", 2_000, dxf, FLAT),
    ("JSON part, holes", "json", 20_000, polygon, FLAT),
    ("layout, bodies", "json", 100_000, layout, STACK),
    ("tower, blocks", "json", 20_000, tower, STACK),
    ("CSV, boxes", "csv", 20_000, boxes, STACK),
]


def past_a_limit() -> Iterable[tuple[str, str, bytes, int, str]]:
    """What it is, its extension, its start, its length if that is more, and its command."""
    yield "a layout of 5 GB", "json", b"", 5 << 30, STACK[0]
    yield "an STL of 20 million triangles", "stl", bytes(84), 84 + 10**9, SOLID[0]
    clones = "".join(f"<g id='g{i + 1}'>" + f"<use href='#g{i}'/>" * 10 + "</g>" for i in range(12))
    drawing = f"<svg><circle id='g0' r='1'/>{clones}</svg>"
    yield "an SVG of 10¹² clones", "svg", drawing.encode(), 0, FLAT[0]
    block = "0 SECTION 2 BLOCKS 0 BLOCK 2 b 0 CIRCLE 40 1 0 ENDBLK 0 ENDSEC"
    array = dxf_of(f"{block} 0 SECTION 2 ENTITIES 0 INSERT 2 b 70 30000 71 30000")
    yield "a DXF of 9 × 10⁸ blocks", "dxf", array.encode(), 0, FLAT[0]
    varied = f"[vary]\nseed = {[*range(9999)]}\ncount = {[*range(1, 9999)]}"
    study = f"shape = 'cube:1'\ncontainer = 'box:9x9x9'\n{varied}"
    yield "a study of 10⁸ combinations", "toml", study.encode(), 0, "sweep FILE -o out"


def cost(path: Path, command: str, message: str) -> tuple[float, float]:
    """The least CPU seconds of three tries, and the peak megabytes."""
    words = [
        "/usr/bin/time",
        "--format=%M",
        str(CAIRNPACK),
        *command.replace("FILE", path.name).split(),
    ]
    tries = []
    for _ in range(3):
        before = children_seconds()
        done = subprocess.run(words, cwd=path.parent, capture_output=True, text=True)
        if done.returncode != 2 or message not in done.stderr:
            sys.exit(f"`{command}` on {path.name} said:\n{done.stderr}")
        tries.append((children_seconds() - before, int(done.stderr.split()[-1]) / 1000))
    return min(tries)


def main() -> int:
    met = True
    with tempfile.TemporaryDirectory() as folder:
        print("| File | Usual size | CPU seconds | Ten times as large | Its memory |")
        print("|---|---|---|---|---|")
        for name, extension, size, write, (command, message) in USUAL:
            path, costs = Path(folder, f"file.{extension}"), []
            for factor in 1, 10:
                write(path, factor * size)
                costs.append(cost(path, command, message))
            time, memory = np.divide(costs[1], costs[0])
            print(f"| {name} | {size:,} | {costs[0][0]:.2f} | {time:.1f}× | {memory:.1f}× |")
            met &= max(time, memory) <= MOST_GROWTH
        print("\n| Refused | CPU seconds | Peak MB |\n|---|---|---|")
        for name, extension, start, length, command in past_a_limit():
            path = Path(folder, f"file.{extension}")
            with path.open("wb") as file:
                file.truncate(max(length, file.write(start)))
            seconds, megabytes = cost(path, command, "000" if extension != "json" else "limit")
            print(f"| {name} | {seconds:.3f} | {megabytes:.0f} |")
            met &= seconds <= MOST_SECONDS and megabytes <= MOST_MEGABYTES
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
