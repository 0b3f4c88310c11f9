"""Lists of the values of a text or an id that go with one action, as in `item in (...)`."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence

import numpy as np

from ...arrays import Bools, Floats, Ints, commonest
from ...fit.calibration import LIST_NATS, LIST_NATS_PER_BIT
from ...fit.rates import entropy, split_gains
from ...formula.evaluation import Words
from ...formula.tree import Formula, Name, Number, Text, call, reads
from ...logs.limits import MAX_TEXT_VALUES
from ...logs.names import words_of
from ...logs.timing import run_starts
from ...logs.wording import shown
from ..training import TradeOff, TrainingSet
from .naming import free_name, title

# With no more values than this, the search does as well with one test for each.
_FEW_VALUES = 16
_IDS = {"id", "type", "kind"}
# What the last quarter of a size adds, if the search would have gone on.
_CLIMBING = 0.02
# These bound the time.
_COLUMNS, _LISTS, _ROWS = 8, 40, 200_000


def lookups(training: TrainingSet, taken_names: Collection[str]) -> dict[str, Formula]:
    """Propose lists of values: the shorter side, once parted by how often an action is taken."""
    found: dict[str, Formula] = {}
    starts = training.log.starts[:_ROWS]
    for name, codes, values in [*_keys(training)][:_COLUMNS]:
        for column in map(training.log.column, training.actions):
            chosen = column.values[:_ROWS]
            # A choice that is logged on many frames is still one choice.
            rows = run_starts(codes, starts) | run_starts(chosen, starts)
            weights = np.diff(np.flatnonzero(rows), append=len(rows)) ** 0.5
            weights /= weights.mean()
            seen = np.bincount(codes[rows], weights, len(values)).astype(float)
            for action in commonest(chosen, _LISTS):
                taken = np.bincount(codes[rows], weights * (chosen[rows] == action), len(values))
                listed = np.flatnonzero(_favoured(taken.astype(float), seen))
                if 1 < len(listed) <= (np.count_nonzero(seen) + 1) / 2 and len(found) < _LISTS:
                    parts = [name, "for", *[column.name] * (len(training.actions) > 1)]
                    text = " ".join([*parts, column.labels[action]])
                    tests = (call("==", Name(name), values[code]) for code in listed)
                    called = title(words_of([text]).get(text, "listed"))
                    found[free_name(called, {*taken_names, *found})] = call("or", *tests)
    return found


def cut_short(
    output: str, formulas: Iterable[Formula], steps: Sequence[TradeOff], limit: int
) -> Iterator[str]:
    """A warning if the size ran out while one input's values were still being gone through."""
    counts = Counter(name for each in formulas for name in reads(each))
    for chosen in (each for each in steps if each.chosen and each.size > 0.8 * limit):
        smaller = max((x.accuracy for x in steps if x.size <= 0.75 * chosen.size), default=0.0)
        for name, count in counts.most_common(1):
            if count > _FEW_VALUES / 2 and smaller + _CLIMBING < chosen.accuracy < 0.999:
                yield (
                    f"For {shown(output)}, the brain reached size {limit} while more cases of "
                    f"{shown(name)} still helped. To cover the rest, raise --max-size."
                )


def ids_among(training: TrainingSet) -> Iterator[str]:
    """The inputs whose numbers only name things, such as `move_id`."""
    for name, words in words_of(training.offered_inputs).items():
        column = training.values[name]
        if words[-1] in _IDS and not isinstance(column, Words) and not (column % 1).any():
            yield name


def _keys(training: TrainingSet) -> Iterator[tuple[str, Ints, list[Formula]]]:
    """Each input of many values, with its code on each row and each code's value, in order."""
    ids = {*ids_among(training)}
    for name in words_of(training.offered_inputs):
        column = training.values[name]
        if isinstance(column, Words):
            labels, ranks = np.unique(np.array(column.labels, dtype=object), return_inverse=True)
            codes, values = ranks[column.codes[:_ROWS]], list[Formula](map(Text, labels))
        elif name in ids:
            numbers, codes = np.unique(column[:_ROWS], return_inverse=True)
            values = [Number(each) for each in numbers[: MAX_TEXT_VALUES + 1].tolist()]
        else:
            continue
        if _FEW_VALUES < len(values) <= MAX_TEXT_VALUES:
            yield name, codes, values


def _favoured(taken: Floats, seen: Floats) -> Bools:
    """The values with the higher rate, in the likeliest split into two rates, if it is clear."""
    order = np.argsort(-taken / seen.clip(1e-9), kind="stable")
    order = order[seen[order] > 0]
    gains = split_gains(taken[order], seen[order])
    listed = int(gains.argmax()) + 1
    # It takes this many bits to say which values are listed.
    bits = entropy(listed, len(order)) / np.log(2)
    return np.isin(
        np.arange(len(seen)), order[: listed * (gains.max() > LIST_NATS + LIST_NATS_PER_BIT * bits)]
    )
