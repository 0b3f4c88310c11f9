"""A brain that is a finite automaton: a transition table for each action column."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from operator import itemgetter
from typing import Any

import numpy as np

from ...arrays import Floats, Ints
from ...formula.evaluation import Words, repeated, take
from ...logs.labels import match_actions
from ...logs.log import Log
from ...program.program import Saving, fingerprint
from ..definitions import conditions_among, reached
from ..history import as_logged
from ..lowering.draft import Draft
from ..model import Brain, Figure, running_free
from ..stepping import played
from ..text.source import Problem
from . import saves
from .checks import table_cautions
from .choice import TableChoice
from .lessons import lower_teaching
from .lowering import Rows
from .matching import Context, Matcher, distinct
from .npc import TableNpc
from .parts import TRUTHS, Bands, Table


@dataclass(frozen=True, kw_only=True)
class TableBrain(Brain):
    """A column is something that a row can ask about.

    It is a text or true/false input, a true/false feature, a number with `bands`, or an action
    column, which stands for its previous action. All tables step at once.
    """

    kind = "table"

    tables: Mapping[str, Table]
    bands: Mapping[str, Bands] = field(default_factory=dict)

    @cached_property
    def outputs(self) -> Mapping[str, TableChoice]:
        sizes = {column: len(values) for column, values in self.vocabulary.items()}
        sizes |= {name: len(t.actions) + t.has_own_start for name, t in self.tables.items()}
        asked = frozenset(self.reads_outside_formulas)
        return {
            name: TableChoice(name, t.actions, t, self.columns[name], self.codes, sizes, asked)
            for name, t in self.tables.items()
        }

    @property
    def settable(self) -> list[str]:
        return [*self.inputs, *self.tables, *self.timers]

    @property
    def reads_outside_formulas(self) -> list[str]:
        return [name for table in self.tables.values() for row in table.rows for name in row.when]

    @cached_property
    def vocabulary(self) -> dict[str, tuple[str, ...]]:
        """Every column that a row may ask about, with its values in the order of their codes."""
        conditions = conditions_among(self.inputs, self.features)
        words = {name: table.states for name, table in self.tables.items()}
        for name in (*self.inputs, *self.features):
            if name in self.inputs and self.inputs[name].kind == "text":
                words[name] = self.inputs[name].values
            elif name in conditions:
                words[name] = TRUTHS
            elif name in self.bands:
                words[name] = self.bands[name].names
        return words

    @cached_property
    def codes(self) -> dict[str, dict[str, int]]:
        return {
            name: {value: code for code, value in enumerate(values)}
            for name, values in self.vocabulary.items()
        }

    @cached_property
    def columns(self) -> dict[str, tuple[str, ...]]:
        """For each table, its own state and then the other columns that its rows ask about."""
        return {
            name: self.in_order(name, {column for row in table.rows for column in row.when})
            for name, table in self.tables.items()
        }

    def in_order(self, decision: str, columns: Iterable[str]) -> tuple[str, ...]:
        others = set(columns) - {decision}
        return (decision, *(name for name in self.vocabulary if name in others))

    @cached_property
    def senses(self) -> tuple[str, ...]:
        """The columns that rows ask about, apart from previous actions."""
        asked = set(self.reads()) - set(self.tables)
        return tuple(name for name in self.vocabulary if name in asked)

    def is_truth(self, column: str) -> bool:
        return column in self.conditions

    def patterns(self, decision: str, columns: Sequence[str]) -> list[dict[int, int]]:
        return self.outputs[decision].patterns(columns)

    @cached_property
    def _matchers(self) -> dict[str, Matcher]:
        return {name: Matcher(self.patterns(name, self.columns[name])) for name in self.tables}

    def answer(self, decision: str, context: Sequence[int]) -> tuple[int | None, int]:
        """The row that decides a context of the table's `columns`, if any, and the action."""
        table, index = self.tables[decision], self._matchers[decision].first(context)
        if index == len(table.rows):
            return None, table.otherwise(context[0])
        return index, self.codes[decision][table.rows[index].next]

    def sensed(self, log: Log, senses: Sequence[str]) -> dict[str, Ints]:
        needed = reached(senses, self.features)
        inputs = {n: each for n, each in self.inputs.items() if n in needed or n == self.clock}
        features = {name: each for name, each in self.features.items() if name in needed}
        values = as_logged(inputs, features, log, self.clock)
        return {name: self._coded(name, values[name]) for name in senses}

    def values(self, log: Log) -> dict[str, Floats | Words]:
        return as_logged(self.used_inputs, self.used_features, log, self.clock)

    def sense(self, state: Mapping[str, Any]) -> dict[str, int]:
        timers = {n: repeated(state[n], 1) for n in self.timers if state.get(n) is not None}
        values = self.with_features(self.state_values(state) | timers, 1)
        return {name: int(self._coded(name, values[name])[0]) for name in self.senses}

    def _coded(self, name: str, values: Floats | Words) -> Ints:
        if isinstance(values, Words):
            codes = [self.codes[name].get(label, -1) for label in values.labels]
            return np.array(codes, dtype=np.intp)[values.codes]
        return (values != 0).astype(np.intp) if self.is_truth(name) else self.bands[name].of(values)

    def at_start(self) -> dict[str, int]:
        return {name: self.codes[name][table.start] for name, table in self.tables.items()}

    def logged_states(self, log: Log) -> dict[str, Ints]:
        """Each table's state on each row: the action that the log has on the row before."""
        states = {}
        for name, start in self.at_start().items():
            column = log.column(name).as_text()
            spellings = type(column)(name, "text", np.arange(len(column.labels)), column.labels)
            codes = np.append(match_actions(spellings, self.tables[name].actions), start)
            states[name] = codes[log.previous(name)]
        return states

    def answers_as_logged(self, log: Log) -> dict[str, tuple[Ints, Ints]]:
        """For each table, the deciding row (-1 for the fallback) and the action at each step."""
        seen = self.sensed(log, self.senses) | self.logged_states(log)
        found = {}
        for name, columns in self.columns.items():
            contexts, which = distinct([seen[column] for column in columns], len(log))
            answers = [self.answer(name, context) for context in contexts.tolist()]
            rows = np.array([-1 if row is None else row for row, _ in answers], dtype=np.intp)
            actions = np.array([action for _, action in answers], dtype=np.intp)
            found[name] = rows[which], actions[which]
        return found

    def choose_as_logged(self, log: Log) -> dict[str, Ints]:
        return {name: actions for name, (_, actions) in self.answers_as_logged(log).items()}

    def choose(self, log: Log) -> dict[str, Ints]:
        start = tuple(self.at_start().values())
        return self._run_free(log, [start] * int(log.starts.sum()))

    def _run_free(self, log: Log, starts: Iterable[Context]) -> dict[str, Ints]:
        """`starts` holds the tables' states on entering each episode."""
        if self.fed_back:
            found = take(played(self, log), self.with_past(log)[1])
            return {name: x.codes for name, x in found.items() if isinstance(x, Words)}
        sensed, which = distinct(list(self.sensed(log, self.senses).values()), len(log))
        situations = list(map(tuple, sensed.tolist()))
        everything = [*self.tables, *self.senses]
        pickers = [
            # The repeated state makes `itemgetter` return a tuple for one column too.
            (name, itemgetter(*map(everything.index, (*columns, name))))
            for name, columns in self.columns.items()
        ]
        answer = cache(self.answer)

        @cache
        def step(states: Context, situation: int) -> Context:
            now = states + situations[situation]
            return tuple([answer(name, pick(now))[1] for name, pick in pickers])

        entries, chosen = iter(starts), []
        states: Context = ()
        for is_first, situation in zip(log.starts.tolist(), which.tolist(), strict=True):
            states = step(next(entries) if is_first else states, situation)
            chosen.append(states)
        actions = np.array(chosen, dtype=np.intp).reshape(len(log), len(self.tables))
        return dict(zip(self.tables, actions.T, strict=True))

    def figures(self, log: Log) -> list[Figure]:
        # A held-out stretch begins in mid-play, so the NPC takes over in the logged state.
        states = self.logged_states(log)
        entries = zip(*(each[log.starts].tolist() for each in states.values()), strict=True)
        chosen = self._run_free(log, entries)
        logged = self.logged(log)
        free = np.mean([np.mean(chosen[name] == logged[name]) for name in logged])
        rows = sum(len(table.rows) for table in self.tables.values())
        return [
            running_free(float(free)),
            Figure("table_rows", "Rows in the table", rows, is_share=False),
        ]

    def cautions(self) -> list[Problem]:
        return [problem for choice in self.outputs.values() for problem in table_cautions(choice)]

    @cached_property
    def taught_by(self) -> dict[str, tuple[str, ...]]:
        """What tells a player's lessons apart: the states that a table reads, and every sense."""
        return {n: self.in_order(n, {*self.columns[n], *self.senses}) for n in self.tables}

    @property
    def saving(self) -> Saving:
        """In a save, a text input has one more value than it lists, for any other text."""
        texts = {name for name, each in self.inputs.items() if each.kind == "text"}
        meaning = [[[c, self.vocabulary[c]] for c in each] for each in self.taught_by.values()]
        shapes = [
            [*(len(self.vocabulary[c]) + (c in texts) for c in each), len(self.decisions[name])]
            for name, each in self.taught_by.items()
        ]
        mark = fingerprint([self.name, meaning])
        return Saving("table_saving", saves.TITLE, saves.VERSION, mark, saves.REFUSALS, shapes)

    def lower(self, draft: Draft) -> None:
        rows = Rows(draft, self.tables, {n: self.bands[n] for n in self.senses if n in self.bands})
        if draft.teachable:
            lower_teaching(rows, self.taught_by)
            draft.saving = self.saving
            return
        for name in self.tables:
            draft.choose(name, rows.next(name))

    def npc(self) -> TableNpc:
        return TableNpc(self._runner)
