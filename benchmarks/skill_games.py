"""The games of the skill benchmark, each with a scripted teacher.

Importing this registers three small games of our own with Gymnasium, so that in this folder
`npcsmith play BRAIN --env skill_games:Flap-v0` runs too.
"""

import math
from collections.abc import Callable, Sequence
from types import SimpleNamespace
from typing import NamedTuple

import gymnasium
import numpy as np
from gymnasium.envs.box2d.bipedal_walker import BipedalWalkerHeuristics
from gymnasium.envs.box2d.lunar_lander import heuristic
from gymnasium.spaces import Box, Discrete

from npcsmith.games import track, track_players


class Game(NamedTuple):
    env: str
    inputs: tuple[str, ...]
    actions: tuple[str, ...]
    teacher: Callable[[Sequence[float]], int]


class AnalogGame(NamedTuple):
    """`axes` are the action columns, each with its travel. A teacher plays one game."""

    env: str
    inputs: tuple[str, ...]
    axes: dict[str, tuple[float, float]]
    new_teacher: Callable[[], Callable[[Sequence[float]], Sequence[float]]]


class _Small(gymnasium.Env):
    """`begin` and `advance` keep the state in the attributes of `observation_names`."""

    observation_names: tuple[str, ...]
    action_names: tuple[str, ...]

    def __init__(self):
        self.observation_space = Box(-np.inf, np.inf, (len(self.observation_names),), np.float64)
        self.action_space = Discrete(len(self.action_names))

    def observe(self):
        return np.array([getattr(self, name) for name in self.observation_names], float)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.begin(self.np_random)
        return self.observe(), {}

    def step(self, action):
        reward, over = self.advance(self.action_names[action], self.np_random)
        return self.observe(), float(reward), bool(over), False, {}


class Flap(_Small):
    """A bird taps its way through gaps. A point for each gap; a crash ends the game."""

    observation_names = ("height", "climb", "gap_height", "gap_distance")
    action_names = ("glide", "flap")

    def begin(self, rng):
        self.height, self.climb = rng.uniform(40, 60), 0.0
        self.gap_height, self.gap_distance = rng.uniform(30, 70), 60

    def advance(self, action, rng):
        self.climb = 1.6 if action == "flap" else self.climb - 0.15
        self.height += self.climb
        self.gap_distance -= 1
        if self.gap_distance > 0:
            return 0, not 0 < self.height < 100
        through = abs(self.height - self.gap_height) < 12
        self.gap_height, self.gap_distance = rng.uniform(30, 70), 60
        return through, not through

    @staticmethod
    def teacher(state):
        height, climb, gap_height, _ = state
        return int(height + 3 * climb < gap_height - 8)


class Boat(_Small):
    """A boat that never stops steers for buoys. Radians from the x axis; a point for each buoy."""

    observation_names = ("boat_x", "boat_y", "course", "buoy_x", "buoy_y")
    action_names = ("ahead", "port", "starboard")

    def begin(self, rng):
        self.boat_x, self.boat_y, self.buoy_x, self.buoy_y = rng.uniform(0, 100, 4)
        self.course = rng.uniform(-math.pi, math.pi)

    def advance(self, action, rng):
        rudder = {"ahead": 0, "port": 0.15, "starboard": -0.15}[action]
        self.course = math.remainder(self.course + rudder, math.tau)
        self.boat_x += math.cos(self.course)
        self.boat_y += math.sin(self.course)
        reached = math.hypot(self.buoy_x - self.boat_x, self.buoy_y - self.boat_y) < 8
        if reached:
            self.buoy_x, self.buoy_y = rng.uniform(0, 100, 2)
        return reached, False

    @staticmethod
    def teacher(state):
        x, y, course, buoy_x, buoy_y = state
        turn = math.remainder(math.atan2(buoy_y - y, buoy_x - x) - course, math.tau)
        return 1 if turn > 0.2 else 2 if turn < -0.2 else 0


class Mine(_Small):
    """A miner digs, carries ore up and waits out tremors. A point for each ore brought up."""

    observation_names = ("depth", "air", "ore", "tremor")
    action_names = ("brace", "descend", "climb", "dig")

    def begin(self, rng):
        self.depth, self.air, self.ore, self.tremor = 0.0, 100.0, 0, False

    def advance(self, action, rng):
        move = {"descend": 1, "climb": -1}.get(action, 0) * rng.uniform(0.7, 1.3)
        self.depth = max(0.0, self.depth + move)
        self.ore += action == "dig" and rng.random() < min(self.depth, 20) / 60
        self.air -= 1 + 2 * (self.tremor and action != "brace")
        self.tremor = rng.random() < (0.85 if self.tremor else 0.02)
        if self.depth > 0:
            return 0, self.air <= 0
        sold, self.ore, self.air = self.ore, 0, 100.0
        return sold, False

    @staticmethod
    def teacher(state):
        depth, air, ore, tremor = state
        if tremor and air > 45:
            return 0
        if ore >= 12 or air < 25 + 1.5 * depth:
            return 2
        return 1 if depth < 18 else 3


class Drive(gymnasium.Env):
    """The bundled track. A point for each metre."""

    observation_names = tuple(track.Road(0).state())
    observation_space = Box(-np.inf, np.inf, (len(observation_names),), np.float64)
    action_space = Box(*np.array(list(track.AMOUNTS.values())).T, dtype=np.float64)

    def reset(self, *, seed=None, options=None):
        self.game = track.Road(seed)
        return np.array([*self.game.state().values()]), {}

    def step(self, action):
        before = self.game.outcome()["metres driven"]
        self.game.act(dict(zip(track.AMOUNTS, map(float, action), strict=True)))
        gain = self.game.outcome()["metres driven"] - before
        return np.array([*self.game.state().values()]), gain, self.game.over, False, {}

    @classmethod
    def teacher(cls, state):
        return [*track_players.racer(dict(zip(cls.observation_names, state, strict=True))).values()]


gymnasium.register("Drive-v0", Drive)


def _land_softly(state):
    return heuristic(SimpleNamespace(unwrapped=SimpleNamespace(continuous=True)), state)


def _walker():
    walker = BipedalWalkerHeuristics()
    walker.a = np.zeros(4)  # the class shares one array among all walkers
    return lambda state: walker.step_heuristic(state).copy()


def _own(game: type[_Small]) -> Game:
    name = f"{game.__name__}-v0"
    gymnasium.register(name, game, max_episode_steps=400)
    return Game(name, game.observation_names, game.action_names, game.teacher)


def _land(state):
    return heuristic(SimpleNamespace(unwrapped=SimpleNamespace(continuous=False)), state)


def _balance(state):
    x, speed, angle, spin = state
    return int(0.02 * x + 0.08 * speed + angle + 0.25 * spin > 0)


def _swing(state):
    spin1, spin2 = state[4:]
    return 2 if spin2 - 0.5 * spin1 > 0 else 0


def _rock(state):
    x, speed = state
    return 2 if speed > 0.004 * (x + 0.5) else 0


GAMES = {
    "lander": Game(
        "LunarLander-v3",
        ("x", "y", "vx", "vy", "angle", "spin", "left_leg", "right_leg"),
        ("coast", "left", "main", "right"),
        _land,
    ),
    "cartpole": Game("CartPole-v1", ("x", "speed", "angle", "spin"), ("left", "right"), _balance),
    "acrobot": Game(
        "Acrobot-v1",
        ("cos1", "sin1", "cos2", "sin2", "spin1", "spin2"),
        ("back", "rest", "forth"),
        _swing,
    ),
    "mountaincar": Game("MountainCar-v0", ("x", "speed"), ("left", "coast", "right"), _rock),
    "flap": _own(Flap),
    "boat": _own(Boat),
    "mine": _own(Mine),
}
_LEG = ("hip", "hip_speed", "knee", "knee_speed", "contact")
GAMES |= {
    "analog_lander": AnalogGame(
        "LunarLanderContinuous-v3",
        GAMES["lander"].inputs,
        dict.fromkeys(("main", "side"), (-1, 1)),
        lambda: _land_softly,
    ),
    "track": AnalogGame("Drive-v0", Drive.observation_names, track.AMOUNTS, lambda: Drive.teacher),
    "walker": AnalogGame(
        "BipedalWalker-v3",
        (
            *("tilt", "spin", "vx", "vy"),
            *(f"{part}{leg}" for leg in "12" for part in _LEG),
            *(f"lidar{at}" for at in range(10)),
        ),
        dict.fromkeys(("push_hip1", "push_knee1", "push_hip2", "push_knee2"), (-1, 1)),
        _walker,
    ),
}
