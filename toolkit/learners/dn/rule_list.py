"""An ordered list of rules, and making it short by widening rules and dropping the idle ones."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...arrays import Floats, Ints
from ...fit.calibration import STUCK_SHARE
from .rule_tree import Rule

Conditions = tuple[tuple[int, int], ...]


@dataclass
class RuleList:
    """A table in the making. Each context has its lessons' `counts`, and the `votes` to follow.

    A `fallback` of the number of actions means staying in the state, which is column 0.
    """

    contexts: Ints
    counts: Ints
    votes: Floats
    rules: list[Rule]
    fallback: int

    @cached_property
    def otherwise(self) -> Ints:
        """The fallback's action in each context."""
        states, kinds = self.contexts[:, 0], self.votes.shape[1]
        stayed = np.where(states < kinds, states, 0)
        return stayed if self.fallback == kinds else np.full_like(states, self.fallback)

    @cached_property
    def _matching(self) -> dict[Conditions, Ints]:
        return {(): np.arange(len(self.contexts))}

    def matches(self, when: Mapping[int, int]) -> Ints:
        return self._narrowed(tuple(sorted(when.items())))

    def _narrowed(self, conditions: Conditions) -> Ints:
        """The contexts that match. Many rules begin alike, so each beginning is cached."""
        if conditions not in self._matching:
            rows, (at, code) = self._narrowed(conditions[:-1]), conditions[-1]
            self._matching[conditions] = rows[self.contexts[rows, at] == code]
        return self._matching[conditions]

    def routes(self) -> tuple[Ints, Ints, Ints]:
        """Each context's rule (past the end for none), its action, and that without the rule."""
        winner = np.full(len(self.contexts), len(self.rules))
        actions, runners_up = self.otherwise.copy(), self.otherwise.copy()
        for index, rule in reversed(list(enumerate(self.rules))):
            rows = self.matches(rule.when)
            runners_up[rows] = actions[rows]
            winner[rows], actions[rows] = index, rule.action
        return winner, actions, runners_up

    def is_stuck(self) -> bool:
        """Whether the player mostly repeats, and the rules make hardly any of their changes."""
        actions, states, counts = self.routes()[1], self.contexts[:, 0], self.counts
        repeats = counts[states[:, None] == np.arange(counts.shape[1])].sum()
        made = counts[np.arange(len(actions)), actions][actions != states].sum()
        return bool(made < STUCK_SHARE * (counts.sum() - repeats) and 2 * repeats > counts.sum())

    def merge(self) -> None:
        """Widen and drop rules wherever that changes no taught context's action."""
        wanted, size = self.routes()[1], -1
        while size != (size := sum(1 + len(rule.when) for rule in self.rules)):
            self._drop_needless(wanted)
            self._widen(wanted)

    def _widen(self, wanted: Ints) -> None:
        is_open, widened = np.ones(len(wanted), dtype=bool), []
        for when, action in self.rules:
            if not is_open[self.matches(when)].any():
                continue
            for column in list(when):
                wider = {at: code for at, code in when.items() if at != column}
                rows = self.matches(wider)
                if (wanted[rows[is_open[rows]]] == action).all():
                    when = wider
            is_open[self.matches(when)] = False
            widened.append(Rule(when, action))
        self.rules = widened

    def _drop_needless(self, wanted: Ints) -> None:
        winner, below, kept = self.routes()[0], self.otherwise.copy(), []
        for index, rule in reversed(list(enumerate(self.rules))):
            rows = self.matches(rule.when)
            won = rows[winner[rows] == index]
            if (below[won] != wanted[won]).any():
                below[rows] = rule.action
                kept.append(rule)
        self.rules = kept[::-1]

    def sort_by_state(self) -> None:
        """Bring each state's rows together, moving none past a row for any state."""
        runs: list[list[Rule]] = [[]]
        for rule in self.rules:
            if runs[-1] and (0 in rule.when) != (0 in runs[-1][0].when):
                runs.append([])
            runs[-1].append(rule)
        self.rules = [r for run in runs for r in sorted(run, key=lambda r: r.when.get(0, 0))]

    def worth(self) -> tuple[Floats, Floats]:
        """For each rule, the lessons that it decides, and those that only it gets right."""
        winner, actions, runners_up = self.routes()
        rows, size = np.arange(len(winner)), len(self.rules) + 1
        gains = self.votes[rows, actions] - self.votes[rows, runners_up]
        support = np.bincount(winner, self.counts.sum(axis=1), size)
        return np.asarray(support[:-1]), np.asarray(np.bincount(winner, gains, size)[:-1])


def shorten(drafts: Sequence[RuleList], min_support: int, max_rows: int | None) -> int:
    """Drop thinly taught rules, then the least useful, over all tables. Returns how many went."""
    at_first = sum(len(draft.rules) for draft in drafts)
    while True:
        worths = [draft.worth() for draft in drafts]
        support, gains = (np.concatenate(each) for each in zip(*worths, strict=True))
        thin = np.flatnonzero(support < min_support)
        excess = len(thin) or len(gains) - (len(gains) if max_rows is None else max_rows)
        if excess <= 0:
            return at_first - len(gains)
        # A few at a time, since a dropped rule hands its lessons to the rules below.
        order = np.argsort(support if len(thin) else gains, kind="stable")
        going = set(order[: max(1, excess // 4)].tolist())
        numbers = iter(range(len(gains)))
        for draft in drafts:
            kept = [rule for rule in draft.rules if next(numbers) not in going]
            if len(kept) < len(draft.rules):
                draft.rules = kept
                draft.merge()
