"""Box2D 2.3, through `Box2D`."""

from typing import Any

import Box2D
import numpy as np

from .bodies import Body
from .protocol import FRICTION, GRAVITY, slabs

# Box2D keeps a skin of fixed thickness between polygons, so the world's scale is a setting.
TUNING = {"square": {"scale": 2, "steps_per_second": 60, "iterations": 8, "position_iterations": 3}}


class World:
    def __init__(
        self,
        body: Body,
        box: list[float],
        scale: float,
        steps_per_second: float,
        iterations: int,
        position_iterations: int,
    ) -> None:
        self.scale, self.steps_per_second = scale, steps_per_second
        self.iterations = iterations, position_iterations
        self.world = Box2D.b2World(gravity=(0, -GRAVITY * scale))
        self.world.continuousPhysics = False
        square = Box2D.b2PolygonShape(box=(scale / 2, scale / 2))
        self.square = Box2D.b2FixtureDef(shape=square, density=1, friction=FRICTION)
        for centre, half in slabs(box):
            slab = self.world.CreateStaticBody(position=(scale * centre).tolist())
            slab.CreatePolygonFixture(box=(scale * half).tolist(), friction=FRICTION)

    def add(self, position: list[float], rotation: Any) -> Any:
        position = [self.scale * x for x in position]
        return self.world.CreateDynamicBody(position=position, angle=rotation, fixtures=self.square)

    def advance(self, seconds: float) -> None:
        steps = round(seconds * self.steps_per_second)
        for _ in range(steps):
            self.world.Step(seconds / steps, *self.iterations)

    def positions(self, handles: list[Any]) -> np.ndarray:
        points = (handle.position for handle in handles)
        return np.array([(point.x / self.scale, point.y / self.scale) for point in points])

    def rotation(self, handle: Any) -> Any:
        return handle.angle

    def stop_spin(self, handle: Any) -> None:
        handle.angularVelocity = 0

    def freeze(self, handle: Any) -> Any:
        handle.type = Box2D.b2_staticBody
        return handle

    def remove(self, handle: Any) -> None:
        self.world.DestroyBody(handle)
