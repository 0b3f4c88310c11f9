"""Lists and picks on every row of a log at once. lowering.py says the same for one state."""

from collections.abc import Collection, Mapping

import numpy as np

from ...arrays import Floats, Ints
from ...formula.evaluation import Values, Words, evaluate, take, with_timers
from ...formula.lists import is_over_list, list_calls
from ...formula.printing import formula_key
from ...formula.timers import NEVER, Moments, direct_reads, timers_in
from ...formula.tree import Call, Formula, Name, reads
from ...logs.labels import folded
from ...logs.lists import NOBODY, Candidates, gather
from ...logs.log import Column, Log
from ..inputs import Input
from .model import Crowd, Pick

# A text field of the picked candidate, when there is none.
_NOBODY = "(nobody)"


class Scene:
    """`values` starts with the shared state, and gains what is worked out from the lists.

    `features` are those that a formula over a list may read, each after those that it reads.
    """

    def __init__(
        self, crowd: Crowd, log: Log, time: Moments, values: Values, features: Mapping[str, Formula]
    ) -> None:
        self.crowd, self.log, self.time, self.values = crowd, log, time, dict(values)
        self.lists = {name: gather(log, name) for name in crowd.lists}
        self._picked: dict[str, Ints] = {}
        for name, formula in features.items():
            self.work_out([formula])
            self.values = with_timers(self.values, [formula], time)
            self.values[name] = evaluate(formula, self.values, len(log))

    def work_out(self, formulas: Collection[Formula]) -> None:
        """Add whatever these formulas read of lists, picks and tiers."""
        for name in dict.fromkeys(name for each in formulas for name in reads(each)):
            if name in self.crowd.of_picked and name not in self.values:
                self.values[name] = self._of_picked(*self.crowd.of_picked[name])
        for each in list_calls(formulas):
            if (name := formula_key(each)) in self.values:
                continue
            if is_over_list(each):
                self.values[name] = self._over_list(each)
            elif not self.crowd.lists_in([each]):
                self.values[name] = self._tier(each, self.values[reads(each)[0]])

    def for_each(self, among: str, formulas: Collection[Formula]) -> dict[str, Floats | Words]:
        """All that the formulas read, with an entry for each candidate."""
        self.work_out(formulas)
        self.values = with_timers(self.values, timers_in(formulas), self.time)
        people = self.lists[among]
        names = {name for each in formulas for name in direct_reads(each)}
        found = take({n: x for n, x in self.values.items() if n in names}, people.rows)
        found[among] = np.ones(len(people))
        wanted = {name for each in formulas for name in reads(each)}
        fields = (each for each in self.crowd.lists[among].values() if each.name in wanted)
        found |= {each.name: self._field(among, each) for each in fields}
        for each in list_calls(formulas):
            if each.function == "tier" and self.crowd.lists_in([each]) == [among]:
                found[formula_key(each)] = self._tier(each, found[reads(each)[0]])
        return found

    def rated(self, pick: Pick) -> tuple[Floats, Floats]:
        """Each candidate's score, and 1 for each who is not ruled out."""
        values = self.for_each(pick.among, list(pick.formulas.values()))
        count = len(self.lists[pick.among])
        passes = np.ones(count) if pick.when is None else evaluate(pick.when, values, count) != 0
        return evaluate(pick.score, values, count), 1.0 * passes

    def picked(self, pick: Pick) -> Ints:
        """The candidate that is picked on each row, or NOBODY."""
        if pick.name not in self._picked:
            self._picked[pick.name] = self.picked_afresh(pick)
        return self._picked[pick.name]

    def picked_afresh(self, pick: Pick) -> Ints:
        scores, passes = self.rated(pick)
        floor = -np.inf if pick.above is None else float(pick.above)
        if pick.remembers:
            return self._steadily(pick, scores, passes, floor)
        is_open = (passes != 0) & (scores > floor)
        return best_of_each(self.lists[pick.among], np.where(is_open, scores, -np.inf))

    def slots(self, pick: Pick, picked: Ints) -> Ints:
        """Where these candidates stand in the log, or NOBODY."""
        return np.append(self.lists[pick.among].slots, NOBODY)[picked]

    def identities(self, pick: Pick) -> Floats:
        """What each candidate is known by from one row to the next: its `id`, or else its place."""
        if pick.id is None:
            return self.lists[pick.among].places.astype(float)
        return np.asarray(self.for_each(pick.among, [Name(pick.id)])[pick.id])

    def _steadily(self, pick: Pick, scores: Floats, passes: Floats, floor: float) -> Ints:
        people, ids = self.lists[pick.among], self.identities(pick).tolist()
        every = list(zip(range(len(people)), scores.tolist(), passes.tolist(), ids, strict=True))
        hold, margin = float(pick.hold), float(pick.margin)
        firsts, found, last, began = people.firsts.tolist(), [], None, 0.0
        for row, (now, is_first) in enumerate(zip(*(x.tolist() for x in self.time), strict=True)):
            last = None if is_first else last
            winner, top = NOBODY, floor
            for at, score, is_open, who in every[firsts[row] : firsts[row + 1]]:
                if is_open and who == last and now - began < hold:
                    winner = at
                    break
                if is_open and (score := score + margin * (who == last)) > top:
                    winner, top = at, score
            who = None if winner == NOBODY else every[winner][3]
            last, began = who, began if who == last else now
            found.append(winner)
        return np.array(found, dtype=np.intp)

    def _field(self, among: str, each: Input) -> Floats | Words:
        people = self.lists[among]
        gaps = Column(each.name, "number", np.full(len(people), np.nan))
        column = people.fields.get(logged_as(each, among, people.fields) or "", gaps)
        column = column.as_text() if each.kind == "text" else column
        return each.read(Log({each.name: column}, people.rows, self.log.source))

    def _of_picked(self, pick: Pick, each: Input | None) -> Floats | Words:
        picked = self.picked(pick)
        if each is None:
            return np.where(picked == NOBODY, 0.0, 1.0)
        column = self._field(pick.among, each)
        if isinstance(column, Words):
            codes = np.append(column.codes, len(column.labels))[picked]
            return Words(codes, (*column.labels, _NOBODY))
        return np.append(column, each.missing or 0.0)[picked].astype(float)

    def _over_list(self, over: Call) -> Floats:
        (among,) = self.crowd.lists_in(over.args)
        values, rows = self.for_each(among, over.args), self.lists[among].rows
        first, *tests = (evaluate(each, values, len(rows)) for each in over.args)
        if over.function in ("count", "sum"):
            each = first if over.function == "sum" else first != 0
            return np.bincount(rows, each, len(self.log)).astype(float)
        sign, kept = (
            1 if over.function == "least" else -1,
            np.all(np.array([np.ones(len(rows)), *tests]) != 0, axis=0),
        )
        found = np.full(len(self.log), NEVER)
        np.fmin.at(found, rows[kept], sign * first[kept])
        return found if sign > 0 else -found

    def _tier(self, tier: Call, words: Floats | Words) -> Floats:
        assert isinstance(words, Words)
        table = self.crowd.tiers[reads(tier)[0]]
        return np.asarray(np.take([table.get(label, 0.0) for label in words.labels], words.codes))


def logged_as(field: Input, among: str, names: Collection[str]) -> str | None:
    """What a log calls a field: by its name or a former one, in any case."""
    wanted = [field.name.removeprefix(f"{among}."), *field.was]
    alike = (name for each in wanted for name in names if folded(name) == folded(each))
    return wanted[0] if wanted[0] in names else next(alike, None)


def best_of_each(people: Candidates, scores: Floats) -> Ints:
    """Each row's first candidate with its highest score, or NOBODY if that is minus infinity."""
    tops = np.full(len(people.firsts) - 1, -np.inf)
    np.fmax.at(tops, people.rows, scores)
    winners = np.flatnonzero((scores == tops[people.rows]) & (scores > -np.inf))[::-1]
    found = np.full(len(tops), NOBODY)
    found[people.rows[winners]] = winners
    return found
