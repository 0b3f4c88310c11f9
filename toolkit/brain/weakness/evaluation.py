"""A person's failings on a whole log at once. lowering.py says the same for one NPC."""

import numpy as np

from ...arrays import Floats, Ints
from ...formula.functions import PRIMITIVES
from ...logs.lists import NOBODY
from ...logs.log import Log
from ..history import with_past
from ..model import Brain
from ..picks.model import Pick
from ..picks.scene import Scene, best_of_each
from ..scores.choice import ScoredChoice
from ..stepping import log_randoms
from .model import ROUNDING


class Weakened:
    """What the game is given on each row of a log."""

    def __init__(self, brain: Brain, log: Log) -> None:
        self.brain, self.weakness = brain, brain.weakness
        self.log, self.rows = with_past(log)
        self.now, starts = brain.timeline(self.log)
        self.reaction, self.slips = float(self.weakness.reaction), float(self.weakness.slips)
        wait = self.reaction - ROUNDING * (brain.clock is not None)
        # For each row, the one that it acts on, and the one on which its luck was drawn.
        self.late, self.drawn = np.arange(len(starts)), np.arange(len(starts))
        for _ in range(self.weakness.longest_lag(brain.clock is not None)):
            is_early = (self.now - self.now[self.late] < wait) & ~starts[self.late]
            if not is_early.any():
                break
            self.late -= is_early
        for row in np.flatnonzero(~starts).tolist() if wait > 0 else ():
            if self.now[row] - self.now[self.drawn[row - 1]] < wait:
                self.drawn[row] = self.drawn[row - 1]

    def choices(self) -> dict[str, Ints]:
        found, best = {}, self.brain.at_best
        chosen, values, rows = best.choose(self.log), best.values(self.log), len(self.log)
        for name, choice in best.outputs_of(ScoredChoice).items():
            may = choice.allowed(values, rows)
            late, everywhere = chosen[name][self.late], np.arange(rows)
            late = np.where(may[late, everywhere], late, chosen[name])
            slip = self.slip(name, len(choice.actions))
            cools = np.array([each in choice.controls.cooldown for each in choice.actions])
            slipped = (slip >= 0) & may[slip, everywhere] & ~cools[slip]
            found[name] = np.where(slipped, slip, late)[self.rows]
        return found

    def amounts(self) -> dict[str, Floats]:
        found = {}
        for name, meant in self.brain.at_best.gauge(self.log).items():
            given = meant[self.late]
            if name in self.weakness.wobble:
                end = 2 * self._luck(name) - 1
                start = np.where(self.log.starts[self.drawn], 0, end[self.drawn - 1])
                left = self.now[self.drawn] + self.reaction - self.now
                swing = end + (start - end) * PRIMITIVES["/"](left, self.reaction)
                given = given + float(self.weakness.wobble[name]) * swing
                amount = self.brain.analog[name]
                given = given.clip(*amount.limits) if amount.limits else given
                given = amount.circle.wrapped(given) if amount.circle else given
            found[name] = given[self.rows]
        return found

    def picks(self) -> dict[str, Ints]:
        picks, scene = self.brain.crowd.outputs, self.brain.scene(self.log)
        return {
            n: scene.slots(each, self._pick(scene, each))[self.rows] for n, each in picks.items()
        }

    def _pick(self, scene: Scene, pick: Pick) -> Ints:
        people, passes = scene.lists[pick.among], scene.rated(pick)[1] != 0

        def found(marks: Floats | Ints, wanted: Floats | Ints, otherwise: Ints) -> Ints:
            first = best_of_each(
                people, np.where(passes & (marks == wanted[people.rows]), 0, -np.inf)
            )
            return np.where(first == NOBODY, otherwise, first)

        meant, identities = scene.picked(pick), scene.identities(pick)
        who = np.append(identities, np.nan)[meant]
        picked = np.where(who[self.late] == who, meant, found(identities, who[self.late], meant))
        if pick.name not in self.brain.guarded_picks:
            picked[meant[self.late] == NOBODY] = NOBODY
        slip = self.slip(pick.name, np.diff(people.firsts))
        return np.where(picked == NOBODY, NOBODY, found(people.places, slip, picked))

    def slip(self, name: str, among: int | Ints) -> Ints:
        """The place that an output slips to on each row, or -1."""
        if not self.slips:
            return np.full(len(self.log), -1)
        luck = self._luck(name)
        return np.where(luck < self.slips, luck / self.slips * among, -1).astype(np.intp)

    def _luck(self, name: str) -> Floats:
        brain = self.brain
        drawing = [
            each
            for each in brain.outputs
            if (each in self.weakness.wobble if each in brain.analog else self.weakness.slips)
        ]
        return log_randoms(self.log, brain.at_best.draws + drawing.index(name))[self.drawn]
