"""Pet: NPC logic exported by npcsmith. It needs only Python 3.9+.

npc = Brain()
actions = npc.decide(state)
"""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

Row = tuple[Any, ...]

ANY = None
STAY = None


class Table:
    """The state is the action chosen last. A row has a value per column, then `next`."""

    def __init__(
        self, start: str, fallback: str | None, columns: Row, rows: tuple[Row, ...]
    ) -> None:
        self.start = start
        self.fallback = fallback
        self.columns = columns
        self.rows = rows

    def first_match(self, now: Mapping[str, Any]) -> Row:
        seen = [now[column] for column in self.columns]
        for row in self.rows:
            for wanted, value in zip(row, seen):
                if wanted is not ANY and wanted != value:
                    break
            else:
                return row
        return (*seen, seen[0] if self.fallback is STAY else self.fallback, False)


# fmt: off
TABLES = {
    "body": Table(
        start="sleep",
        fallback="eat",
        columns=("body", "command", "touch", "food", "hunger"),
        rows=(
            # state,   command, touch,  food,  hunger, next,    pinned
            ( ANY,     "come",  ANY,    True,  "high", "eat",   False),  # taught 48, 96% agreed
            ( ANY,     "come",  ANY,    True,  "mid",  "eat",   False),  # taught 66, 92% agreed
            ( "sit",   "none",  ANY,    ANY,   "low",  "sit",   False),  # taught 121, 90% agreed
            ( ANY,     "come",  ANY,    ANY,   ANY,    "run",   False),  # taught 733, 90% agreed
            ( "sit",   "none",  ANY,    False, ANY,    "sit",   False),  # taught 281, 93% agreed
            ( "sleep", ANY,     "none", ANY,   ANY,    "sleep", False),  # taught 880, 94% agreed
            ( ANY,     "sit",   ANY,    ANY,   "low",  "sit",   False),  # taught 232, 94% agreed
            ( ANY,     "none",  ANY,    ANY,   "low",  "stand", False),  # taught 523, 91% agreed
            ( ANY,     ANY,     ANY,    ANY,   "low",  "sleep", False),  # taught 245, 91% agreed
            ( ANY,     "none",  ANY,    False, ANY,    "stand", False),  # taught 763, 91% agreed
            ( ANY,     "bed",   ANY,    False, ANY,    "sleep", False),  # taught 354, 94% agreed
            ( ANY,     ANY,     ANY,    False, ANY,    "sit",   False),  # taught 336, 92% agreed
        ),
    ),
    "face": Table(
        start="calm",
        fallback="calm",
        columns=("face", "touch", "hunger"),
        rows=(
            # state, touch,    hunger, next,       pinned
            ( ANY,   "none",   "high", "pleading", False),  # taught 796, 93% agreed
            ( ANY,   "smack",  ANY,    "scared",   False),  # taught 521, 91% agreed
            ( ANY,   "stroke", ANY,    "happy",    False),  # taught 983, 92% agreed
        ),
    ),
    "tail": Table(
        start="wag",
        fallback="wag",
        columns=("tail", "touch", "owner_near"),
        rows=(
            # state,    touch,   owner_near, next,     pinned
            ( "tucked", "none",  ANY,        "tucked", False),  # taught 1109, 92% agreed
            ( ANY,      ANY,     False,      "still",  False),  # taught 1615, 92% agreed
            ( ANY,      "smack", ANY,        "tucked", False),  # taught 521, 94% agreed
        ),
    ),
}
# fmt: on

# A save holds each value's place in these lists. Text that is not listed has place 0.
VALUES: dict[str, Row] = {
    "body": ("eat", "run", "sit", "sleep", "stand", "(start)"),
    "face": ("calm", "happy", "pleading", "scared", "(start)"),
    "tail": ("still", "tucked", "wag", "(start)"),
    "command": (ANY, "bed", "come", "none", "sit"),
    "touch": (ANY, "none", "smack", "stroke"),
    "owner_near": (False, True),
    "food": (False, True),
    "hunger": ("low", "mid", "high"),
}
# For each table, its number of actions and the columns that tell lessons apart.
TAUGHT = (
    (5, ("body", "command", "touch", "owner_near", "food", "hunger")),
    (4, ("face", "command", "touch", "owner_near", "food", "hunger")),
    (3, ("tail", "command", "touch", "owner_near", "food", "hunger")),
)
SAVE_TITLE = "npcsmith-lessons"
SAVE_VERSION = 1
FINGERPRINT = "57912af623ee"
MAX_COUNT = 999999999


class State:
    """The game's inputs, as the logic reads them."""

    def __init__(self, state: Mapping[str, Any]) -> None:
        self.command: str = state["command"]
        self.touch: str = state["touch"]
        self.owner_near = flag(state["owner_near"])
        self.food = flag(state["food"])
        self.hunger = finite(state["hunger"], 0.0, 100.0)


def hunger_band(s: State) -> str:
    value = s.hunger
    if value < 29.5:
        return "low"
    if value < 69.5:
        return "mid"
    return "high"


class Brain:
    """One NPC. A pinned row comes first, then what it was taught, then the table."""

    def __init__(self) -> None:
        # For each situation, the action that leads and then every action's count.
        self._lessons: dict[tuple[int, ...], list[int]] = {}
        self.reset()

    def reset(self) -> None:
        """Start a new episode. Lessons are kept."""
        self.last = {name: table.start for name, table in TABLES.items()}

    def decide(self, state: Mapping[str, Any]) -> dict[str, str]:
        now = self._observe(state)
        for index, (name, table) in enumerate(TABLES.items()):
            action, pinned = table.first_match(now)[-2:]
            lesson = None if pinned else self._lessons.get(lesson_key(index, now))
            self.last[name] = VALUES[name][lesson[0]] if lesson else action
        return dict(self.last)

    def teach(self, state: Mapping[str, Any], actions: Mapping[str, str]) -> None:
        """Take this step as the player shows it, in place of `decide`."""
        for name, (count, _) in zip(TABLES, TAUGHT):
            if actions.get(name) not in VALUES[name][:count]:
                raise ValueError(f"{name!r} has no action {actions.get(name)!r}.")
        now = self._observe(state)
        for index, name in enumerate(TABLES):
            unseen = [0] * (1 + TAUGHT[index][0])
            lesson = self._lessons.setdefault(lesson_key(index, now), unseen)
            code = VALUES[name].index(actions[name])
            lesson[1 + code] = min(lesson[1 + code] + 1, MAX_COUNT)
            # The most taught action leads; of two, the later.
            if lesson[1 + code] >= lesson[1 + lesson[0]]:
                lesson[0] = code
            self.last[name] = actions[name]

    def save(self) -> str:
        """What was taught, as text that every export of this brain can restore."""
        lines = [f"{SAVE_TITLE} {SAVE_VERSION} {FINGERPRINT}"]
        for key, lesson in self._lessons.items():
            lines.append(" ".join(map(str, [*key, *lesson])))
        return "\n".join([*lines, "end"]) + "\n"

    def restore(self, saved: str) -> None:
        """Replace what was taught by a save, or raise ValueError and change nothing."""
        self._lessons = parse_lessons(saved.split())

    def _observe(self, state: Mapping[str, Any]) -> dict[str, Any]:
        s = State(state)
        return {
            **self.last,
            "command": s.command,
            "touch": s.touch,
            "owner_near": s.owner_near,
            "food": s.food,
            "hunger": hunger_band(s),
        }


def lesson_key(index: int, now: Mapping[str, Any]) -> tuple[int, ...]:
    pairs = ((VALUES[column], now[column]) for column in TAUGHT[index][1])
    return (index, *(known.index(v) if v in known else 0 for known, v in pairs))


def parse_lessons(words: list[str]) -> dict[tuple[int, ...], list[int]]:
    damaged = ValueError("These saved lessons are damaged.")

    def number(at: int, limit: int) -> int:
        word = words[at] if at < len(words) else ""
        if word.isascii() and word.isdigit() and len(word) < 10 and int(word) < limit:
            return int(word)
        raise damaged

    if len(words) < 3 or words[0] != SAVE_TITLE:
        raise damaged
    if number(1, MAX_COUNT + 1) > SAVE_VERSION:
        raise ValueError("These lessons were saved by a newer version.")
    if words[2] != FINGERPRINT:
        raise ValueError("These lessons were saved by another brain.")
    if words[-1] != "end":
        raise damaged
    lessons, at = {}, 3
    while at < len(words) - 1:
        count, columns = TAUGHT[number(at, len(TAUGHT))]
        sizes = [len(TAUGHT), *(len(VALUES[column]) for column in columns)]
        limits = [*sizes, count, *[MAX_COUNT + 1] * count]
        line = [number(at + step, limit) for step, limit in enumerate(limits)]
        lessons[tuple(line[: len(sizes)])] = line[len(sizes) :]
        at += len(line)
    return lessons


def finite(value: float | None, low: float, high: float, missing: float = 0.0) -> float:
    """None and NaN read as `missing`, and an infinity as the end of the range."""
    if value is None or math.isnan(value):
        return missing
    return high if value > 1e30 else low if value < -1e30 else float(value)


def flag(value: float | None) -> bool:
    """None and NaN read as false."""
    return value is not None and value != 0 and not math.isnan(value)


# If you edit this file, npcsmith keeps a .bak before it replaces it. Checksum 8ff8e813.
