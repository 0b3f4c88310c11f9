"""The extraction layer: differences, distances and turns between columns that belong together."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from itertools import chain, combinations, islice
from typing import NamedTuple

from ...brain.inputs import Input
from ...formula.tree import Formula, Name, call, negated
from ..space.angles import turns
from ..training import TrainingSet
from .comparisons import matches, shares, surpluses
from .naming import (
    AXES,
    MOTION_WORDS,
    OFFSET_WORDS,
    PLACE_WORDS,
    SELF_WORDS,
    Phrase,
    Proposal,
    axis_of,
    free_name,
    title,
    vectors_of,
    without_axis,
    words_of,
)

# More columns than this with one word in common are a list of readings, not a set of rivals.
MAX_GROUP = 8
MAX_PROPOSALS = 90
_MOST_EXTREMES = 8

_TURN_WORDS = {"rot", "rotation", "angle", "dir", "direction"}
_OWNER_WORDS = {
    *SELF_WORDS,
    *("ally", "a", "b"),
    *("opp", "opponent", "enemy", "foe", "other", "target", "boss", "left", "right"),
}


class _Pair(NamedTuple):
    """Two columns that measure one `quantity` for two `owners`."""

    first: str
    second: str
    owners: tuple[Phrase, Phrase]
    quantity: Phrase

    @property
    def difference(self) -> Formula:
        return call("+", Name(self.first), negated(Name(self.second)))


def propose_features(
    inputs: Mapping[str, Input], taken: Collection[str], training: TrainingSet | None = None
) -> dict[str, Formula]:
    """Features worth trying over these inputs, under names that are not `taken`.

    Names alone give most of them. Turns need the play in a `training`.
    """
    numbers, texts = ({n: i for n, i in inputs.items() if i.kind == k} for k in ("number", "text"))
    words = words_of(numbers)
    plain = {n: x for n, x in words.items() if not (training and n in training.measures)}
    pairs = [p for p in _pairs(plain) if _comparable(numbers[p.first], numbers[p.second])]
    compared = chain(shares(words), surpluses(words), matches(texts, words_of(texts)))
    proposals = [
        *(turns(training, numbers) if training else ()),
        *_distances(pairs),
        *_lengths(words),
    ]
    proposals += [*islice(compared, MAX_PROPOSALS // 3)]
    if training and not training.actions:
        proposals += islice(_extremes(words, numbers), _MOST_EXTREMES)
    proposals = [*proposals, *_differences(pairs)][:MAX_PROPOSALS]
    counts = Counter(short for short, _, _ in proposals)
    features: dict[str, Formula] = {}
    for short, full, formula in proposals:
        name = short if counts[short] == 1 and short not in taken else full
        features[free_name(name, {*taken, *features})] = formula
    return features


def _pairs(words: Mapping[str, Phrase]) -> Iterator[_Pair]:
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
                    yield _Pair(first, second, owners, a[:shared][::step])


def _names_an_owner(words: Phrase) -> bool:
    return len(words) == 1 and (words[0].isdigit() or words[0] in _OWNER_WORDS)


def _comparable(a: Input, b: Input) -> bool:
    """Whether two ranges are near enough in place and size to be in the same unit."""
    spans = a.max - a.min, b.max - b.min
    apart = max(a.min, b.min) - min(a.max, b.max)
    return min(spans) * 20 > max(spans) and apart < max(spans)


def _spans(parts: Mapping[str, Formula]) -> Iterator[tuple[Phrase, Formula]]:
    """Lengths over the axes at hand. In 3-D, also over the ground, whichever way is up."""
    if len(parts) > 1:
        yield (), call("hypot" if len(parts) == 2 else "hypot3", *parts.values())
    if len(parts) == 3:
        for other in "zy":
            yield (f"x{other}",), call("hypot", parts["x"], parts[other])


def _distances(pairs: list[_Pair]) -> Iterator[Proposal]:
    vectors: dict[tuple[Phrase, ...], dict[str, Formula]] = defaultdict(dict)
    for pair in pairs:
        if axis := axis_of(pair.quantity):
            owners = sorted(map(without_axis, pair.owners))
            vectors[*owners, without_axis(pair.quantity)][axis] = pair.difference
    for (first, second, what), parts in vectors.items():
        noun = (*what, "gap") if what else ("distance",)
        gaps = [((axis,) * (len(parts) > 1), call("abs", part)) for axis, part in parts.items()]
        for plane, formula in (*_spans(parts), *gaps):
            # Beside a bare `x` and `y`, it is the other one that a distance is known by.
            short = title(() if first else second, plane, noun)
            yield short, title(first, second, plane, noun), formula


def _lengths(words: Mapping[str, Phrase]) -> Iterator[Proposal]:
    """The length of an offset or a velocity. A position's own length rarely means anything."""
    for stem, names in vectors_of(words).items():
        parts = {axis: Name(name) for axis, name in names.items()}
        moving = MOTION_WORDS & {*stem}
        apart = OFFSET_WORDS & {*stem}
        for plane, formula in _spans(parts) if moving or apart else ():
            owner = tuple(word for word in stem if word not in moving | apart)
            short = title(owner, plane, "speed" if moving else "distance")
            yield short, title(stem, plane, "length"), formula


def _extremes(words: Mapping[str, Phrase], numbers: Mapping[str, Input]) -> Iterator[Proposal]:
    """Propose the least or greatest of a few like readings, which no sum of them can say."""
    groups = defaultdict(list)
    for name, each in words.items():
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


def _differences(pairs: list[_Pair]) -> Iterator[Proposal]:
    for pair in pairs:
        what = tuple(word for word in pair.quantity if word not in PLACE_WORDS) or pair.quantity
        numbered = all(owner and owner[0].isdigit() for owner in pair.owners)
        owners = [(*what, *owner) if numbered else owner for owner in pair.owners]
        full = title(*owners, () if numbered else what)
        yield title(what, "diff"), f"{full}_diff", pair.difference
        if not axis_of(pair.quantity):
            yield title(what, "gap"), f"{full}_gap", call("abs", pair.difference)
