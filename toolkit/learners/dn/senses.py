"""Choosing the sensory zones that help to predict an action, and the bands of the numbers."""

import math
from collections.abc import Collection, Mapping, Sequence
from itertools import combinations

import numpy as np

from ...arrays import Ints
from ...fit.calibration import FEW_CUTS, MOST_CUTS, SENSE_NATS
from .bands import Scale
from .evidence import Evidence

_SAMPLE = 150_000
_MOST_CONTEXTS = 30_000

# The chosen columns, each number with its cuts.
Senses = dict[str, frozenset[int]]


def choose_senses(
    states: Ints,
    actions: Ints,
    symbols: Mapping[str, Ints],
    scales: Mapping[str, Scale],
    motor: Collection[str] = (),
    known_cuts: Mapping[str, Collection[int]] | None = None,
    seed: int = 0,
) -> Senses:
    """Choose the columns, and the cuts of numbers, that help to predict the action.

    `symbols` are columns of codes, among them the `motor` zones' previous actions.

    `known_cuts` are those that other tables use already; a number has one set of bands for all.
    """
    every = np.arange(len(actions))
    search = whole = _SenseSearch(every, states, actions, symbols, scales, known_cuts or {})
    if len(every) > _SAMPLE:
        sample = np.random.default_rng(seed).choice(every, _SAMPLE, replace=False)
        search = _SenseSearch(sample, states, actions, symbols, scales, known_cuts or {})
    chosen = search.trimmed(search.grown())
    exact = whole.exact(chosen, motor)
    return chosen if exact is None else whole.trimmed(exact)


class _SenseSearch:
    def __init__(
        self,
        rows: Ints,
        states: Ints,
        actions: Ints,
        symbols: Mapping[str, Ints],
        scales: Mapping[str, Scale],
        known_cuts: Mapping[str, Collection[int]],
    ) -> None:
        self.evidence = Evidence(actions[rows], int(actions.max()) + 1)
        self.states, self.scales, self.known = states[rows], scales, known_cuts
        self.symbols = {name: codes[rows] for name, codes in symbols.items()}
        self.ranks = {name: scale.ranks[rows] for name, scale in scales.items()}
        self.ids = {
            n: frozenset(range(1, len(s.values))) for n, s in scales.items() if s.may_be_ids
        }
        self.needed = SENSE_NATS + math.log(1 + len(symbols) + len(scales))

    def columns(self, chosen: Senses) -> list[Ints]:
        return [self.states, *(self.column(name, cuts) for name, cuts in chosen.items())]

    def column(self, name: str, cuts: Collection[int]) -> Ints:
        if name in self.symbols:
            return self.symbols[name]
        return self.scales[name].bins(cuts, self.ranks[name])

    def errors(self, chosen: Senses) -> int:
        return self.evidence.errors(self.columns(chosen))

    def space(self, chosen: Senses) -> int:
        return math.prod(int(codes.max()) + 1 for codes in self.columns(chosen))

    def grown(self) -> Senses:
        """Add the column or the cut with the most evidence, for as long as there is one."""
        chosen: Senses = {}
        edges = {n: s.edges(self.ranks[n]) for n, s in self.scales.items() if len(s.values) > 1}
        bins = {name: self.column(name, each.tolist()) for name, each in edges.items()}
        while errors := self.errors(chosen):
            groups, count = self.evidence.grouped(self.columns(chosen))
            best, move = self.needed, None
            whole = {name: frozenset[int]() for name in self.symbols if name not in chosen}
            for name, cuts in (whole | self.ids).items():
                gain, contexts = self.evidence.of_column(groups, count, self.column(name, cuts))
                fits = gain > best and (contexts <= _MOST_CONTEXTS or not chosen)
                # A position also has few values, but only ids explain much by them.
                if fits and (not cuts or self.errors(chosen | {name: cuts}) <= 0.75 * errors):
                    best, move = gain, {name: cuts}
            window = None
            for name in list(edges) if self.evidence.can_cut(count) else ():
                gains = self.evidence.of_cuts(groups, count, bins[name], len(edges[name]))
                if (gain := gains.max() - math.log(len(gains))) > best:
                    around = [1, *edges[name].tolist(), len(self.scales[name].values) - 1]
                    at = int(gains.argmax())
                    best, window = gain, (name, around[at], around[at + 2])
            if window is not None:
                move = self.with_cut(chosen, groups, count, errors, *window)
                if move is None:
                    del edges[window[0]]
                    continue
            move = move or self.together(groups, count, list(whole))
            if move is None:
                break
            chosen |= move
        return chosen

    def with_cut(
        self, chosen: Senses, groups: Ints, count: int, errors: int, name: str, low: int, high: int
    ) -> Senses | None:
        """The number with one more cut, or None if it has had its share of them."""
        ranks, own = self.ranks[name], chosen.get(name, frozenset())

        def gain(cut: int) -> float:
            return self.evidence.of_column(groups, count, self.column(name, [cut]))[0]

        cut = self.scales[name].best_cut(self.evidence, groups, count, ranks, low, high)
        known = sorted(set(self.known.get(name, ())) - own)
        shared = max(known, key=gain, default=None)
        total = len(own) + len(known)
        move = {name: own | {cut}}
        is_as_good = shared and gain(shared) >= max(0.95 * gain(cut) - SENSE_NATS, self.needed)
        # A cut that makes the table exact is never given up for one that is merely near it.
        if shared and is_as_good and self.errors(chosen | move):
            return {name: own | {shared}}
        if total < FEW_CUTS or (total < MOST_CUTS and self.errors(chosen | move) < 0.9 * errors):
            return None if cut in own else move
        return {name: own | {shared}} if shared and gain(shared) > self.needed else None

    def together(self, groups: Ints, count: int, names: list[str]) -> Senses | None:
        """Columns that help only jointly, as when the action turns on two switches differing."""
        pairs: list[Sequence[str]] = [*combinations(names, 2)] if len(names) <= 12 else []
        sets = [*pairs, names] if len(names) > 2 else pairs
        best, move = self.needed + math.log(1 + len(sets)), None
        for each in sets:
            if count * math.prod(int(self.symbols[n].max()) + 1 for n in each) <= _MOST_CONTEXTS:
                codes = self.evidence.grouped([self.symbols[name] for name in each])[0]
                if (gain := self.evidence.of_column(groups, count, codes)[0]) > best:
                    best, move = gain, dict.fromkeys(each, frozenset[int]())
        return move

    def trimmed(self, chosen: Senses) -> Senses:
        """Drop the columns and cuts that later ones made needless."""
        is_exact = not self.errors(chosen)
        parts = [(n, cut) for n, cuts in reversed(chosen.items()) for cut in sorted(cuts) or [0]]
        for name, cut in parts:
            rest = {n: cuts - {cut} if n == name else cuts for n, cuts in chosen.items()}
            rest = {n: cuts for n, cuts in rest.items() if cuts or n != name}
            if is_exact:
                chosen = chosen if self.errors(rest) else rest
                continue
            groups, count = self.evidence.grouped(self.columns(rest))
            gain = self.evidence.of_column(groups, count, self.column(name, [cut]))[0]
            if gain <= (0 if name in self.ids else self.needed):
                chosen = rest
        return chosen

    def exact(self, chosen: Senses, motor: Collection[str]) -> Senses | None:
        """Columns on which the teacher never contradicts itself, unless that may be chance.

        One pass over an automaton shows each transition once, which is no evidence by itself.
        """
        errors, rows = self.errors(chosen), self.evidence.rows
        sensory = {name: frozenset[int]() for name in self.symbols if name not in motor}
        others = {name: frozenset[int]() for name in motor}
        for more in (sensory, sensory | self.ids, sensory | self.ids | others) if errors else ():
            for wider in (more, chosen | more):
                if (space := self.space(wider)) > 50 * rows or self.errors(wider):
                    continue
                repeats = rows - self.evidence.grouped(self.columns(wider))[1]
                if space <= 3 * rows or repeats * errors >= 5 * rows:
                    return wider
        return None
