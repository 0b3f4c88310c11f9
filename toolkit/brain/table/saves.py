"""What a player has taught a table, as text. Every export reads and writes the same."""

import re

from ...errors import NpcsmithError
from ...program.program import Saving

TITLE = "npcsmith-lessons"
VERSION = 1
MAX_COUNT = 999_999_999
REFUSALS = {
    "newer": "These lessons were saved by a newer version.",
    "other_brain": "These lessons were saved by another brain.",
    "damaged": "These saved lessons are damaged.",
}

# By a table's number and its columns' values: the action that leads, then each action's count.
Taught = dict[tuple[int, ...], list[int]]


def saved(lessons: Taught, saving: Saving) -> str:
    lines = [" ".join(map(str, [*key, *row])) for key, row in lessons.items()]
    return "\n".join([f"{TITLE} {VERSION} {saving.fingerprint}", *lines, "end\n"])


def restored(text: str, saving: Saving) -> Taught:
    damaged, words = NpcsmithError(REFUSALS["damaged"]), text.split()
    if len(words) < 3 or words[0] != TITLE or not re.fullmatch("[0-9]{1,9}", words[1]):
        raise damaged
    if int(words[1]) > VERSION:
        raise NpcsmithError(REFUSALS["newer"])
    if words[2] != saving.fingerprint:
        raise NpcsmithError(REFUSALS["other_brain"])
    if words[-1] != "end" or not all(re.fullmatch("[0-9]{1,9}", w) for w in words[3:-1]):
        raise damaged
    numbers, at, lessons = [int(word) for word in words[3:-1]], 0, {}
    while at < len(numbers):
        if numbers[at] >= len(saving.shapes):
            raise damaged
        shape = saving.shapes[numbers[at]]
        limits = [len(saving.shapes), *shape, *[MAX_COUNT + 1] * shape[-1]]
        line = numbers[at : at + len(limits)]
        if len(line) < len(limits) or any(n >= m for n, m in zip(line, limits, strict=True)):
            raise damaged
        lessons[tuple(line[: len(shape)])] = line[len(shape) :]
        at += len(limits)
    return lessons
