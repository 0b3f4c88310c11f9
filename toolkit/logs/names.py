"""The words in column names, and the vectors that they spell, as `food_x` and `food_y` do."""

import re
from collections import Counter
from collections.abc import Collection, Mapping

AXES = ("x", "y", "z")
GRID_AXES = ("col", "row")
PLACE_WORDS = {"pos", "position", "loc", "location", "coord"}
MOTION_WORDS = {"v", "vel", "velocity", "speed"}
OFFSET_WORDS = {"d", "delta", "offset", "rel", "diff", "to"}
SELF_WORDS = {"me", "my", "mine", "self", "own", "player", "npc", "agent"}
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+|\d+")
_AXIS = re.compile(r"(d|pos)?(x|y|z|row|col)(?:umn)?")

Phrase = tuple[str, ...]


def words(name: str) -> Phrase:
    """`ghost1PosX` has ghost, 1, pos and x."""
    return tuple(word.lower() for word in _WORD.findall(name))


def words_of(names: Collection[str]) -> dict[str, Phrase]:
    """Each name's words, with any axis as a word of its own: `dx_food` has d, x and food."""
    split = {name: words(name) for name in names if words(name)}
    # Any word may have an axis glued on, as in kartx, but only where several names end in one.
    glued = [name for name, w in split.items() if w[-1].endswith(AXES) and not axis_of(w)]
    stems = Counter((*split[name][:-1], split[name][-1][:-1]) for name in glued)
    for name in glued:
        *rest, last = split[name]
        if stems[*rest, last[:-1]] > 1 or (last[-1] == "x" and len(glued) > 1):
            split[name] = (*rest, last[:-1], last[-1])
    return {name: _with_axes_apart(each) for name, each in split.items()}


def _with_axes_apart(phrase: Phrase) -> Phrase:
    groups = (found.groups() if (found := _AXIS.fullmatch(x)) else [x] for x in phrase)
    return tuple(word for each in groups for word in each if word)


def axis_of(phrase: Phrase, axes: Collection[str] = AXES) -> str | None:
    return next((word for word in phrase if word in axes), None)


def without_axis(phrase: Phrase, axes: Collection[str] = AXES) -> Phrase:
    return tuple(word for word in phrase if word not in (*axes, *PLACE_WORDS))


def vectors_of(
    phrases: Mapping[str, Phrase], axes: Collection[str] = AXES
) -> dict[Phrase, dict[str, str]]:
    """For each stem that comes with an axis, the column of each axis."""
    vectors: dict[Phrase, dict[str, str]] = {}
    for name, each in phrases.items():
        if axis := axis_of(each, axes):
            vectors.setdefault(without_axis(each, axes), {})[axis] = name
    return vectors
