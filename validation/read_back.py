"""The lines and parts of an SVG or DXF file, as svgelements, ezdxf and Shapely see them."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

import shapely
import svgelements
from ezdxf import colors, disassemble, recover, units

# How far, in millimetres, a chord may lie from its curve.
SAG = 1e-4
LABEL = "{http://www.inkscape.org/namespaces/inkscape}label"

Point = tuple[float, float]


@dataclass
class Line:
    """In millimetres, with y up."""

    points: list[Point]
    layer: str
    colour: tuple[int, ...]


def halved(curve: Any, low: float, high: float) -> Iterator[Point]:
    start, middle, end = (curve(t) for t in (low, (low + high) / 2, high))
    chord_middle = ((start[0] + end[0]) / 2, (start[1] + end[1]) / 2)
    if high - low > 1 / 8 or math.dist(middle, chord_middle) > SAG:
        yield from halved(curve, low, (low + high) / 2)
        yield from halved(curve, (low + high) / 2, high)
    else:
        yield end


def svg_lines(path: Path) -> Iterator[Line]:
    page = svgelements.SVG.parse(str(path), reify=False)
    # svgelements rounds the inches in a millimetre, so its own figure undoes that.
    pixel = 1 / svgelements.Length("1mm").value(ppi=96)

    def sampled(segment: Any, matrix: Any) -> list[Point]:
        def at(t: float) -> Point:
            x, y = segment.point(t) * matrix
            return x * pixel, (page.height - y) * pixel

        straight = isinstance(segment, svgelements.Linear)
        return [at(0), *([at(1)] if straight else halved(at, 0, 1))]

    def walk(element: Any, layer: str) -> Iterator[Line]:
        if isinstance(element, svgelements.Shape):
            ink = element.stroke
            for segment in element.segments(transformed=False):
                if not isinstance(segment, svgelements.Move):
                    points = sampled(segment, element.transform)
                    yield Line(points, layer, (ink.red, ink.green, ink.blue))
        elif isinstance(element, list):
            for child in element:
                yield from walk(child, child.values["attributes"].get(LABEL, layer))

    yield from walk(page, "")


def dxf_points(entity: Any) -> Iterator[list[Any]]:
    """ezdxf's paths would turn arcs into Béziers, which miss them by more than SAG."""
    if entity.dxftype() in ("LWPOLYLINE", "POLYLINE"):
        for piece in entity.virtual_entities():
            yield from dxf_points(piece)
    elif entity.dxftype() == "LINE":
        yield [entity.dxf.start, entity.dxf.end]
    else:
        yield list(entity.flattening(SAG))


def dxf_lines(path: Path) -> Iterator[Line]:
    document, audit = recover.readfile(path)
    if audit.has_errors or audit.has_fixes or document.units != units.MM:
        raise ValueError(f"ezdxf finds fault with {path}, or it is not in millimetres")
    for whole in document.modelspace():
        for entity in disassemble.recursive_decompose([whole]):
            layer = (whole if entity.dxf.layer == "0" else entity).dxf.layer
            index = entity.dxf.color
            index = document.layers.get(layer).color if index == colors.BYLAYER else index
            colour = getattr(entity, "rgb", None) or colors.aci2rgb(index)
            for points in dxf_points(entity):
                yield Line([(p.x, p.y) for p in points], layer, tuple(colour))


def lines(path: Path) -> list[Line]:
    return list(svg_lines(path) if path.suffix == ".svg" else dxf_lines(path))


def length(line: Line) -> float:
    return sum(math.dist(*ends) for ends in pairwise(line.points))


def parts(drawn: list[Line]) -> list[Any]:
    """The regions within an odd number of closed loops."""
    ends: list[Point] = []
    cells: dict[tuple[int, int], int] = {}

    def joined(point: Point) -> Point:
        x, y = (round(value / SAG) for value in point)
        around = ((x + i, y + j) for i in (0, -1, 1) for j in (0, -1, 1))
        cell = next((cell for cell in around if cell in cells), (x, y))
        if cells.setdefault(cell, len(ends)) == len(ends):
            ends.append(point)
        return ends[cells[cell]]

    chains = [[joined(own.points[0]), *own.points[1:-1], joined(own.points[-1])] for own in drawn]
    strings = [shapely.LineString(chain) for chain in chains if len(set(chain)) > 1]
    faces = list(shapely.polygonize(strings).geoms)
    loops = shapely.STRtree([shapely.Polygon(face.exterior) for face in faces])
    return [f for f in faces if len(loops.query(f.representative_point(), "within")) % 2]
