"""Small grid games of our own, each with a simulated person."""

from collections import deque
from math import dist, hypot
from random import Random
from typing import ClassVar

Cell = tuple[int, int]


def moved(cell: Cell, way: Cell) -> Cell:
    return cell[0] + way[0], cell[1] + way[1]


def floor_of(picture: str) -> set[Cell]:
    lines = enumerate(picture.split())
    return {(x, y) for y, line in lines for x, letter in enumerate(line) if letter == "."}


def steps_from(goals: list[Cell], floor: set[Cell]) -> dict[Cell, int]:
    found, pending = dict.fromkeys(goals, 0), deque(goals)
    while pending:
        cell = pending.popleft()
        for way in ((1, 0), (0, 1), (-1, 0), (0, -1)):
            if (other := moved(cell, way)) in floor and other not in found:
                found[other] = found[cell] + 1
                pending.append(other)
    return found


class Person:
    """Sees others 1 or 2 rows late, but knows the map and where they are themselves.

    They keep a key down on 30% of rows, slip on 3%, and idle at the start and now and then.
    """

    def __init__(self, game, seed: int) -> None:
        self.game, self.rng, self.seen = game, Random(seed), deque(maxlen=3)
        self.key, self.idle = game.rest, self.rng.randrange(2, 6)

    def __call__(self, state: dict) -> str:
        game, rng = self.game, self.rng
        self.seen.appendleft(game.others())
        self.idle = rng.randrange(2, 6) if rng.random() < 0.015 else self.idle - 1
        if self.idle > 0 and game.is_safe(game.rest or self.key):
            self.key = game.rest or self.key
        elif rng.random() < 0.03:
            self.key = rng.choice(game.slips())
        elif self.key == game.rest or rng.random() > 0.3 or not game.is_safe(self.key):
            costs = game.costs(self.seen[min(rng.choice([1, 2]), len(self.seen) - 1)])
            self.key = min(
                costs, key=lambda key: costs[key] - 0.5 * (key == self.key) + rng.random()
            )
        return self.key


class Hunt:
    """Catch four wandering ghosts among walls: 100 for each, less 1 a step. y grows upwards."""

    ways: ClassVar = {
        "North": (0, 1),
        "South": (0, -1),
        "East": (1, 0),
        "West": (-1, 0),
        "Stop": (0, 0),
    }
    rest = "Stop"
    floor = floor_of("""
        ..................
        .##..####....##...
        ..#.........#..#..
        ......#.....#.....
        .##...#..##....##.
        ......#...........
        ...#......####..#.
        ...###..........#.
        .........#..##....
        ..................
    """)

    def __init__(self, seed: int) -> None:
        self.rng, self.score, self.steps = Random(seed), 0, 0
        self.me, *self.ghosts = self.rng.sample(sorted(self.floor), 5)
        self.alive = [True] * 4

    def state(self) -> dict:
        found = {"hunter_x": self.me[0], "hunter_y": self.me[1], "score": self.score}
        found |= {
            f"legal_{k}": moved(self.me, x) in self.floor for k, x in self.ways.items() if any(x)
        }
        for n, ((x, y), alive) in enumerate(zip(self.ghosts, self.alive, strict=True), 1):
            found |= {f"ghost{n}_x": x, f"ghost{n}_y": y, f"ghost{n}_alive": alive}
        return found

    def step(self, key: str) -> bool:
        self.me = moved(self.me, self.ways[key]) if self.is_safe(key) else self.me
        self.score, self.steps = self.score - 1, self.steps + 1
        for n in (n for n in range(4) if self.alive[n]):
            if self.ghosts[n] != self.me:
                cells = [moved(self.ghosts[n], way) for way in self.ways.values()]
                self.ghosts[n] = self.rng.choice([each for each in cells if each in self.floor])
            if self.ghosts[n] == self.me:
                self.alive[n], self.ghosts[n], self.score = False, (2 * n, -2), self.score + 100
        return self.steps < 200 and any(self.alive)

    def others(self) -> list[Cell]:
        return [each for each, alive in zip(self.ghosts, self.alive, strict=True) if alive]

    def is_safe(self, key: str) -> bool:
        return moved(self.me, self.ways[key]) in self.floor

    def slips(self) -> list[str]:
        return list(self.ways)

    def costs(self, ghosts: list[Cell]) -> dict[str, float]:
        steps = steps_from(ghosts, self.floor)
        return {k: steps.get(moved(self.me, x), 999) for k, x in self.ways.items() if any(x)}


class Snake:
    """1 for each apple, until it bites a wall or itself, or 300 steps have passed."""

    ways: ClassVar = {"0": (-1, 0), "1": (0, 1), "2": (1, 0), "3": (0, -1)}
    rest = ""
    floor = floor_of(" ".join(["." * 14] * 14))

    def __init__(self, seed: int) -> None:
        self.rng, self.score, self.steps = Random(seed), 0, 0
        self.body, self.heading = [(7, 7), (6, 7), (5, 7)], "2"
        self.apple = self.rng.choice(sorted(self.floor - {*self.body}))

    def state(self) -> dict:
        sides = zip(("left", "down", "right", "up"), self.ways, strict=True)
        found = {"head_x": self.body[0][0], "head_y": self.body[0][1], "length": len(self.body)}
        found |= {"apple_x": self.apple[0], "apple_y": self.apple[1], "heading": int(self.heading)}
        return found | {f"danger_{side}": int(not self.is_safe(key)) for side, key in sides}

    def step(self, key: str) -> bool:
        is_back = moved(self.body[0], self.ways[key]) == self.body[1]
        self.heading, self.steps = self.heading if is_back else key, self.steps + 1
        if not self.is_safe(self.heading):
            return False
        self.body.insert(0, moved(self.body[0], self.ways[self.heading]))
        if self.body[0] == self.apple:
            self.score += 1
            self.apple = self.rng.choice(sorted(self.floor - {*self.body}))
        else:
            self.body.pop()
        return self.steps < 300

    def others(self) -> list[Cell]:
        return [self.apple]

    def is_safe(self, key: str) -> bool:
        cell = moved(self.body[0], self.ways[key]) if key else None
        return cell in self.floor and cell not in self.body[:-1]

    def slips(self) -> list[str]:
        return [key for key in self.ways if self.is_safe(key) or self.rng.random() < 0.3] or ["0"]

    def costs(self, apples: list[Cell]) -> dict[str, float]:
        steps = steps_from(apples, self.floor - {*self.body[:-1]})
        cells = {key: moved(self.body[0], way) for key, way in self.ways.items()}
        return {k: steps.get(x, 500) + 999 * (not self.is_safe(k)) for k, x in cells.items()}


class Cellar:
    """Eat crumbs in a maze of corridors while two cats give chase: 1 each, until one catches you.

    A step takes three rows. The mouse runs on until the last key leads somewhere, and the person
    presses it before the corner. The log has offsets to the nearest crumb and the nearest cat.
    """

    ways: ClassVar = {"w": (0, -1), "a": (-1, 0), "s": (0, 1), "d": (1, 0)}
    rest = ""
    floor = floor_of("""
        ......#......
        .##.#.#.#.##.
        .............
        .##.##.##.##.
        ....#...#....
        ###.#.#.#.###
        .............
        .##.##.##.##.
        ..#.......#..
        #.#.#.#.#.#.#
        ....#.#.#....
        .####.#.####.
        .............
    """)

    def __init__(self, seed: int) -> None:
        self.rng, self.score, self.frames = Random(seed), 0, 0
        self.me, self.way, self.cats = (6, 8), (0, 0), [[(0, 0), None], [(12, 0), None]]
        self.crumbs = sorted(self.floor - {self.me})
        self.rng.shuffle(self.crumbs)

    def state(self) -> dict:
        found = {}
        for name, cells in zip(("crumb", "cat"), self.others(), strict=True):
            offsets = ((x - self.me[0], y - self.me[1]) for x, y in cells)
            found[f"{name}_dcol"], found[f"{name}_drow"] = min(offsets, key=lambda x: hypot(*x))
        sides = zip(("top", "left", "bottom", "right"), self.ways.values(), strict=True)
        return found | {f"{side}_open": moved(self.me, x) in self.floor for side, x in sides}

    def step(self, key: str) -> bool:
        self.frames += 1
        if self.frames % 3 == 0:
            self.way = self.ways[key] if moved(self.me, self.ways[key]) in self.floor else self.way
            self.me = cell if (cell := moved(self.me, self.way)) in self.floor else self.me
        if self.me in self.crumbs:
            self.crumbs.remove(self.me)
            self.score += 1
        is_caught = self.me in self.others()[1]
        for cat in self.cats if self.frames % 4 == 0 else ():
            cells = [x for way in self.ways.values() if (x := moved(cat[0], way)) in self.floor]
            cells = [each for each in cells if each != cat[1]] or cells
            chase = min(cells, key=lambda each: dist(each, self.me))
            cat[:] = chase if self.rng.random() < 0.6 else self.rng.choice(cells), cat[0]
        return (
            bool(self.crumbs)
            and self.frames < 900
            and not (is_caught or self.me in self.others()[1])
        )

    def others(self) -> tuple[list[Cell], list[Cell]]:
        return [*self.crumbs], [cat[0] for cat in self.cats]

    def is_safe(self, key: str) -> bool:
        return bool(key)

    def slips(self) -> list[str]:
        return list(self.ways)

    def costs(self, seen: tuple[list[Cell], list[Cell]]) -> dict[str, float]:
        crumbs, cats = (steps_from(each, self.floor) for each in (self.crumbs, seen[1]))

        def from_cell(here: Cell) -> dict[str, float]:
            cells = {key: moved(here, way) for key, way in self.ways.items()}
            return {
                k: crumbs.get(x, 999) + 8 * max(0, 4 - cats.get(x, 9)) for k, x in cells.items()
            }

        now = from_cell(self.me)
        # A key that leads into a wall here does no harm, so it may be pressed for the next cell.
        if self.frames % 3 == 2 and self.ways[min(now, key=now.get)] == self.way:
            soon = from_cell(moved(self.me, self.way))
            return soon if now[min(soon, key=soon.get)] >= 999 else now
        return now


GAMES = {"hunt": Hunt, "snake": Snake, "cellar": Cellar}
