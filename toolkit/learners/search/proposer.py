"""Finding the terms that would help a brain most.

Histograms of what the brain still gets wrong rate every curve under every branch at once. The best
few are then rated again, allowing for what the present terms could take over (a score test).
"""

import random
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from ...arrays import Floats, Reals
from ...fit.calibration import RIDGE
from ..columns.readings import Readings
from .catalogue import Catalogue
from .curves import SHAPES, STRAIGHT, Curve, smooth_curves
from .examples import Examples, FittedTerms
from .terms import Owner, Term, Weights, flipped, leaves, with_term

SKETCH_STATES = 3000
INPUTS_PER_SCAN = 12
BRANCHES_PER_SCAN = 40
SHORTLIST = 15
TOGETHER = 64
_PRODUCTS = 200
# The loss is only quadratic nearby, so no more is promised than a step of this many log-odds gains.
_TRUSTED_STEP = 3.0


class Branch(NamedTuple):
    """Where a new curve may hang. `flips` is a leaf that is turned over to make room."""

    term: Term
    flips: Term | None = None


class Extension(NamedTuple):
    gain: float
    weights: Weights
    term: Term


class Proposer:
    """Rates the terms that a brain could gain, without fitting each one."""

    def __init__(self, readings: Readings, examples: Examples, owners: Sequence[Owner]) -> None:
        self.readings = readings
        self.examples = examples
        self.owners = owners
        self.sketch = examples.sample(SKETCH_STATES, np.random.default_rng(0))
        self.catalogues = {
            name: Catalogue(self.sketch, name, kind) for name, kind in readings.kinds.items()
        }
        self.promise = dict.fromkeys(self.catalogues, 0.0)
        self.smooth: list[Curve] = []
        for name, kind in self.readings.kinds.items():
            if kind == "number":
                self.smooth += smooth_curves(name, self.examples.values[name])
            elif kind == "bool":
                self.smooth.append(Curve(name, "true"))
        self.lines = {curve.name: curve for curve in self.smooth if curve.shape == "line"}

    def propose(self, current: FittedTerms, thorough: bool = False) -> list[Extension]:
        """Grown brains, by gain for the size that they add, best first."""
        weights = current.weights
        used = list(dict.fromkeys(term.path[-1].name for term in weights if term.path))
        branches = self._branches(weights)
        added = np.array([len(_missing(weights, branch)) + 1.0 for branch in branches])
        evidence = self._evidence(current, [branch.term for branch in branches])

        straight = self.examples.straight
        has_straight = np.array([any(c.name in straight for c in b.term.path) for b in branches])
        defined = self.readings.size(used)
        rated = []
        for name in self._names(used, thorough):
            catalogue = self.catalogues[name]
            gains = _gains(catalogue, *np.split(evidence @ catalogue.members, 2))
            curves = gains.argmax(axis=1)
            # A feature's definition is paid for once and may serve again, so it counts for less.
            extra = (self.readings.size([*used, name]) - defined - 1) / 4
            worth = gains.max(axis=1) / (added + extra)
            worth[has_straight & (name in straight)] = -np.inf
            self.promise[name] = float(worth.max())
            for at in np.argsort(-worth)[: min(SHORTLIST // 3, np.isfinite(worth).sum())]:
                rated.append((worth[at], branches[at], catalogue.curve(curves[at]), extra))
        rated.sort(key=lambda each: -each[0])
        shortlist = [(b, b.term.then(curve), extra) for _, b, curve, extra in rated[:SHORTLIST]]
        return self._confirmed(current, [each for each in shortlist if each[1] not in weights])

    def smooth_terms(
        self,
        start: FittedTerms,
        owners: Sequence[Owner],
        is_barred: Callable[[Term], bool] = lambda _: False,
    ) -> list[Term]:
        """Lines and flags to be fitted all together. Of too many, least squares picks the best."""
        curves = [each for each in self.smooth if not is_barred(Term(owners[0], (each,)))]
        terms = [Term(owner, (curve,)) for owner in owners for curve in curves]
        if len(terms) <= TOGETHER:
            return terms
        sample_weight = self.sketch.loss.sample_weight
        columns = np.array([self.sketch.column((curve,)) for curve in curves], dtype=float)
        columns -= np.average(columns, axis=1, weights=sample_weight)[:, None]
        columns /= np.sqrt(columns**2 @ sample_weight)[:, None] + 1e-9
        neg_gradient = np.array(owners) @ self.sketch.judge(start.weights, start.loss).neg_gradient
        overlaps = (columns * sample_weight) @ columns.T + 0.01 * np.eye(len(curves))
        worth = np.abs(np.linalg.solve(overlaps, columns @ neg_gradient.T))
        worth /= np.sqrt(np.abs(neg_gradient).sum(axis=1)) + 1e-9
        return [terms[at] for at in np.sort(np.argsort(-worth.T.ravel())[:TOGETHER])]

    def gates(self, current: FittedTerms, lines: Sequence[Term]) -> list[Curve]:
        """The tests under which these lines would most like other weights, best first."""
        evidence = self._evidence(current, [*lines, *dict.fromkeys(t.parent for t in lines)])
        rated = {}
        for name in self._names([line.path[-1].name for line in lines], False):
            catalogue = self.catalogues[name]
            gains = _gains(catalogue, *np.split(evidence @ catalogue.members, 2))
            worth = gains[:, : catalogue.tests].sum(axis=0)
            rated[catalogue.curve(int(worth.argmax()))] = worth.max()
        return sorted(rated, key=lambda curve: -rated[curve])

    def bends(self, current: FittedTerms, lines: Sequence[Term]) -> list[tuple[Term, float]]:
        """The lines that would most like to level off, and where, best first."""
        kinks = []
        for line in lines:
            name = line.path[0].name
            marks = np.quantile(
                self.sketch.values[name], [0, 0.05, 0.15, 0.3, 0.7, 0.85, 0.95, 1]
            ).tolist()
            ramps = [(marks[0], m, m) for m in marks[1:4]] + [(m, marks[-1], m) for m in marks[4:7]]
            kinks += [
                (line, end, Term(line.owner, (Curve(name, "rise", a, b),)))
                for a, b, end in ramps
                if a < b
            ]
        gains = self._tested(current, [ramp for *_, ramp in kinks])
        best: dict[Term, float] = {}
        for at in np.argsort(-gains):
            best.setdefault(kinks[at][0], kinks[at][1])
        return list(best.items())

    def products(self, current: FittedTerms) -> list[Term]:
        """The three products that would help most: a line of the brain's, times one more line."""
        stems = [
            term
            for term in current.weights
            if term.path and term.can_branch and all(c.shape in STRAIGHT for c in term.path)
        ]
        factors = [curve for curve in self.smooth if curve.shape in STRAIGHT]
        if len(self.owners) == 1:
            # A product may be the whole rule while neither of its factors helps alone.
            stems += [Term(self.owners[0], (curve,)) for curve in self.lines.values()]
        known = {(term.owner, *sorted(term.path)) for term in current.weights}
        fresh = {(t.owner, *sorted((*t.path, c))): t.then(c) for t in stems for c in factors}
        terms = [term for key, term in fresh.items() if key not in known]
        terms = random.sample(terms, min(len(terms), _PRODUCTS))
        return [terms[at] for at in np.argsort(-self._tested(current, terms))[:3]]

    def partners(self, current: FittedTerms, ramp: Term) -> list[str]:
        """The inputs that would help most on a ramp's slope: two of all, and one of those that have
        a line beside it, which has already taken most of their gain."""
        part = ramp.parent.then(ramp.path[-1]._replace(shape="inside"))
        lines = [line for name, line in self.lines.items() if name != ramp.path[-1].name]
        ranks = np.argsort(-self._tested(current, [part.then(line) for line in lines]))
        best, rest = [lines[at] for at in ranks[:2]], [lines[at] for at in ranks[2:]]
        beside = [line for line in rest if ramp.parent.then(line) in current.weights]
        return [line.name for line in (*best, *beside[:1])]

    def _tested(self, current: FittedTerms, fresh: Sequence[Term]) -> Floats:
        if not fresh:
            return np.zeros(0)
        slope, left, _ = self._leftover(current, fresh)
        return slope**2 / left.diagonal()

    def _leftover(
        self, current: FittedTerms, fresh: Iterable[Term]
    ) -> tuple[Floats, Floats, Reals]:
        """The slopes, leftover curvature and columns of new terms.

        What is left over is the loss's curvature once the present terms have taken over what they
        can.
        """
        known = len(current.weights)
        loss_value = self.examples.judge(current.weights, current.loss)
        columns, signs = self.examples.design([*current.weights, *fresh])
        across, among = np.hsplit(loss_value.curvatures(columns, signs, known), [known])
        left = among - across @ np.linalg.solve(current.curvature, across.T)
        np.fill_diagonal(left, np.maximum(left.diagonal(), 0) + RIDGE + 0.01 * among.diagonal())
        return loss_value.slopes(columns[known:], signs[known:]), left, columns[known:]

    def _evidence(self, current: FittedTerms, terms: Sequence[Term]) -> Reals:
        """In each state, the loss's slope along each term, and then its curvature."""
        loss_value = self.sketch.judge(current.weights, current.loss)
        columns, signs = self.sketch.design(terms)
        doubts = np.maximum(
            signs**2 @ loss_value.hessian_diag - (signs @ loss_value.hessian_outer) ** 2, 0
        )
        return np.concatenate([signs @ loss_value.neg_gradient * columns, doubts * columns**2])

    def _names(self, used: list[str], thorough: bool) -> list[str]:
        names = sorted(self.promise, key=lambda name: -self.promise[name])
        if thorough or len(names) <= INPUTS_PER_SCAN:
            return names
        half = INPUTS_PER_SCAN // 2
        chosen = dict.fromkeys([*names[:half], *random.sample(used, min(len(used), half - 2))])
        others = [name for name in names if name not in chosen]
        return [*chosen, *random.sample(others, INPUTS_PER_SCAN - len(chosen))]

    def _branches(self, weights: Weights) -> list[Branch]:
        """Each action's root and own branches, and some that are borrowed from other actions."""
        ends = set(leaves(weights))
        owners = dict.fromkeys([*self.owners, *(term.owner for term in weights if term.path)])
        own: list[Branch] = []
        borrowed: list[Branch] = []
        for term in (term for term in weights if term.path and term.can_branch):
            # Among several scores, curves under a line patch what one shared ramp would say.
            if self.owners[1:] and any(curve.shape in STRAIGHT for curve in term.path):
                continue
            own.append(Branch(term))
            paths = [term.path]
            if (opposite := term.path[-1].opposite) is not None:
                other = term.parent.then(opposite)
                paths.append(other.path)
                if other not in weights and term in ends:
                    own.append(Branch(other, flips=term))
                elif other not in weights:
                    borrowed.append(Branch(other))
            copies = (Term(a, path) for a in owners if a != term.owner for path in paths)
            borrowed += [Branch(copy) for copy in copies if copy not in weights]
        if len(self.owners) == 1:
            # A line may help only under a test, or with either sign by it.
            lines = (Term(self.owners[0], (line,)) for line in self.lines.values())
            borrowed += [Branch(line) for line in lines if line not in weights]
        own = random.sample(own, min(len(own), BRANCHES_PER_SCAN * 3 // 4))
        borrowed = random.sample(borrowed, min(len(borrowed), BRANCHES_PER_SCAN - len(own)))
        return [*(Branch(Term(owner, ())) for owner in owners), *own, *borrowed]

    def _confirmed(
        self, current: FittedTerms, shortlist: list[tuple[Branch, Term, float]]
    ) -> list[Extension]:
        weights = current.weights
        groups = [[*_missing(weights, branch), term] for branch, term, _ in shortlist]
        fresh = {term: i for i, term in enumerate(dict.fromkeys(t for g in groups for t in g))}
        if not fresh:
            return []
        slope, left, columns = self._leftover(current, fresh)
        # A line shifts the scores most where they are far apart already, which changes little.
        smooth = np.array([term.path[-1].shape in (*STRAIGHT, "rise") for term in fresh])
        reach = np.where(smooth, 0.5, np.ptp(columns, axis=1))
        proposals = []
        for (branch, term, extra), group in zip(shortlist, groups, strict=True):
            at = [fresh[each] for each in group]
            step = np.linalg.solve(left[np.ix_(at, at)], slope[at])
            share = min(1.0, _TRUSTED_STEP / max(1e-9, np.abs(step * reach[at]).max()))
            gain = slope[at] @ step * (share - share**2 / 2) - SHAPES[term.path[-1].shape].penalty
            grown = with_term(flipped(weights, branch.flips) if branch.flips else weights, term)
            proposals.append(Extension(float(gain / (len(group) + extra)), grown, term))
        return sorted(proposals, key=lambda proposal: -proposal.gain)


def _missing(weights: Weights, branch: Branch) -> list[Term]:
    return [] if branch.flips else [term for term in branch.term.lineage() if term not in weights]


def _gains(catalogue: Catalogue, slope: Any, doubt: Any) -> Any:
    """The fall in loss from each curve under each branch, given their sums in each bin."""
    whole = doubt.sum(axis=1, keepdims=True) + RIDGE
    covered = doubt @ catalogue.table
    pull = np.abs(slope @ catalogue.table - slope.sum(axis=1, keepdims=True) / whole * covered)
    curvature = np.maximum(doubt @ catalogue.squares - covered**2 / whole, 1e-5 * whole) + RIDGE
    step = np.minimum(pull / curvature, _TRUSTED_STEP)
    return step * (pull - curvature * step / 2) - catalogue.penalties
