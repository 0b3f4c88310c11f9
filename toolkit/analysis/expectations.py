"""A brain's [expect] on every row of a log: whether each holds, and how nearly it fails."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..arrays import Bools, Floats
from ..brain.model import Brain
from ..brain.scores.choice import ScoredChoice
from ..brain.weakness.evaluation import Weakened
from ..formula.checking import is_condition
from ..formula.evaluation import Words, evaluate, take, with_timers
from ..formula.lists import list_calls
from ..formula.timers import direct_reads, timer_name, timers_in
from ..formula.tree import PRIVATE, Call, Formula, Name, Text, call, reads, walk
from ..logs.log import HUGE, Log

_MOST_TESTS = 300


def observed(brain: Brain) -> Brain:
    """A brain that decides alike, and also works out whatever its expectations read."""
    formulas, own = list(brain.expect.values()), {*brain.outputs, brain.mode_name}
    own -= brain.crowd.picks.keys()
    names = {name for each in formulas for name in reads(each)} - own
    parts = [x for x in (*timers_in(formulas), *list_calls(formulas)) if own.isdisjoint(reads(x))]
    for name in sorted(names & brain.crowd.of_picked.keys()):
        parts.append(call("==", Name(name), Text("") if brain.labels(name) else 0))
    more = {f"{PRIVATE}{at}": each for at, each in enumerate(parts)}
    watched = frozenset({*more, *names})
    return replace(brain, features={**brain.features, **more}, watched=watched)


class Observation:
    """One play of an `observed` brain. Its choices, amounts and mode are as the game gets them."""

    def __init__(self, brain: Brain, log: Log) -> None:
        self.brain, self.log, self.rows = brain, log, len(log)
        self._seen = brain.values(log)
        chosen = {name: Words(x, brain.decisions[name]) for name, x in brain.choose(log).items()}
        self.given: dict[str, Floats | Words] = {**chosen, **brain.gauge(log)}
        if brain.modes:
            late = Weakened(brain, log).late if brain.weakness else np.arange(self.rows)
            self.given |= take({brain.mode_name: self._seen[brain.mode_name]}, late)
        formulas = brain.expect.values()
        anew = {timer_name(x) for x in timers_in(formulas) if self.given.keys() & set(reads(x))}
        values = {name: each for name, each in self._seen.items() if name not in anew}
        self.values = with_timers(values | self.given, formulas, brain.timeline(log))

    def fails(self, name: str) -> Bools:
        return np.asarray(self._value(self.brain.expect[name]) == 0)

    def robustness(self, formula: Formula) -> Floats:
        """How far a test is from turning: above 0 where it is true, and below where it is false."""
        match formula:
            case Call("and" | "or" as word, args):
                parts = np.array([self.robustness(each) for each in args])
                return np.asarray(parts.min(axis=0) if word == "and" else parts.max(axis=0))
            case Call("not", (inner,)):
                return -self.robustness(inner)
            case Call("<" | "<=" | ">" | ">=" as sign, (left, right)):
                return _scaled(self._value(left) - self._value(right)) * (1 if ">" in sign else -1)
            case Call("==" | "!=" as sign, (Name(name), Text(action))) if (
                isinstance(choice := self.brain.outputs.get(name), ScoredChoice)
                and len(choice.actions) > 1
            ):
                scores = choice.rate(self._seen, self.rows).clip(-HUGE, HUGE)
                at = choice.actions.index(action)
                lead = scores[at] - np.delete(scores, at, axis=0).max(axis=0)
                return _scaled(lead) * (1 if sign == "==" else -1)
        return np.where(self._value(formula) != 0, 1.0, -1.0)

    def novelty(self, counts: dict[object, Floats]) -> Floats:
        """How rare each row's tests, actions and mode are. `counts` keeps the tally."""
        found = np.zeros(self.rows)
        for key, column in self._signs():
            seen = np.bincount(column.codes, minlength=len(column.labels))
            counts[key] = np.add(counts.get(key, 0.0), seen)
            found -= np.log(counts[key][column.codes] / counts[key].sum())
        return found

    def _signs(self) -> Iterator[tuple[object, Words]]:
        brain = self.brain
        yield from ((name, x) for name, x in self.given.items() if isinstance(x, Words))
        formulas = (*brain.expect.values(), *brain.used_features.values(), *brain.own_formulas)
        tests = dict.fromkeys(x for each in formulas for x in walk(each) if is_condition(x))
        for test in list(tests)[:_MOST_TESTS]:
            if self.values.keys() >= set(direct_reads(test)):
                yield test, Words((self._value(test) != 0).astype(np.intp), ("false", "true"))

    def _value(self, formula: Formula) -> Floats:
        return evaluate(formula, self.values, self.rows)


def _scaled(gaps: Floats) -> Floats:
    """From -1 to 1, so that gaps in different units compare."""
    usual = np.median(np.abs(gaps)) or 1.0
    return np.asarray(gaps / (np.abs(gaps) + usual))
