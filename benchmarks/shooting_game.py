"""A second shooter, as unlike the Godot sample as a shooter can be, and its simulated person.

It is three-dimensional with y up, in metres, at 30 steps a second. Its log is nested JSON. The
yaw is in degrees, clockwise from +z. No velocity is logged, the player's own rockets are, and four
keys move. The person shoots the weakest zombie that is near, and trails it by their reaction time.
"""

import cmath
import json
import math
from collections import deque
from collections.abc import Callable
from pathlib import Path
from random import Random

TICK, WALL, ZOMBIES, STEPS = 1 / 30, 14.0, 24, 1200
KEYS = {"key_a": -1, "key_d": 1, "key_w": 1j, "key_s": -1j}
ACTIONS = (*KEYS, "yaw", "shoot")
_SPEEDS = {"walker": 2.2, "runner": 3.8}

Decide = Callable[[dict], dict]


def _vector(place: complex) -> dict:
    return {"x": round(place.real, 3), "y": 0.9, "z": round(place.imag, 3)}


def play(decide: Decide, seed: int, rows: list | None = None) -> float:
    """The score of one game: five points a kill, and a survivor's health."""
    rng, place, yaw, health, kills, ready = Random(seed), 0j, 0.0, 100, 0, 0
    zombies: list[dict] = []
    rockets: list[list[complex]] = []
    for step in range(STEPS):
        if step % 36 == 0 and step // 36 < ZOMBIES:
            kind, start = rng.choice([*_SPEEDS]), cmath.rect(WALL, rng.uniform(0, math.tau))
            zombies.append({"uid": step, "at": start, "kind": kind, "life": rng.randint(2, 4)})
        state = {
            "hero": {"position": _vector(place), "health": health, "rotation": round(yaw, 1)},
            "zombies": [
                {
                    "uid": z["uid"],
                    "position": _vector(z["at"]),
                    "kind": z["kind"],
                    "life": z["life"],
                }
                for z in zombies
            ],
            "rockets": [{"position": _vector(at)} for at, _ in rockets],
        }
        controls = decide(state)
        if rows is not None:
            rows.append({"match": seed, **state, **controls})
        way = sum(each for key, each in KEYS.items() if controls[key])
        place += way / (abs(way) or 1) * 4.5 * TICK
        place = complex(*(min(max(x, -WALL), WALL) for x in (place.real, place.imag)))
        yaw = controls["yaw"] % 360
        if controls["shoot"] and step >= ready:
            ready = step + 5
            rockets.append([place, cmath.rect(24 * TICK, math.radians(90 - yaw))])
        for rocket in [*rockets]:
            rocket[0] += rocket[1]
            hit = next((z for z in zombies if abs(z["at"] - rocket[0]) < 0.75), None)
            if hit or abs(rocket[0]) > 1.5 * WALL:
                rockets.remove(rocket)
            if hit:
                hit["life"] -= 1
        kills += sum(z["life"] <= 0 for z in zombies)
        zombies = [z for z in zombies if z["life"] > 0]
        for zombie in zombies:
            gap = place - zombie["at"]
            weave = cmath.rect(1, 0.7 * math.sin(step / 25 + zombie["uid"]))
            zombie["at"] += gap / (abs(gap) or 1) * weave * _SPEEDS[zombie["kind"]] * TICK
            health -= 2 * (abs(gap) < 0.9)
        if health <= 0 or kills == ZOMBIES:
            break
    return 5 * kills + max(health, 0) * (kills == ZOMBIES)


class Person:
    """Reacts in 150 to 350 ms, holds keys, aims imprecisely, circles either way, and idles."""

    def __init__(self, seed: int) -> None:
        self.rng, self.past = Random(f"person {seed}"), deque(maxlen=11)
        self.controls = dict.fromkeys(ACTIONS, False) | {"yaw": 0.0}
        self.reaction, self.wobble, self.side, self.held, self.idle = 7.0, 0.0, 1j, 0, 15

    def decide(self, state: dict) -> dict:
        rng, controls = self.rng, self.controls
        self.past.appendleft(state)
        self.reaction = min(max(self.reaction + rng.gauss(0, 0.2), 4.5), 10.4)
        seen = self.past[min(round(self.reaction), len(self.past) - 1)]
        self.idle = rng.randint(8, 25) if rng.random() < 0.002 else self.idle - 1
        if self.idle > 0:
            return controls | dict.fromkeys([*KEYS, "shoot"], False)
        here = _place(seen["hero"])
        gaps = [(_place(each) - here, each["life"]) for each in seen["zombies"]]
        gap = min(gaps, key=lambda x: abs(x[0]) + 1.5 * x[1])[0] if gaps else None
        self.wobble += rng.gauss(0, 1.6) - 0.1 * self.wobble
        if gap is not None:
            goal = 90 - math.degrees(cmath.phase(gap)) + self.wobble
            turn = (goal - controls["yaw"] + 180) % 360 - 180
            controls["yaw"] = round((controls["yaw"] + 0.6 * turn) % 360, 1)
        self.side *= -1 if rng.random() < 0.015 else 1
        self.held -= 1
        if self.held <= 0:
            self.held = rng.randint(4, 10)
            wish = sum(-x / (abs(x) or 1) * (abs(x) < 6) for x, _ in gaps) - here / WALL * 0.9
            wish += 0.35 * self.side * gap / (abs(gap) or 1) if gap else 0
            wish *= cmath.rect(1, rng.gauss(0, 0.25))
            for key, way in KEYS.items():
                controls[key] = abs(wish) > 0.25 and (wish / way).real > 0.38 * abs(wish)
            controls["shoot"] = gap is not None and abs(gap) < 11
        return dict(controls)


def _place(thing: dict) -> complex:
    return complex(thing["position"]["x"], thing["position"]["z"])


def record(path: Path, first_seed: int, rows: int = 9000) -> None:
    """Write five minutes of the person's play."""
    played: list[dict] = []
    while len(played) < rows:
        play(Person(first_seed).decide, first_seed, played)
        first_seed += 1
    path.write_text("\n".join(map(json.dumps, played[:rows])), encoding="utf-8")
