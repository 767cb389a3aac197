"""Bullet, through PyBullet, with plain rigid bodies: its default multibodies are far slower."""

import math
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import pybullet
from scipy.spatial import ConvexHull

from .bodies import Body
from .protocol import FRICTION, GRAVITY, slabs

TUNING = {
    "cube": {"steps_per_second": 150, "iterations": 10, "erp": 0.2, "warm_start": 0.95},
    "sphere": {"steps_per_second": 100, "iterations": 10, "erp": 0.2, "warm_start": 0.95},
    "cylinder": {"steps_per_second": 120, "iterations": 10, "erp": 0.2, "warm_start": 0.95},
    "part": {"steps_per_second": 300, "iterations": 10, "erp": 0.2, "warm_start": 0.95},
}
# Bullet multiplies the coefficients of the two bodies.
OWN_FRICTION = math.sqrt(FRICTION)


def compound(pieces: list[np.ndarray]) -> Any:
    """PyBullet makes a compound of convex hulls from the objects of an OBJ file."""
    lines, first = [], 1
    for index, corners in enumerate(pieces):
        lines.append(f"o piece{index}")
        lines += [f"v {x} {y} {z}" for x, y, z in corners]
        lines += [f"f {a} {b} {c}" for a, b, c in ConvexHull(corners).simplices + first]
        first += len(corners)
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "pieces.obj"
        file.write_text("\n".join(lines) + "\n")
        return pybullet.createCollisionShape(pybullet.GEOM_MESH, fileName=str(file))


def shape_of(body: Body) -> tuple[Any, list[float]]:
    """The collision shape, and the true moments of inertia at a mass of 1."""
    create = pybullet.createCollisionShape
    match body.kind:
        case "cube":
            return create(pybullet.GEOM_BOX, halfExtents=[0.5] * 3), [1 / 6] * 3
        case "sphere":
            return create(pybullet.GEOM_SPHERE, radius=0.5), [1 / 10] * 3
        case "cylinder":
            return create(pybullet.GEOM_CYLINDER, radius=0.5, height=1), [7 / 48, 7 / 48, 1 / 8]
    return compound(body.pieces), body.inertia.tolist()


def create(mass: float, shape: Any, position: Any, rotation: Any, **dynamics: Any) -> Any:
    handle = pybullet.createMultiBody(mass, shape, -1, position, rotation, useMaximalCoordinates=1)
    # PyBullet loses the mass of a rigid body unless it is given again with the inertia.
    pybullet.changeDynamics(handle, -1, mass=mass, lateralFriction=OWN_FRICTION, **dynamics)
    return handle


class World:
    def __init__(
        self,
        body: Body,
        box: list[float],
        steps_per_second: float,
        iterations: int,
        erp: float,
        warm_start: float,
    ) -> None:
        pybullet.connect(pybullet.DIRECT)
        pybullet.setGravity(0, 0, -GRAVITY)
        pybullet.setPhysicsEngineParameter(
            numSolverIterations=iterations,
            contactERP=erp,
            warmStartingFactor=warm_start,
            deterministicOverlappingPairs=0,
        )
        self.steps_per_second = steps_per_second
        self.shape, self.inertia = shape_of(body)
        for centre, half in slabs(box):
            slab = pybullet.createCollisionShape(pybullet.GEOM_BOX, halfExtents=half.tolist())
            create(0, slab, centre.tolist(), [0, 0, 0, 1])

    def add(self, position: list[float], rotation: Any) -> Any:
        return create(1, self.shape, position, rotation, localInertiaDiagonal=self.inertia)

    def advance(self, seconds: float) -> None:
        # As substeps of one call, the steps are spared PyBullet's bookkeeping.
        steps = round(seconds * self.steps_per_second)
        pybullet.setPhysicsEngineParameter(fixedTimeStep=seconds, numSubSteps=steps)
        pybullet.stepSimulation()

    def positions(self, handles: list[Any]) -> np.ndarray:
        return np.array([pybullet.getBasePositionAndOrientation(handle)[0] for handle in handles])

    def rotation(self, handle: Any) -> Any:
        return pybullet.getBasePositionAndOrientation(handle)[1]

    def stop_spin(self, handle: Any) -> None:
        pybullet.resetBaseVelocity(handle, angularVelocity=[0, 0, 0])

    def freeze(self, handle: Any) -> Any:
        # A body whose mass is merely set to 0 would still be tested against other fixed ones.
        position, rotation = pybullet.getBasePositionAndOrientation(handle)
        self.remove(handle)
        return create(0, self.shape, position, rotation)

    def remove(self, handle: Any) -> None:
        pybullet.removeBody(handle)
