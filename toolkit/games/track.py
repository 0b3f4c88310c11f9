"""A car on a winding road, driven with a wheel and two pedals.

Right is positive. The tyres give only so much grip, and the grass beside the road is slow.
"""

from collections.abc import Mapping, Sequence
from math import cos, pi, sin, tau
from random import Random

from .game import Choice, Sprite, State

# Each control's travel.
AMOUNTS = {"steer": (-1.0, 1.0), "throttle": (0.0, 1.0), "brake": (0.0, 1.0)}
PICTURE_SIZE = (480, 360)
STEPS = 500
TICK = 0.05
HALF_WIDTH = 5.0
GRIP = 16.0
# Full lock turns the car by this many radians for each metre.
LOCK = 0.04
NEAR, FAR = 8.0, 35.0
_SLICES, _SLICE, _PIXELS = 24, 3.0, 5.0


class Road:
    def __init__(self, seed: int) -> None:
        random = Random(f"track {seed}").random
        self._waves = [(tau / (n * (0.8 + 0.4 * random())), tau * random()) for n in (150, 390)]
        self._offset, self._angle = 6 * random() - 3, 0.3 * random() - 0.15
        self._speed, self._metres = 20 * random(), 0.0
        self._steps = self._on_grass = 0

    @property
    def over(self) -> bool:
        return self._steps >= STEPS or abs(self._offset) > 3 * HALF_WIDTH

    def state(self) -> State:
        """`angle` is how far the road points to the right of the car, and a bend is in degrees
        for each ten metres."""
        return {
            "speed": round(self._speed, 1),
            "offset": round(self._offset, 2),
            "angle": round(self._angle * 180 / pi, 1),
            "bend": round(self._bend(NEAR) * 1800 / pi, 1),
            "bend_ahead": round(self._bend(FAR) * 1800 / pi, 1),
        }

    def act(self, choice: Choice) -> None:
        steer, throttle, brake = (min(max(choice[n], a), b) for n, (a, b) in AMOUNTS.items())
        is_off = abs(self._offset) > HALF_WIDTH
        drag = self._speed * (0.7 if is_off else 0.15)
        self._speed = max(0.0, self._speed + TICK * (8 * throttle - 14 * brake - drag))
        most = GRIP / max(self._speed, 1.0) ** 2
        step = self._speed * TICK
        forward = step * cos(self._angle)
        self._angle += self._bend(0) * forward - min(max(LOCK * steer, -most), most) * step
        self._offset -= step * sin(self._angle)
        self._metres += forward
        self._steps += 1
        self._on_grass += is_off

    def outcome(self) -> Mapping[str, float]:
        return {"metres driven": self._metres, "steps off the road": self._on_grass}

    def picture(self) -> Sequence[Sprite]:
        middle, bottom = PICTURE_SIZE[0] / 2, PICTURE_SIZE[1]
        across = heading = 0.0
        road, height, width = [], _SLICE * _PIXELS, 2 * HALF_WIDTH * _PIXELS
        for at in range(_SLICES):
            left = min(max(middle + across * _PIXELS - width / 2, 0), 2 * middle - width)
            road.append(Sprite("box", "#59636e", left, bottom - (at + 1) * height, width, height))
            heading += self._bend(at * _SLICE) * _SLICE
            across += sin(heading) * _SLICE
        car = Sprite("box", "#f0883e", middle + self._offset * _PIXELS - 5, bottom - 22, 10, 20)
        return [*road, car, Sprite("box", "#4493f8", 12, 12, 4 * self._speed, 10)]

    def _bend(self, ahead: float) -> float:
        """In radians for each metre."""
        return sum(0.014 * sin(pace * (self._metres + ahead) + at) for pace, at in self._waves)
