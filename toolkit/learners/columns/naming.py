"""Column names as words, and words as the names of new features."""

import re
from collections import Counter
from collections.abc import Collection, Mapping

from ...formula.tree import Formula

AXES = ("x", "y", "z")
PLACE_WORDS = {"pos", "position", "loc", "location", "coord"}
MOTION_WORDS = {"v", "vel", "velocity", "speed"}
OFFSET_WORDS = {"d", "delta", "offset", "rel", "diff", "to"}
SELF_WORDS = {"me", "my", "mine", "self", "own", "player", "npc", "agent"}
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W\d_a-zA-Z]+")

Phrase = tuple[str, ...]
# A short name, a full one for when that is taken, and the formula.
Proposal = tuple[str, str, Formula]


def words_of(names: Collection[str]) -> dict[str, Phrase]:
    split = {name: tuple(word.lower() for word in _WORD.findall(name)) for name in names}
    split = {name: words for name, words in split.items() if words}
    # An axis may be glued on, as in kartx or dx, but only where several names end in one.
    glued = [name for name, w in split.items() if len(w[-1]) > 1 and w[-1].endswith(AXES)]
    stems = Counter((*split[name][:-1], split[name][-1][:-1]) for name in glued)
    for name in glued:
        *rest, last = split[name]
        if stems[*rest, last[:-1]] > 1 or (last[-1] == "x" and len(glued) > 1):
            split[name] = (*rest, last[:-1], last[-1])
    return split


def axis_of(words: Phrase) -> str | None:
    return next((word for word in words if word in AXES), None)


def without_axis(words: Phrase) -> Phrase:
    return tuple(word for word in words if word not in (*AXES, *PLACE_WORDS))


def vectors_of(words: Mapping[str, Phrase]) -> dict[Phrase, dict[str, str]]:
    """For each stem that comes with an axis, the column of each axis."""
    vectors: dict[Phrase, dict[str, str]] = {}
    for name, each in words.items():
        if axis := axis_of(each):
            vectors.setdefault(without_axis(each), {})[axis] = name
    return vectors


def title(*parts: Phrase | str) -> str:
    flat = [word for part in parts for word in ([part] if isinstance(part, str) else part)]
    title = re.sub(r"(?<=[a-z])_(?=\d)", "", "_".join(flat))
    return title if title[:1].isalpha() else f"of_{title}"


def free_name(name: str, taken: Collection[str]) -> str:
    """Add underscores to a name until it is not taken."""
    while name in taken:
        name += "_"
    return name
