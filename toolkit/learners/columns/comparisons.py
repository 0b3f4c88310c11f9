"""Candidate columns that hold one input against others, such as a share or a difference."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations, product

from ...formula.tree import Name, call, negated, same_text
from ...logs.names import PLACE_WORDS, axis_of, words_of
from .inputs import MAX_GROUP, Inputs
from .naming import Proposal, title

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


def shares(inputs: Inputs) -> Iterator[Proposal]:
    """Propose ratios, such as `hp` over `max_hp` or `ammo_current` over `ammo_max`."""
    words = inputs.words
    parts = {tuple(w for w in each if w not in _FILLERS): name for name, each in words.items()}
    for limit, each in words.items():
        stem = tuple(word for word in each if word not in _LIMITS)
        if stem and stem != each and stem in parts:
            name = title(stem, "share")
            yield name, name, call("/", Name(parts[stem]), Name(limit))


def surpluses(inputs: Inputs) -> Iterator[Proposal]:
    """Propose differences, such as `gold` less `tower_cost` or `attack_range` less `distance`."""
    words = inputs.words
    for has, needs in _BUDGETS:
        owned = [name for name, each in words.items() if each[-1] in has]
        needed = [name for name, each in words.items() if each[-1] in needs]
        for own, need in product(owned, needed):
            rest = call("+", Name(own), negated(Name(need)))
            yield title(words[own], "to_spare"), title(words[own], "less", words[need]), rest


def matches(inputs: Inputs) -> Iterator[Proposal]:
    """Propose equalities of texts, such as whether `my_element` is `enemy_element`."""
    texts, words = inputs.texts, words_of(inputs.texts)
    few = [name for name in words if len(texts[name].values) <= 2 * _MOST_SHARED_VALUES]
    for first, second in combinations(few, 2):
        shared = [value for value in texts[first].values if value and value in texts[second].values]
        if words[first][-1] == words[second][-1] and 2 < len(shared) <= _MOST_SHARED_VALUES:
            full = title(words[first], "is", words[second])
            yield title("same", words[first][-1]), full, same_text(first, second, shared)


def extremes(inputs: Inputs) -> Iterator[Proposal]:
    """Propose the least or greatest of a few like readings, which no sum of them can say.

    Only amounts get them. A choice says the same with a test on each.
    """
    if not inputs.training or inputs.training.actions:
        return
    groups, numbers = defaultdict(list), inputs.numbers
    for name, each in inputs.words.items():
        for word in () if axis_of(each) else dict.fromkeys((each[0], each[-1])):
            groups[word].append(name)
    for word, names in groups.items():
        lows, highs = zip(*((numbers[n].min, numbers[n].max) for n in names), strict=True)
        is_alike = min(highs) - max(lows) > 0.7 * (max(highs) - min(lows))
        if not (is_alike and 1 < len(names) <= MAX_GROUP):
            continue
        if min(-max(lows), min(highs)) > 0.3 * (max(highs) - min(lows)):
            sizes = (call("abs", Name(name)) for name in names)
            yield title("largest", word), title("largest_of", word), call("max", *sizes)
        else:
            for end, function in ("least", "min"), ("greatest", "max"):
                yield title(end, word), title(end, "of", word), call(function, *map(Name, names))


def differences(inputs: Inputs) -> Iterator[Proposal]:
    """Propose the difference of each pair, such as `my_hp` less `opp_hp`, and its size."""
    for pair in inputs.pairs:
        what = tuple(word for word in pair.quantity if word not in PLACE_WORDS) or pair.quantity
        numbered = all(owner and owner[0].isdigit() for owner in pair.owners)
        owners = [(*what, *owner) if numbered else owner for owner in pair.owners]
        full = title(*owners, () if numbered else what)
        yield title(what, "diff"), f"{full}_diff", pair.difference
        if not axis_of(pair.quantity):
            yield title(what, "gap"), f"{full}_gap", call("abs", pair.difference)
