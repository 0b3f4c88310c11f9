"""What a network has learned in the game, as text. Every export reads and writes the same."""

from collections.abc import Sequence

from ...errors import NpcsmithError
from ...logs.log import HUGE
from ...program.program import Saving

TITLE = "npcsmith-network"
VERSION = 1
# Why a save or another NPC is refused.
REFUSALS = {
    "foreign": "This is not a save from a network NPC.",
    "newer": "This save is newer. Export with a newer npcsmith.",
    "other_brain": "This save is for another brain, or other senses.",
    "damaged": "This save is cut short or damaged.",
    "stranger": "An NPC learns only from one with the same brain.",
}


def saved(numbers: Sequence[float], saving: Saving) -> str:
    return " ".join([TITLE, str(VERSION), saving.fingerprint, *map(repr, numbers), "end"])


def restored(text: str, saving: Saving, count: int) -> list[float]:
    """The weights, and then as many familiarities."""
    words = text.split()
    if len(words) < 3 or words[0] != TITLE:
        raise NpcsmithError(REFUSALS["foreign"])
    if words[1] != str(VERSION):
        raise NpcsmithError(REFUSALS["newer"])
    if words[2] != saving.fingerprint:
        raise NpcsmithError(REFUSALS["other_brain"])
    try:
        numbers = [float(word) for word in words[3:-1]]
    except ValueError:
        numbers = []
    is_whole = words[-1] == "end" and len(numbers) == count
    if not (is_whole and all(abs(n) <= HUGE for n in numbers) and min(numbers[count // 2 :]) >= 0):
        raise NpcsmithError(REFUSALS["damaged"])
    return numbers
