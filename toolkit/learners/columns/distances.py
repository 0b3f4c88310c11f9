"""Candidate columns that say how far apart two things are, or how fast one goes."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from ...formula.tree import Formula, Name, call
from ...logs.names import MOTION_WORDS, OFFSET_WORDS, Phrase, axis_of, vectors_of, without_axis
from .inputs import Inputs
from .naming import Proposal, title


def _spans(parts: Mapping[str, Formula]) -> Iterator[tuple[Phrase, Formula]]:
    """Lengths over the axes at hand. In 3-D, also over the ground, whichever way is up."""
    if len(parts) > 1:
        yield (), call("hypot" if len(parts) == 2 else "hypot3", *parts.values())
    if len(parts) == 3:
        for other in "zy":
            yield (f"x{other}",), call("hypot", parts["x"], parts[other])


def distances(inputs: Inputs) -> Iterator[Proposal]:
    """The distance between two positions, in all and along each axis."""
    vectors: dict[tuple[Phrase, ...], dict[str, Formula]] = defaultdict(dict)
    for pair in inputs.pairs:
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


def lengths(inputs: Inputs) -> Iterator[Proposal]:
    """The length of an offset or a velocity. A position's own length rarely means anything."""
    for stem, names in vectors_of(inputs.words).items():
        parts = {axis: Name(name) for axis, name in names.items()}
        moving = MOTION_WORDS & {*stem}
        apart = OFFSET_WORDS & {*stem}
        for plane, formula in _spans(parts) if moving or apart else ():
            owner = tuple(word for word in stem if word not in moving | apart)
            short = title(owner, plane, "speed" if moving else "distance")
            yield short, title(stem, plane, "length"), formula
