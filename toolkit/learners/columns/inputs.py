"""The inputs that candidate columns are made from, and which of them belong together."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import combinations
from typing import NamedTuple

from ...brain.inputs import Input
from ...formula.tree import Formula, Name, call, negated
from ...logs.names import AXES, MOTION_WORDS, OFFSET_WORDS, SELF_WORDS, Phrase, words_of
from ..training import TrainingSet

# More columns than this with one word in common are a list of readings, not a set of rivals.
MAX_GROUP = 8

_TURN_WORDS = {"rot", "rotation", "angle", "dir", "direction"}
_OWNER_WORDS = {
    *SELF_WORDS,
    *("ally", "a", "b"),
    *("opp", "opponent", "enemy", "foe", "other", "target", "boss", "left", "right"),
}


class Pair(NamedTuple):
    """Two columns that measure one `quantity` for two `owners`."""

    first: str
    second: str
    owners: tuple[Phrase, Phrase]
    quantity: Phrase

    @property
    def difference(self) -> Formula:
        return call("+", Name(self.first), negated(Name(self.second)))


class Inputs:
    """The inputs by kind. `words` splits each number's name, and `pairs` measure one thing alike.

    `training` has the play itself, where that is at hand.
    """

    def __init__(self, inputs: Mapping[str, Input], training: TrainingSet | None) -> None:
        self.training = training
        self.numbers = numbers = {name: x for name, x in inputs.items() if x.kind == "number"}
        self.texts = {name: x for name, x in inputs.items() if x.kind == "text"}
        self.words = words_of(numbers)
        plain = {n: x for n, x in self.words.items() if not (training and n in training.measures)}
        self.pairs = [p for p in _pairs(plain) if _comparable(numbers[p.first], numbers[p.second])]


def _pairs(words: Mapping[str, Phrase]) -> Iterator[Pair]:
    """Pair names that share their last words (my_hp, opp_hp) or their first (hp_me, hp_opp)."""
    seen = set()
    for step in (-1, 1):
        groups = defaultdict(list)
        for name, each in words.items():
            groups[each[::step][0]].append(name)
        for group in groups.values():
            for first, second in combinations(group if len(group) <= MAX_GROUP else (), 2):
                a, b = words[first][::step], words[second][::step]
                shared = next(
                    (i for i, (p, q) in enumerate(zip(a, b, strict=False)) if p != q),
                    min(len(a), len(b)),
                )
                owners = a[shared:][::step], b[shared:][::step]
                # What follows a shared first word is more often a quantity (my_hp, my_mana).
                mixed = step == 1 and not all(map(_names_an_owner, owners))
                crossed = {*owners[0]} ^ {*owners[1]}
                crossed &= {*AXES, *MOTION_WORDS, *OFFSET_WORDS, *_TURN_WORDS}
                if not mixed and not crossed and (first, second) not in seen:
                    seen.add((first, second))
                    yield Pair(first, second, owners, a[:shared][::step])


def _names_an_owner(words: Phrase) -> bool:
    return len(words) == 1 and (words[0].isdigit() or words[0] in _OWNER_WORDS)


def _comparable(a: Input, b: Input) -> bool:
    """Whether two ranges are near enough in place and size to be in the same unit."""
    spans = a.max - a.min, b.max - b.min
    apart = max(a.min, b.min) - min(a.max, b.max)
    return min(spans) * 20 > max(spans) and apart < max(spans)
