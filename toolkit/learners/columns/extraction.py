"""The extraction layer: the kinds of candidate column that are made from a log's inputs."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping
from itertools import islice

from ...brain.inputs import Input
from ...formula.tree import Formula
from ..geometry.turns import turns
from ..training import TrainingSet
from .comparisons import differences, extremes, matches, shares, surpluses
from .distances import distances, lengths
from .inputs import Inputs
from .naming import Proposal, free_name

MAX_PROPOSALS = 90

# Each kind, and the most that it may propose. The earlier ones win where there are too many.
KINDS: list[tuple[Callable[[Inputs], Iterable[Proposal]], int]] = [
    (lambda x: turns(x.training, x.numbers) if x.training else (), MAX_PROPOSALS),
    (distances, MAX_PROPOSALS),
    (lengths, MAX_PROPOSALS),
    (shares, 12),
    (surpluses, 12),
    (matches, 12),
    (extremes, 8),
    (differences, MAX_PROPOSALS),
]


def propose_features(
    inputs: Mapping[str, Input], taken: Collection[str], training: TrainingSet | None = None
) -> dict[str, Formula]:
    """Features worth trying over these inputs, under names that are not `taken`.

    Names alone give most of them. Turns need the play in a `training`.
    """
    given = Inputs(inputs, training)
    proposals = [each for kind, most in KINDS for each in islice(kind(given), most)][:MAX_PROPOSALS]
    counts = Counter(short for short, _, _ in proposals)
    features: dict[str, Formula] = {}
    for short, full, formula in proposals:
        name = short if counts[short] == 1 and short not in taken else full
        features[free_name(name, {*taken, *features})] = formula
    return features
