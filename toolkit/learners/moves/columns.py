"""The candidate columns of a move: what may pull the player one way, and what may gate that."""

from collections.abc import Iterable, Iterator
from itertools import product

import numpy as np

from ...arrays import Floats
from ...brain.moves.model import Move
from ...brain.moves.movement import Movement
from ...brain.picks.model import Crowd
from ...brain.scores.model import ScoreBrain
from ...brain.survey import gap_tests
from ...fit.calibration import REACHES, TOUCHING
from ...formula.evaluation import Words, evaluate
from ...formula.rounding import roundest, significant
from ...formula.timers import NEVER
from ...formula.tree import Formula, Name, Text, call, reads, weighted
from ..conditions import flag_tests
from ..geometry.scenes import scene_of
from ..picks.columns import NAMED_VALUES
from ..picks.list_columns import capped
from ..training import TrainingSet
from .layout import is_place

_MOST_THINGS, _MOST_TESTS = 10, 4


class MoveColumns:
    """Formulas for a move's score, evaluated on a training set as the brain will."""

    def __init__(self, training: TrainingSet, crowd: Crowd, name: str, movement: Movement) -> None:
        self.training, self.crowd, self.name, self.movement = training, crowd, name, movement
        brain = ScoreBrain(**training.shared(), scores={}, movements={name: movement}, crowd=crowd)
        self.move = brain.outputs_of(Move)[name]
        self._scene = scene_of(training, crowd)
        self.around = around = self.move.expansion.surroundings
        # These are named like coordinates, and an absent thing lies in no direction anyway.
        self._gap_tests = {*gap_tests(training.inputs.values(), ())}
        # The inputs that belong to things. A ghost's number is no direction's.
        self._placed = {n for place in around.offsets.values() for x in place for n in reads(x)}
        self._placed |= {n for group in around.groups.values() for x in group for n in x.values()}

    def _evaluated(self, formulas: list[Formula]) -> dict[Formula, Floats]:
        """A row of values for each direction."""
        found, scene = {}, self._scene
        for formula in formulas:
            scene.work_out(scores := self.move.expansion.scores(formula).values())
            values = {**self.training.values, **scene.values}
            found[formula] = np.array([evaluate(each, values, len(scene.log)) for each in scores])
        return found

    def pulls_and_gates(
        self, own: list[Formula]
    ) -> tuple[dict[Formula, Floats], dict[Formula, Floats]]:
        """Evaluate the pulls that tell directions apart, `own` among them, and the gates."""
        about = [self._about(each) for each in self._things()]
        found = self._evaluated([*own, *(each for pulls, _ in about for each in pulls)])
        firsts: dict[int, Formula] = {}
        for formula, values in found.items():
            if np.ptp(values, axis=0).any():
                firsts.setdefault(hash((values + 0.0).tobytes()), formula)
        near = self._evaluated([each for _, gates in about for each in gates])
        gates = self._state() | dict(capped(x, values[0]) for x, values in near.items())
        return {formula: found[formula] for formula in firsts.values()}, gates

    def own(self) -> Iterator[Formula]:
        """Each direction's own columns."""
        for name in (each for each in self.around.own if each in self.around.scope):
            if not self._placed.isdisjoint(self.around.own[name].values()):
                continue
            if texts := self.around.scope[name]:
                # Of two values, either says it all.
                texts = texts[len(texts) == 2 : NAMED_VALUES]
                yield from (call("==", Name(name), Text(each)) for each in texts)
                continue
            yield Name(name)
            seen = self._joined(self.around.own[name].values())
            if len(levels := np.unique(seen)) > 2:
                room = np.median(seen[seen > levels[0]]) - levels[0]
                yield call("<", Name(name), roundest(*(levels[0] + room * x for x in TOUCHING)))
                low = roundest(levels[0] - np.ptp(levels) / 50, levels[0])
                ends = (x for x in _reaches(seen[seen > levels[0]]) if x > low)
                yield from (call("fall", Name(name), low, end) for end in ends)

    def _things(self) -> list[str]:
        around = self.around
        members = {each[name] for name, group in around.groups.items() for each in group}
        offered = {*self.training.offered, *self.crowd.inputs} - self._gap_tests
        usable = {
            name
            for name, place in around.offsets.items()
            if is_place(name) and offered >= {x for f in place for x in reads(f)}
        }
        groups = [name for name, group in around.groups.items() if group[0][name] in usable]
        return [*groups, *(name for name in around.offsets if name in usable - members)][
            :_MOST_THINGS
        ]

    def _about(self, thing: str) -> tuple[list[Formula], list[Formula]]:
        """The pulls of one thing or list, and the gates that tell how near it is."""
        distance: Formula = Name(f"{thing}.distance")
        pulls: list[Formula] = [call("toward", Name(thing))]
        # With four ways, `around` would only stand in for a dislike of turning back.
        if any(map(all, self.movement.directions.values())):
            pulls.append(call("around", Name(thing)))
        is_list = thing in self.around.owners
        tests = [(), *((each,) for each in self._tests(thing))]
        least = [call("least", distance, *each) if is_list else distance for each in tests]
        nearest = self._evaluated([least[0]])[least[0]][0]
        ramps = [call("fall", distance, 0, end) for end in _reaches(2 * nearest[nearest < NEVER])]
        if not is_list:
            return [*pulls, *(call("*", *each) for each in product(pulls, ramps))], least
        gates: list[tuple[Formula, ...]] = [
            (call("nearest", *each or [Name(thing)]),) for each in tests
        ]
        gates += [(*ramp, *each) for ramp in [(), *zip(ramps)] for each in tests]
        return [call("sum", weighted(1, x, *gate)) for x, gate in product(pulls, gates)], least

    def _tests(self, among: str) -> list[Formula]:
        """Who in a list may matter: by a flag, a text, or a number that is often at its least."""
        around, found = self.around, list[Formula]()
        for name in (n for n, owner in around.owners.items() if owner == among and n != among):
            column = self._members(among, name)
            if isinstance(column, Words):
                texts = {**around.known, **around.scope}[name] or ()
                found += [call("==", Name(name), Text(each)) for each in texts[:NAMED_VALUES]]
            elif len(column) and {*np.unique(column)} == {0, 1}:
                found[:0] = Name(name), call("not", Name(name))
            elif len(column) and 0.15 < np.mean(column == column.min()) < 0.85:
                found.append(call(">", Name(name), float(column.min())))
        return found[:_MOST_TESTS]

    def _members(self, among: str, name: str) -> Floats | Words:
        if name in self.crowd.fields:
            return self._scene.for_each(among, [Name(name)])[name]
        names = [each[name] for each in self.around.groups.get(among, ())]
        offered = {*self.training.offered} - self._gap_tests
        names = [each for each in names if each in offered]
        is_text = bool(self.around.scope.get(name))
        return self.training.values[names[0]] if names and is_text else self._joined(names)

    def _joined(self, names: Iterable[str]) -> Floats:
        return np.array([self.training.values[each] for each in names], dtype=float).ravel()

    def _state(self) -> dict[Formula, Floats]:
        """The gates among the inputs: any but a coordinate or a direction's own column."""
        around, training = self.around, self.training
        own = (column for each in around.own.values() for column in each.values())
        placed = {*self._placed, *around.position, *own}
        found: dict[Formula, Floats] = {}
        for name in (each for each in training.offered if each not in placed):
            tests = flag_tests(training, name, NAMED_VALUES)
            columns = {test: rows.astype(float) for test, rows in tests}
            found |= columns or {Name(name): np.asarray(training.values[name])}
        return found


def _reaches(distances: Floats) -> list[float]:
    ends = np.quantile(distances, REACHES).tolist() if len(distances) else []
    return list(dict.fromkeys(significant(each, 2) for each in ends if each))
