"""Pet: NPC logic exported by npcsmith. It needs only Python 3.9+.

To change it, edit the brain file and export again.

npc = Brain()
actions = npc.decide(state)

The state is keyed by:
  "command": text, such as "bed", "come", "none", "sit"
  "touch": text, such as "none", "smack", "stroke"
  "owner_near": a boolean
  "food": a boolean
  "hunger": a number, 0 to 100
The result is keyed by:
  "body": one of "eat", "run", "sit", "sleep", "stand"
  "face": one of "calm", "happy", "pleading", "scared"
  "tail": one of "still", "tucked", "wag"
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

MAX_COUNT = 999999999  # a count stops here
SNAPSHOT_VERSION = 1.0  # of the layout that `snapshot` writes
SNAPSHOT_ID = 2147868222.0  # a hash of the name, actions and memory
BODY_VALUES = ["eat", "run", "sit", "sleep", "stand", "(start)"]
FACE_VALUES = ["calm", "happy", "pleading", "scared", "(start)"]
TAIL_VALUES = ["still", "tucked", "wag", "(start)"]
COMMAND_VALUES = [None, "bed", "come", "none", "sit"]
TOUCH_VALUES = [None, "none", "smack", "stroke"]
HUNGER_BAND_VALUES = ["low", "mid", "high"]
GAPS = ("", "-", "na", "n/a", "#n/a", "null", "<null>", "none", "nil", "undefined")


class State:
    """The game's inputs, as the logic reads them."""

    def __init__(self, state: Mapping[str, Any]) -> None:
        self.command: str = text(state["command"])
        self.touch: str = text(state["touch"])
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
        self._body_key = [0] * 7
        self._lessons: dict[tuple[int, ...], list[int]] = {}
        self._face_key = [0] * 7
        self._tail_key = [0] * 7
        self._actions: dict[str, str] = {}
        self.reset()

    def reset(self) -> None:
        """Start a new episode. Lessons are kept."""
        self._last = {"body": "sleep", "face": "calm", "tail": "wag"}

    def decide(self, state: Mapping[str, Any]) -> dict[str, str]:
        """Choose what to do."""
        s = State(state)
        self._actions["body"] = self._recall_body_action(s)
        self._actions["face"] = self._recall_face_action(s)
        self._actions["tail"] = self._recall_tail_action(s)
        self._last = dict(self._actions)
        return dict(self._actions)

    def teach(self, state: Mapping[str, Any], actions: Mapping[str, str]) -> None:
        """Take this step as the player shows it, in place of a decision."""
        s = State(state)
        if actions.get("body") not in BODY_VALUES[:5]:
            raise ValueError("`body` has no action " + repr(actions.get("body")))
        if actions.get("face") not in FACE_VALUES[:4]:
            raise ValueError("`face` has no action " + repr(actions.get("face")))
        if actions.get("tail") not in TAIL_VALUES[:3]:
            raise ValueError("`tail` has no action " + repr(actions.get("tail")))
        self._find_body_key(s)
        count_lesson(
            self._lessons.setdefault(tuple(self._body_key), [0] * 6),
            _number_of(actions["body"], BODY_VALUES)
        )
        self._find_face_key(s)
        count_lesson(
            self._lessons.setdefault(tuple(self._face_key), [0] * 5),
            _number_of(actions["face"], FACE_VALUES)
        )
        self._find_tail_key(s)
        count_lesson(
            self._lessons.setdefault(tuple(self._tail_key), [0] * 4),
            _number_of(actions["tail"], TAIL_VALUES)
        )
        self._last = {
            "body": actions["body"],
            "face": actions["face"],
            "tail": actions["tail"],
        }

    def snapshot(self) -> list[float]:
        """All that the NPC remembers, for a saved game or a rollback."""
        saved = [0.0] * 5
        saved[0] = SNAPSHOT_VERSION
        saved[1] = SNAPSHOT_ID
        saved[2] = _number_of(self._last["body"], BODY_VALUES)
        saved[3] = _number_of(self._last["face"], FACE_VALUES)
        saved[4] = _number_of(self._last["tail"], TAIL_VALUES)
        return saved

    def resume(self, saved: list[float]) -> None:
        """Go on from a snapshot. One that is refused changes nothing."""
        if len(saved) != 5 or saved[0] != SNAPSHOT_VERSION or saved[1] != SNAPSHOT_ID:
            raise ValueError(
                "This snapshot is damaged, or from another brain or version.",
            )
        for i in range(5):
            if not (abs(saved[i]) < 1e308):  # NaN or an infinity
                raise ValueError(
                    "This snapshot is damaged, or from another brain or version.",
                )
        self._last["body"] = BODY_VALUES[int(within(saved[2], 0.0, 5.0))]
        self._last["face"] = FACE_VALUES[int(within(saved[3], 0.0, 4.0))]
        self._last["tail"] = TAIL_VALUES[int(within(saved[4], 0.0, 3.0))]

    def _recall_body_action(self, s: State) -> str:
        self._find_body_key(s)
        lead = self._lessons.get(tuple(self._body_key), [-1])[0]
        if lead >= 0:
            return BODY_VALUES[lead]
        return self._next_body_action(s)

    def _recall_face_action(self, s: State) -> str:
        self._find_face_key(s)
        lead = self._lessons.get(tuple(self._face_key), [-1])[0]
        if lead >= 0:
            return FACE_VALUES[lead]
        return next_face_action(s)

    def _recall_tail_action(self, s: State) -> str:
        self._find_tail_key(s)
        lead = self._lessons.get(tuple(self._tail_key), [-1])[0]
        if lead >= 0:
            return TAIL_VALUES[lead]
        return self._next_tail_action(s)

    def _find_body_key(self, s: State) -> None:
        """Which lesson this situation belongs to."""
        self._body_key = [
            0,
            _number_of(self._last["body"], BODY_VALUES),
            _number_of(s.command, COMMAND_VALUES),
            _number_of(s.touch, TOUCH_VALUES),
            int(s.owner_near),
            int(s.food),
            _number_of(hunger_band(s), HUNGER_BAND_VALUES),
        ]

    def _find_face_key(self, s: State) -> None:
        """Which lesson this situation belongs to."""
        self._face_key = [
            1,
            _number_of(self._last["face"], FACE_VALUES),
            _number_of(s.command, COMMAND_VALUES),
            _number_of(s.touch, TOUCH_VALUES),
            int(s.owner_near),
            int(s.food),
            _number_of(hunger_band(s), HUNGER_BAND_VALUES),
        ]

    def _find_tail_key(self, s: State) -> None:
        """Which lesson this situation belongs to."""
        self._tail_key = [
            2,
            _number_of(self._last["tail"], TAIL_VALUES),
            _number_of(s.command, COMMAND_VALUES),
            _number_of(s.touch, TOUCH_VALUES),
            int(s.owner_near),
            int(s.food),
            _number_of(hunger_band(s), HUNGER_BAND_VALUES),
        ]

    def _next_body_action(self, s: State) -> str:
        """The first row that matches wins."""
        hunger = hunger_band(s)
        if s.command == "come" and s.food and hunger == "high":
            return "eat"  # taught 52, 96% agreed
        if s.command == "come" and s.food and hunger == "mid":
            return "eat"  # taught 70, 93% agreed
        if self._last["body"] == "sit" and s.command == "none" and hunger == "low":
            return "sit"  # taught 163, 90% agreed
        if s.command == "come":
            return "run"  # taught 882, 91% agreed
        if self._last["body"] == "sit" and s.command == "none" and not s.food:
            return "sit"  # taught 351, 92% agreed
        if self._last["body"] == "sleep" and s.touch == "none":
            return "sleep"  # taught 1087, 93% agreed
        if s.command == "sit" and hunger == "low":
            return "sit"  # taught 282, 94% agreed
        if s.command == "none" and hunger == "low":
            return "stand"  # taught 643, 92% agreed
        if hunger == "low":
            return "sleep"  # taught 287, 91% agreed
        if s.command == "none" and not s.food:
            return "stand"  # taught 947, 91% agreed
        if s.command == "bed" and not s.food:
            return "sleep"  # taught 430, 94% agreed
        if not s.food:
            return "sit"  # taught 430, 91% agreed
        return "eat"

    def _next_tail_action(self, s: State) -> str:
        """The first row that matches wins."""
        if self._last["tail"] == "tucked" and s.touch == "none":
            return "tucked"  # taught 1371, 92% agreed
        if not s.owner_near:
            return "still"  # taught 1987, 92% agreed
        if s.touch == "smack":
            return "tucked"  # taught 592, 93% agreed
        return "wag"

    def save(self) -> str:
        """What was taught, as text that every export of this brain can restore."""
        lines = [" ".join(map(str, [*key, *row])) for key, row in self._lessons.items()]
        return "\n".join(["npcsmith-lessons 1 57912af623ee", *lines, "end\n"])

    def restore(self, saved: str) -> None:
        """Replace what was taught by a save, or raise ValueError and change nothing."""
        # For each table, how many values each of its columns has, and then its actions.
        shapes = [
            [6, 5, 4, 2, 2, 3, 5],
            [5, 5, 4, 2, 2, 3, 4],
            [4, 5, 4, 2, 2, 3, 3],
        ]
        words, damaged = saved.split(), ValueError("These saved lessons are damaged.")

        def number(at: int, limit: int = MAX_COUNT + 1) -> int:
            word = words[at] if at < len(words) and len(words[at]) < 10 else ""
            if word.isascii() and word.isdigit() and int(word) < limit:
                return int(word)
            raise damaged

        if len(words) < 3 or words[0] != "npcsmith-lessons":
            raise damaged
        if number(1) > 1:
            raise ValueError("These lessons were saved by a newer version.")
        if words[2] != "57912af623ee":
            raise ValueError("These lessons were saved by another brain.")
        if words[-1] != "end":
            raise damaged
        lessons, at = {}, 3
        while at < len(words) - 1:
            shape = shapes[number(at, len(shapes))]
            limits = [len(shapes), *shape, *[MAX_COUNT + 1] * shape[-1]]
            line = [number(at + step, limit) for step, limit in enumerate(limits)]
            lessons[tuple(line[: len(shape)])] = line[len(shape) :]
            at += len(line)
        self._lessons = lessons


def next_face_action(s: State) -> str:
    """The first row that matches wins."""
    hunger = hunger_band(s)
    if s.touch == "none" and hunger == "high":
        return "pleading"  # taught 982, 93% agreed
    if s.touch == "smack":
        return "scared"  # taught 592, 91% agreed
    if s.touch == "stroke":
        return "happy"  # taught 1196, 92% agreed
    return "calm"


def count_lesson(lesson: list[int], action: int) -> None:
    """The most taught action leads; of two, the later."""
    lesson[action + 1] = min(lesson[action + 1] + 1, MAX_COUNT)
    if lesson[action + 1] >= lesson[lesson[0] + 1]:
        lesson[0] = action


def within(x: float, low: float, high: float) -> float:
    """Keeps a number in its range, whatever the game has set it to."""
    return (x if x < high else high) if x > low else low


def finite(value: Any, low: float, high: float, missing: float = 0.0) -> float:
    """A gap reads as `missing`, and an infinity as the end of the range."""
    try:
        number = float(value)
    except (TypeError, ValueError):
        if str(value).strip().lower() in GAPS:
            return missing
        raise
    if -1e30 <= number <= 1e30:
        return number
    return high if number > 0 else low if number < 0 else missing


def flag(value: Any) -> bool:
    """A gap and 0 read as false."""
    if isinstance(value, str):
        return value.strip().lower() in ("true", "yes", "1", "1.0")
    return value is not None and abs(float(value)) > 0


def text(value: object) -> str:
    """A value as a log spells it. None and NaN are gaps."""
    if not isinstance(value, str):
        value = "" if value is None or str(value) == "nan" else str(value)
    return value.strip()


def _number_of(value: str, values: Sequence[str | None]) -> int:
    return values.index(value) if value in values else 0


# If you edit this file, npcsmith keeps a .bak before it replaces it. Checksum 48e24d72.
