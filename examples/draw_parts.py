"""Draws the example parts, in millimetres, as binary STL. Needs nothing but Python.

python3 examples/draw_parts.py FOLDER
"""

import math
import struct
import sys
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

Point = tuple[float, float, float]
Triangle = tuple[Point, Point, Point]


def quad(a: Point, b: Point, c: Point, d: Point) -> Iterator[Triangle]:
    """Two triangles, less any that has collapsed."""
    yield from (t for t in ((a, b, c), (a, c, d)) if len(set(t)) == 3)


def bracket(length: float = 60, flange: float = 25, width: float = 20) -> list[Triangle]:
    """A strip of 1 mm sheet, bent through a right angle, with a 6 mm hole near each end."""
    sheet, bend, hole, arc_steps = 1.0, 1.5, 3.0, 4
    outer = bend + sheet
    # The sheet is drawn flat, u along it and v across, with the bend from u = 0 to u = 1.
    start, end = outer - flange, 1 + length - outer

    def bent(u: float, v: float, side: int) -> Point:
        radius = outer - side * sheet
        if u <= 0:
            return (outer - radius, v, outer - u)
        if u >= 1:
            return (outer + u - 1, v, outer - radius)
        angle = u * math.pi / 2
        return (outer - radius * math.cos(angle), v, outer - radius * math.sin(angle))

    stations = [start + width, *(i / arc_steps for i in range(arc_steps + 1)), end - width]
    faces: list[Sequence[tuple[float, float]]] = [
        [(a, 0), (b, 0), (b, width), (a, width)] for a, b in pairwise(stations)
    ]
    for left, right in ((start, start + width), (end - width, end)):
        square = [(right, width), (left, width), (left, 0.0), (right, 0.0)]
        turns = [math.tau * (i % 24) / 24 for i in range(28)]
        rim = [
            ((left + right) / 2 + hole * math.cos(t), width / 2 + hole * math.sin(t)) for t in turns
        ]
        for k, corner in enumerate(square):
            faces += [[rim[i + 1], rim[i], corner] for i in range(6 * k, 6 * k + 6)]
            faces.append([rim[6 * k + 6], corner, square[(k + 1) % 4]])

    edges = [edge for face in faces for edge in pairwise([*face, face[0]])]
    triangles: list[Triangle] = []
    for face in faces:
        for side in (0, 1):
            ring = [bent(u, v, side) for u, v in (face if side else face[::-1])]
            triangles += [(ring[0], b, c) for b, c in pairwise(ring[1:])]
    for a, b in (edge for edge in edges if edge[::-1] not in edges):
        triangles += quad(bent(*a, 0), bent(*b, 0), bent(*b, 1), bent(*a, 1))
    return triangles


def screw(around: int = 48, per_pitch: int = 7) -> list[Triangle]:
    """An M6 x 30 cap screw with a helical thread and a hexagon socket: about 20,000 triangles."""
    shank, head, depth = 30, 6.0, 0.61

    def thread(z: float, turn: float) -> float:
        phase = abs((z - turn) % 1 - 0.5) * 2
        crest = 3 - depth * min(1.0, max(0.0, (phase - 0.125) / 0.625))
        return min(crest, 2.3 + z)

    def profile(turn: float) -> list[tuple[float, float]]:
        socket = 2.5 / math.cos(math.tau * (turn % (1 / 6) - 1 / 12))
        heights = [i / per_pitch for i in range(shank * per_pitch - 5)]
        top = shank + head
        rest = [
            (3.0, shank),
            (5, shank),
            (5, top),
            (socket, top),
            (socket, top - 3.3),
            (0, top - 3.3),
        ]
        return [(0, 0), *((thread(z, turn), z) for z in heights), *rest]

    def meridian(turn: float) -> list[Point]:
        x, y = math.cos(math.tau * turn), math.sin(math.tau * turn)
        return [(r * x + 0.0, r * y + 0.0, z) for r, z in profile(turn)]

    meridians = [meridian(i / around) for i in range(around)]
    return [
        triangle
        for one, other in pairwise([*meridians, meridians[0]])
        for i in range(len(one) - 1)
        for triangle in quad(one[i], other[i], other[i + 1], one[i + 1])
    ]


def write_stl(path: Path, triangles: list[Triangle]) -> None:
    records = (struct.pack("<12x9f2x", *a, *b, *c) for a, b, c in triangles)
    path.write_bytes(struct.pack("<80sI", path.stem.encode(), len(triangles)) + b"".join(records))


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    write_stl(folder / "bracket.stl", bracket())
    write_stl(folder / "screw.stl", screw())
