"""Features that hold one column against another: a share, what is to spare, or a match."""

from collections.abc import Iterator, Mapping
from itertools import combinations, product

from ...brain.inputs import Input
from ...formula.tree import Name, call, negated, same_text
from .naming import Phrase, Proposal, title

_LIMITS = {"max", "maximum", "total", "full", "capacity", "cap"}
_FILLERS = {"current", "cur", "curr"}
# The last word of what one has, and that of what it must cover.
_BUDGETS = (
    (
        {"gold", "money", "coins", "cash", "credits", "mana", "mp", "energy", "stamina"},
        {"cost", "price"},
    ),
    ({"range", "reach", "radius"}, {"distance", "dist"}),
)
# Each value adds two reads, so a longer match would not fit a readable brain.
_MOST_SHARED_VALUES = 8


def shares(words: Mapping[str, Phrase]) -> Iterator[Proposal]:
    """Propose ratios, such as `hp` over `max_hp` or `ammo_current` over `ammo_max`."""
    parts = {tuple(w for w in each if w not in _FILLERS): name for name, each in words.items()}
    for limit, each in words.items():
        stem = tuple(word for word in each if word not in _LIMITS)
        if stem and stem != each and stem in parts:
            name = title(stem, "share")
            yield name, name, call("/", Name(parts[stem]), Name(limit))


def surpluses(words: Mapping[str, Phrase]) -> Iterator[Proposal]:
    """Propose differences, such as `gold` less `tower_cost` or `attack_range` less `distance`."""
    for has, needs in _BUDGETS:
        owned = [name for name, each in words.items() if each[-1] in has]
        needed = [name for name, each in words.items() if each[-1] in needs]
        for own, need in product(owned, needed):
            rest = call("+", Name(own), negated(Name(need)))
            yield title(words[own], "to_spare"), title(words[own], "less", words[need]), rest


def matches(texts: Mapping[str, Input], words: Mapping[str, Phrase]) -> Iterator[Proposal]:
    """Propose equalities of texts, such as whether `my_element` is `enemy_element`."""
    few = [name for name in words if len(texts[name].values) <= 2 * _MOST_SHARED_VALUES]
    for first, second in combinations(few, 2):
        shared = [value for value in texts[first].values if value and value in texts[second].values]
        if words[first][-1] == words[second][-1] and 2 < len(shared) <= _MOST_SHARED_VALUES:
            full = title(words[first], "is", words[second])
            yield title("same", words[first][-1]), full, same_text(first, second, shared)
