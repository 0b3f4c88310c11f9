"""From a lesson to what the search works on: the names that it may read, and merged rows."""

from collections.abc import Iterable, Mapping
from itertools import chain
from typing import Any

import numpy as np

from ...arrays import Floats, Ints
from ...brain.model import reached
from ...formula.checking import is_condition
from ...formula.evaluation import Values, Words, evaluate
from ...formula.tree import Formula, call, reads, size
from ...logs.distinct import distinct_states
from ...logs.log import Kind
from ..lesson import Lesson
from .examples import Examples, weighted_sample
from .extraction import propose_features

# A longer log is sampled down to this many rows before identical ones are merged.
MAX_ROWS = 400_000


class Readings:
    """`kinds` holds every name that the search may read, the extracted features included."""

    def __init__(self, lesson: Lesson) -> None:
        self.lesson = lesson
        self.kinds: dict[str, Kind] = {}
        self._columns: dict[str, Any] = {}
        for name in lesson.offered:
            values = lesson.values[name]
            column = values.codes if isinstance(values, Words) else values
            if column.min() < column.max() and np.abs(column).max() < np.inf:
                plain: Kind = "bool" if name in lesson.conditions else "number"
                self.kinds[name] = "text" if isinstance(values, Words) else plain
                self._columns[name] = column
        self.extracted = self._extract()
        for name, formula in self.extracted.items():
            self.kinds[name] = "bool" if is_condition(formula) else "number"
        self._stand_ins = {n: i.missing for n, i in lesson.inputs.items() if i.missing is not None}
        self.features = {**lesson.features, **self.extracted}
        gaps = set(self.features.values())
        self._signed = {n for n, each in self.extracted.items() if call("abs", each) in gaps}
        self._needs = {n: reached([n], self.features) & {*self.features} for n in self.kinds}
        self._sizes = {name: size(formula) for name, formula in self.features.items()}

    def _extract(self) -> dict[str, Formula]:
        """Proposals that vary, and are not a column or a feature that is there already."""
        lesson = self.lesson
        inputs = {name: each for name, each in lesson.inputs.items() if name in self.kinds}
        taken = {*lesson.log.columns, *lesson.log.unread, *lesson.inputs, *lesson.features}
        rows = np.linspace(0, len(lesson.log) - 1, 500).astype(np.intp)
        probes = {name: each[rows].astype(float) for name, each in self._columns.items()}
        known, values = list(probes.values()), self._readable(probes)
        kept = {}
        for name, formula in propose_features(inputs, taken, lesson).items():
            probe = evaluate(formula, values, len(rows))
            nearest = min(np.abs(probe - sign * each).max() for each in known for sign in (1, -1))
            if nearest > np.ptp(probe) / 1000 > 0:
                kept[name] = formula
                known.append(probe)
        return kept

    def _readable(self, columns: Mapping[str, Floats]) -> Values:
        """With text as words again, as a formula reads it."""
        texts = {n: v.labels for n in columns if isinstance(v := self.lesson.values[n], Words)}
        return {**columns, **{n: Words(columns[n].astype(np.intp), texts[n]) for n in texts}}

    def definitions_size(self, names: Iterable[str]) -> int:
        """What the features behind these names add to a brain's size."""
        needed = set().union(*(self._needs[name] for name in names))
        return sum(self._sizes[name] for name in needed)

    def labels(self, name: str) -> tuple[str, ...]:
        return self.lesson.log.column(name).labels

    def examples(
        self,
        decision: str,
        rows: Ints,
        most: int,
        worth: Floats,
        offsets: Floats | None = None,
    ) -> Examples:
        """At most about `most` states from these rows. A row counts for its action's `worth`."""
        rng = np.random.default_rng(self.lesson.seed)
        logged = self.lesson.log.column(decision).values[rows]
        amounts = worth[logged]
        limit = min(MAX_ROWS, 10 * most)
        if len(rows) > limit:
            kept, scale = weighted_sample(np.bincount(logged)[logged] ** -0.5, limit, rng)
            rows, logged, amounts = rows[kept], logged[kept], amounts[kept] * scale
        fixed = [] if offsets is None else [each[rows] for each in offsets]
        columns = (each[rows].astype(float) for each in self._columns.values())
        states = distinct_states(chain(columns, fixed), len(rows))
        count = int(states.max()) + 1
        counts = np.bincount(logged * count + states, amounts, len(worth) * count)
        counts = counts.reshape(len(worth), count)
        example_rows = np.empty(count, dtype=np.intp)
        example_rows[states] = rows
        merged = Examples(
            {name: each[example_rows].astype(float) for name, each in self._columns.items()},
            counts.astype(np.float32),
            np.ascontiguousarray(
                0 * counts if offsets is None else offsets[:, example_rows], dtype=np.float32
            ),
            luck=float(amounts @ amounts / amounts.sum()),
            signed=self._signed,
            stand_ins=self._stand_ins,
        ).sample(most, rng)
        values = self._readable(merged.values)
        extracted = {n: evaluate(f, values, len(merged)) for n, f in self.extracted.items()}
        merged.values = {**merged.values, **extracted}
        return merged

    def used_features(self, formulas: Iterable[Formula]) -> dict[str, Formula]:
        names = {name for formula in formulas for name in reads(formula)}
        return {name: formula for name, formula in self.extracted.items() if name in names}
