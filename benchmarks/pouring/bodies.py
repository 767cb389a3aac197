"""A shape as the peers see it: 1 long, about its centre of mass, along its principal axes."""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation


@dataclass
class Body:
    kind: str
    # The length in the layout's units.
    unit: float
    # No point is farther than this from the centre.
    reach: float
    # The area of the hull's shadow, averaged over orientations; in 2D, its width.
    shadow: float
    # For a mesh: the corners of its convex pieces, and its moments of inertia per unit of mass.
    pieces: list[np.ndarray] = field(default_factory=list)
    inertia: np.ndarray = field(default_factory=lambda: np.zeros(3))
    # The centre and the axes, in the shape's own coordinates.
    centre: np.ndarray = field(default_factory=lambda: np.zeros(3))
    axes: np.ndarray = field(default_factory=lambda: np.eye(3))

    def placement(self, position: np.ndarray, rotation: Any) -> dict[str, Any]:
        position = position * self.unit
        if len(position) == 3:
            turn = Rotation.from_quat(rotation) * Rotation.from_matrix(self.axes.T)
            position, rotation = position - turn.apply(self.centre), turn.as_quat().tolist()
        return {"shape": 0, "position": position.tolist(), "rotation": rotation}


def primitive(shape: dict[str, Any]) -> Body:
    """The shadows follow from Cauchy's formulas: perimeter / pi, and surface / 4."""
    match shape:
        case {"type": "box", "size": [x, y]} if x == y:
            return Body("square", x, math.sqrt(2) / 2, 4 / math.pi)
        case {"type": "box", "size": [x, y, z]} if x == y == z:
            return Body("cube", x, math.sqrt(3) / 2, 6 / 4)
        case {"type": "ball", "radius": radius}:
            return Body("sphere", 2 * radius, 1 / 2, math.pi / 4)
        case {"type": "cylinder", "radius": radius, "height": height} if height == 2 * radius:
            return Body("cylinder", height, math.sqrt(2) / 2, 1.5 * math.pi / 4)
    raise ValueError(f"the peers have no body for {shape['name']}")


def compound(part: dict[str, Any]) -> Body:
    """From what the `pieces` example of cairnpack-pour prints."""
    unit, centre = part["length"], np.array(part["centre"])
    moments, axes = np.linalg.eigh(np.array(part["inertia"]))
    axes[:, 2] *= np.sign(np.linalg.det(axes))
    pieces = [(np.array(corners) - centre) @ axes / unit for corners in part["pieces"]]
    corners = np.concatenate(pieces)
    reach = float(np.linalg.norm(corners, axis=1).max())
    shadow = ConvexHull(corners).area / 4
    return Body("part", unit, reach, shadow, pieces, moments / unit**2, centre, axes)
