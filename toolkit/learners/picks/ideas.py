"""What a pick's formulas might be made of: terms for the score, and tests for `when`."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import permutations, product

import numpy as np

from ...arrays import Bools, Floats
from ...brain.definitions import written_out
from ...brain.inputs import Input
from ...formula.checking import is_condition
from ...formula.evaluation import Values, Words, evaluate
from ...formula.rounding import significant
from ...formula.tree import Formula, Name, call, reads, same_text
from ...logs.lists import ROW
from ...logs.log import Column, Log
from ..columns.readings import Readings
from ..conditions import denied, text_tests
from ..training import TrainingSet

# A text with more values than this may become a tier list.
FEW_VALUES = 3
NAMED_VALUES = 8
_PAIRED_FIELDS = 6


class Pool:
    """The readings of every candidate. `own` holds the names that differ between candidates."""

    def __init__(
        self,
        readings: Sequence[Formula],
        values: Values,
        flags: set[str],
        own: set[str],
        count: int,
    ) -> None:
        self.values, self.own, self.truths, self._count = values, own, flags, count
        self.texts = {
            x.name: words
            for x in readings
            if isinstance(x, Name) and isinstance(words := values[x.name], Words)
        }
        plain = [x for x in readings if not (isinstance(x, Name) and x.name in self.texts)]
        self.flags = [x for x in plain if is_condition(x, flags)]
        for name, words in self.texts.items():
            self.flags += text_tests(name, words, NAMED_VALUES).values()
        for own_text, other in product(
            sorted(self.texts.keys() & own), sorted(self.texts.keys() - own)
        ):
            shared = [v for v in self.texts[own_text].labels if v and v in self.texts[other].labels]
            if 1 < len(shared) <= NAMED_VALUES:
                self.flags.append(same_text(own_text, other, shared))
        self.numbers = {x: self.column(x) for x in plain if not is_condition(x, flags)}

    def column(self, formula: Formula) -> Floats:
        return np.nan_to_num(evaluate(formula, self.values, self._count)).clip(-1e15, 1e15)

    def is_own(self, formula: Formula) -> bool:
        return not self.own.isdisjoint(reads(formula))

    @property
    def lines(self) -> Sequence[Formula]:
        """The first few fields that are numbers, which are tried in pairs and products too."""
        return [x for x in self.numbers if isinstance(x, Name) and self.is_own(x)][:_PAIRED_FIELDS]

    def terms(self) -> Iterator[tuple[Formula, float]]:
        """Yield candidate terms, each with the nats that it must gain over a plain line."""
        yield from ((each, 0.0) for each in self.flags)
        for x, column in self.numbers.items():
            yield x, 0.0
            if column.min() < 0 < column.max():
                yield call("abs", x), 1.0
            marks = _marks(column, (0, 0.15, 0.35, 0.5, 0.65, 0.85, 1))
            yield from ((call(">=", x, mark), 3.0) for mark in marks[1:])
            for mark in marks[1:-1]:
                yield from ((call(side, x, mark), 3.0) for side in ("min", "max"))
        for a, b in permutations(self.lines, 2):
            if self.numbers[b].min() > 0:
                yield call("/", a, b), 2.0

    def gates(self) -> list[Formula]:
        """Tests that may switch a term on."""
        middles = ((x, _marks(column, (0.2, 0.5, 0.8))) for x, column in self.numbers.items())
        cuts = [
            call(">=", x, mark) for x, marks in middles if isinstance(x, Name) for mark in marks
        ]
        return [*self.flags, *cuts]

    def tests(self, picked: Bools) -> Iterator[Formula]:
        """Yield the tests that nearly all who were picked pass, and that rule some others out."""
        found: list[Formula] = [*self.flags, *map(denied, self.flags)]
        for x, column in self.numbers.items():
            levels = np.unique(column)
            for share in (0, 0.003, 0.015, 0.05):
                low, high = np.quantile(column[picked], (share, 1 - share), method="nearest")
                found += [call(">=", x, low), *(call("<", x, n) for n in levels[levels > high][:1])]
        for test in dict.fromkeys(found):
            passes = self.column(test) != 0
            if passes[picked].mean() > 0.85 and passes.mean() < 0.995:
                yield test


def column_of(name: str, values: Floats | Words, is_flag: bool) -> Column:
    if isinstance(values, Words):
        return Column(name, "text", values.codes, values.labels)
    return Column(name, "bool" if is_flag else "number", values)


def extracted(
    training: TrainingSet, own: Mapping[str, Input], values: Values, picked: Bools
) -> list[Formula]:
    """Propose distances, shares and the like, written out since a field has no features."""
    inputs = {n: each for n, each in {**own, **training.inputs}.items() if n in values}
    columns = {n: column_of(n, values[n], each.kind == "bool") for n, each in inputs.items()}
    taken = Column(ROW, "text", picked.astype(np.intp), ("passed", "picked"))
    log = Log({**columns, ROW: taken}, np.arange(len(picked)))
    flat = TrainingSet(name="", log=log, actions=(ROW,), inputs=inputs, offered=tuple(inputs))
    # No lists of values: a pick has tiers for that.
    whole = written_out(Readings(flat, max_size=1).extracted)
    return [each for each in whole.values() if not own.keys().isdisjoint(reads(each))]


def _marks(column: Floats, shares: Sequence[float]) -> list[float]:
    return sorted({significant(each, 2) for each in np.quantile(column, shares).tolist()})
