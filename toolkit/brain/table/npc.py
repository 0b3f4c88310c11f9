"""One character that walks its tables, and that a player can go on teaching."""

import hashlib
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ...errors import NpcsmithError, OptionError, suggest
from ..model import Allowed, Npc
from .matching import Context

if TYPE_CHECKING:
    from .model import TableBrain

SAVE_TITLE = "npcsmith-lessons"
SAVE_VERSION = 1
MAX_COUNT = 999_999_999


def lesson_columns(brain: "TableBrain", decision: str) -> tuple[str, ...]:
    """What tells a player's lessons apart: the states that the table reads, and every sense."""
    return brain.in_order(decision, {*brain.columns[decision], *brain.senses})


def saved_values(brain: "TableBrain", column: str) -> tuple[str | None, ...]:
    """A column's values by their codes in a save. Text that is not listed has code 0."""
    is_text = column in brain.inputs and brain.inputs[column].kind == "text"
    return (None, *brain.vocabulary[column]) if is_text else brain.vocabulary[column]


def fingerprint(brain: "TableBrain") -> str:
    """Covers what a save's numbers mean, which is the columns that are read and their values."""
    meaning = [
        [[column, brain.vocabulary[column]] for column in lesson_columns(brain, name)]
        for name in brain.tables
    ]
    return hashlib.sha256(json.dumps([brain.name, meaning]).encode()).hexdigest()[:12]


@dataclass
class _Lesson:
    counts: list[int]
    best: int = 0


class TableNpc(Npc):
    """A pinned row comes first, then what this NPC was taught, then the table."""

    def __init__(self, brain: "TableBrain") -> None:
        self._brain = brain
        self._lessons: dict[Context, _Lesson] = {}
        self._columns = [lesson_columns(brain, name) for name in brain.tables]
        self._unlisted = {n: int(saved_values(brain, n)[0] is None) for n in brain.vocabulary}
        self.reset()

    def reset(self) -> None:
        self._states = self._brain.at_start()

    def decide(
        self,
        state: Mapping[str, Any],
        random: float | None = None,
        *,
        allowed: Allowed | None = None,
    ) -> str | dict[str, str]:
        if random is not None or allowed is not None:
            raise OptionError(
                "A table has no controls, so it takes neither `random` nor `allowed`. "
                "Call decide(state)."
            )
        brain, now = self._brain, self._brain.sense(state) | self._states
        for at, (name, table) in enumerate(brain.tables.items()):
            row, action = brain.answer(name, [now[column] for column in brain.columns[name]])
            lesson = self._lessons.get(self._key(at, now))
            pinned = row is not None and table.rows[row].pinned
            self._states[name] = action if lesson is None or pinned else lesson.best
        return brain.spelt(self._states)

    def teach(self, state: Mapping[str, Any], action: str | Mapping[str, str]) -> None:
        """Take this step as the player shows it. The most taught action wins; of two, the later."""
        brain, now = self._brain, self._brain.sense(state) | self._states
        shown = dict.fromkeys(brain.tables, action) if isinstance(action, str) else action
        for name, actions in brain.decisions.items():
            if shown.get(name) not in actions:
                wrong = str(shown.get(name))
                raise NpcsmithError(f"`{name}` has no action `{wrong}`. {suggest(wrong, actions)}")
        for at, (name, actions) in enumerate(brain.decisions.items()):
            lesson = self._lessons.setdefault(self._key(at, now), _Lesson([0] * len(actions)))
            code = self._states[name] = actions.index(shown[name])
            lesson.counts[code] = min(lesson.counts[code] + 1, MAX_COUNT)
            if lesson.counts[code] >= lesson.counts[lesson.best]:
                lesson.best = code

    def _key(self, table: int, now: Mapping[str, int]) -> Context:
        return (table, *(now[name] + self._unlisted[name] for name in self._columns[table]))

    def save(self) -> str:
        """What was taught, as text that every export of this brain can restore."""
        lines = [f"{SAVE_TITLE} {SAVE_VERSION} {fingerprint(self._brain)}"]
        for key, lesson in self._lessons.items():
            lines.append(" ".join(map(str, [*key, lesson.best, *lesson.counts])))
        return "\n".join([*lines, "end"]) + "\n"

    def restore(self, saved: str) -> None:
        """Replace what was taught by a save. One that is refused changes nothing."""
        damaged = NpcsmithError("These saved lessons are damaged.")
        words = saved.split()
        if len(words) < 3 or words[0] != SAVE_TITLE or not re.fullmatch("[0-9]{1,9}", words[1]):
            raise damaged
        if int(words[1]) > SAVE_VERSION:
            raise NpcsmithError("These lessons were saved by a newer version.")
        if words[2] != fingerprint(self._brain):
            raise NpcsmithError("These lessons were saved by another brain.")
        if words[-1] != "end" or not all(re.fullmatch("[0-9]{1,9}", w) for w in words[3:-1]):
            raise damaged
        numbers, at, lessons = [int(word) for word in words[3:-1]], 0, {}
        sizes = [[len(saved_values(self._brain, c)) for c in each] for each in self._columns]
        counts = [len(actions) for actions in self._brain.decisions.values()]
        while at < len(numbers):
            if (table := numbers[at]) >= len(sizes):
                raise damaged
            limits = [len(sizes), *sizes[table], counts[table], *[MAX_COUNT + 1] * counts[table]]
            line, width = numbers[at : at + len(limits)], 1 + len(sizes[table])
            if len(line) < len(limits) or any(n >= m for n, m in zip(line, limits, strict=True)):
                raise damaged
            lessons[tuple(line[:width])] = _Lesson(line[width + 1 :], line[width])
            at += len(limits)
        self._lessons = lessons
