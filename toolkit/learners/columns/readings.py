"""From a training set to what the search works on: the names that it may read, and merged rows."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from copy import copy
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np

from ...arrays import Floats, Ints
from ...brain.definitions import behind, reached
from ...fit.calibration import TALLY_SHARE
from ...fit.loss import Loss
from ...formula.checking import is_condition
from ...formula.evaluation import Values, Words, evaluate
from ...formula.printing import formula_key
from ...formula.tree import Formula, call, is_call, size
from ...logs.distinct import distinct_states
from ...logs.log import Kind
from ...logs.names import words_of
from ..search.examples import Examples, sampled
from ..search.terms import Owner
from ..training import TrainingSet
from .extraction import propose_features
from .lookups import ids_among, lookups
from .naming import free_name

# A longer log is sampled down to this many rows before identical ones are merged.
MAX_ROWS = 400_000


class Readings:
    """The columns that the search may read. `kinds` names all, extracted features included.

    Without a `max_size`, the search counts a list of values, or a distance, as one read.
    """

    def __init__(self, training: TrainingSet, max_size: int | None = None) -> None:
        self.training = training
        self.kinds: dict[str, Kind] = {}
        self._columns: dict[str, Any] = {}
        for name in training.offered:
            values = training.values[name]
            column = values.codes if isinstance(values, Words) else values
            if column.min() < column.max() and np.abs(column).max() < np.inf:
                plain: Kind = "bool" if name in training.conditions else "number"
                self.kinds[name] = "text" if isinstance(values, Words) else plain
                self._columns[name] = column
        taken = {*training.taken_names, *training.inputs}
        self.extracted = self._extract(taken)
        lists = lookups(training, {*taken, *self.extracted})
        lists = {n: each for n, each in lists.items() if max_size is None or size(each) < max_size}
        self.extracted |= lists
        # What actions share, once a brain has been chosen.
        self.sums: dict[str, Formula] = {}
        self.in_place: dict[str, Formula] = {}
        for name, formula in self.extracted.items():
            self.kinds[name] = "bool" if is_condition(formula) else "number"
        self._stand_ins = {
            n: i.missing
            for n, i in training.inputs.items()
            if i.missing is not None and i.kind == "number"
        }
        self.features = {**training.features, **self.extracted}
        gaps = set(self.features.values())
        self._signed = {n for n, each in self.extracted.items() if call("abs", each) in gaps}
        # What a person may well weigh as it stands: any amount in the log, or one less another.
        self.plain = {*self._columns} - ({*ids_among(training)} - training.conditions)
        self.plain -= {n for n in self._columns if self.kinds[n] == "number" and self._is_tally(n)}
        self.plain |= {name for name, each in self.extracted.items() if is_call(each, "+")}
        self._sizes = {**training.measures, **{n: size(x) for n, x in self.features.items()}}
        self._sizes |= training.whole_sizes if max_size else {}
        self._needs = {n: reached([n], self.features) & {*self._sizes} for n in self.kinds}
        self.free_lists = [*lists] * (max_size is None)
        self._sizes |= dict.fromkeys(self.free_lists, 0)

    def _is_tally(self, name: str) -> bool:
        """Whether a number changes seldom in a game, and only one way, as a score does. A line on
        it would follow the luck of a few games, and run wild once the NPC does better."""
        steps = np.diff(1.0 * self._columns[name])[~self.training.log.starts[1:]]
        is_seldom = 0 < np.count_nonzero(steps) < TALLY_SHARE * len(steps)
        return bool(is_seldom and steps.min() * steps.max() >= 0)

    def _extract(self, taken: Collection[str]) -> dict[str, Formula]:
        """Proposals that vary, and are not a column or a feature that is there already."""
        training = self.training
        inputs = {name: each for name, each in training.inputs.items() if name in self.kinds}
        rows = np.linspace(0, len(training.log) - 1, 500).astype(np.intp)
        probes = {name: each[rows].astype(float) for name, each in self._columns.items()}
        known, values = list(probes.values()), self.readable(probes)
        kept = {}
        for name, formula in propose_features(inputs, taken, training).items():
            probe = evaluate(formula, values, len(rows))
            nearest = min(np.abs(probe - sign * each).max() for each in known for sign in (1, -1))
            if nearest > np.ptp(probe) / 1000 > 0:
                kept[name] = formula
                known.append(probe)
        return kept

    def with_in_place(self, columns: Mapping[Formula, Floats | None]) -> "Readings":
        """Copy with more to read: formulas that get no name, and are written out at each use.

        Each comes with its value on every row, or with None if it can be evaluated.
        """
        wider, named = copy(self), {formula_key(each): each for each in columns}
        given = {n: columns[f] for n, f in named.items() if columns[f] is not None}
        flags = self.training.conditions
        wider._columns, wider.plain = {**self._columns, **given}, {*self.plain, *given}
        wider.extracted = {**self.extracted, **{n: f for n, f in named.items() if n not in given}}
        wider.in_place, wider.features = self.in_place | named, self.features | named
        wider.kinds = dict(self.kinds)
        for name, formula in named.items():
            wider.kinds[name] = "bool" if is_condition(formula, flags) else "number"
        return wider

    def readable(self, columns: Mapping[str, Floats]) -> Values:
        """Turn the codes of text back into words, as a formula reads them."""
        texts = {
            n: v.labels for n in columns if isinstance(v := self.training.values.get(n), Words)
        }
        return {**columns, **{n: Words(columns[n].astype(np.intp), texts[n]) for n in texts}}

    def size(self, names: Sequence[str]) -> int:
        """What reading these names adds to a brain's size, with the features behind them."""
        needed = set().union(*(self._needs[name] for name in names if name not in self.in_place))
        reads = (size(self.in_place[name]) if name in self.in_place else 1 for name in names)
        return sum(reads) + sum(self._sizes[name] for name in needed)

    def labels(self, name: str) -> tuple[str, ...]:
        return self.training.log.column(name).labels

    def examples(
        self, loss: Loss, rows: Ints, most: int, offsets: Floats | None = None
    ) -> Examples:
        """At most about `most` examples from these rows. `loss` and `offsets` cover all rows."""
        rng = np.random.default_rng(self.training.seed)
        kept, loss, _ = sampled(loss.on(rows), min(MAX_ROWS, 10 * most), rng)
        rows = rows[kept]
        fixed = np.zeros((0, len(rows))) if offsets is None else offsets[:, rows]
        columns = (each[rows].astype(float) for each in self._columns.values())
        alike = distinct_states(chain(columns, fixed, np.atleast_2d(loss.targets.T)), len(rows))
        dispersion = float(np.average(loss.sample_weight, weights=loss.sample_weight))
        one = np.empty(alike.max() + 1, dtype=np.intp)
        one[alike] = np.arange(len(rows))
        merged = loss.on(one, np.bincount(alike, loss.sample_weight).astype(float))
        kept, merged, scale = sampled(merged, most, rng)
        examples = self.rows(merged, rows[one[kept]], offsets)
        examples.dispersion = dispersion * scale
        return examples

    def rows(self, loss: Loss, rows: Ints, offsets: Floats | None) -> Examples:
        """Make examples of these rows, unmerged. `loss` covers only them."""
        values = {name: each[rows].astype(float) for name, each in self._columns.items()}
        readable = self.readable(values)
        values |= {name: evaluate(f, readable, len(rows)) for name, f in self.extracted.items()}
        fixed = np.zeros((loss.outputs, len(rows))) if offsets is None else offsets[:, rows]
        return Examples(
            values,
            replace(loss, sample_weight=loss.sample_weight.astype(np.float32)),
            np.ascontiguousarray(fixed, dtype=np.float32),
            signed=self._signed,
            stand_ins=self._stand_ins,
        )

    def name_for_sum(self, labels: Sequence[str], owner: Owner, taken: Collection[str]) -> str:
        first, second = (label for label, sign in zip(labels, owner, strict=True) if sign)
        text = f"{first} {'or' if min(owner) == 0 else 'vs'} {second}"
        name = "_".join(words_of([text])[text])
        if not (name[0].isalpha() and first[:1].isalpha()):
            name = f"action_{name}"
        return free_name(name, {*self.training.taken_names, *self.features, *self.sums, *taken})

    def used_features(self, formulas: Iterable[Formula]) -> dict[str, Formula]:
        own = {**self.extracted, **self.sums}
        names = behind(formulas, own)
        return {name: formula for name, formula in own.items() if name in names}
