"""A brain that scores every action with a formula and takes the highest."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from ...arrays import Floats, Ints
from ...formula.evaluation import Values, Words, evaluate, take
from ...formula.lists import list_calls
from ...formula.printing import formula_key
from ...formula.tree import Formula, reads
from ...logs.log import Log
from ..amounts.model import Amount, Easing
from ..controls.model import STIR, Chooser, Controls, best
from ..definitions import with_features
from ..history import through_time, with_past
from ..lowering.draft import Draft
from ..model import Brain
from ..modes.choice import ModalChoice
from ..modes.model import Mode
from ..moves.model import Move
from ..moves.movement import Movement
from ..moves.surroundings import Surroundings
from ..picks.model import Crowd, Pick
from ..replay import Carried, replay
from ..shared_parts import scope_of
from ..stepping import Played, log_randoms, remembered, stepped
from ..weakness.evaluation import Weakened
from ..weakness.lowering import lower_weakness
from .choice import ScoredChoice

# The caller's random number travels with the inputs, under a name that no brain file can hold.
_RANDOM = "\ud800"


@dataclass(frozen=True, kw_only=True)
class ScoreBrain(Brain):
    """`scores` holds a formula for each action of each decision.

    `controls` holds the decisions that do more than take the highest score. `amounts` and `easing`
    are the same for the outputs that are numbers. `movements` are decisions among directions.
    """

    kind = "scores"

    scores: Mapping[str, Mapping[str, Formula]]
    controls: Mapping[str, Controls] = field(default_factory=dict)
    amounts: Mapping[str, Formula] = field(default_factory=dict)
    easing: Mapping[str, Easing] = field(default_factory=dict)
    movements: Mapping[str, Movement] = field(default_factory=dict)

    @cached_property
    def outputs(self) -> Mapping[str, ScoredChoice | Amount | Pick]:
        return {name: make(name) for name, make in self._makers.items()}

    @cached_property
    def scored(self) -> Mapping[str, ScoredChoice]:
        return self.outputs_of(ScoredChoice)

    @cached_property
    def _parts_of_moves(self) -> Mapping[str, Formula]:
        moves = self.outputs_of(Move).values()
        written = list_calls(each.movement.score for each in moves)
        found = list_calls(each.expanded[each.score_key] for each in moves)
        return {formula_key(each): each for each in found if each not in written}

    @property
    def hidden(self) -> Mapping[str, Formula]:
        return self._parts_of_moves

    @property
    def output_names(self) -> tuple[str, ...]:
        return tuple(self._makers)

    @property
    def _makers(self) -> dict[str, Callable[[str], ScoredChoice | Amount | Pick]]:
        parts: list[ScoreBrain | Mode] = [self, *self.modes.values()]
        return {
            **dict.fromkeys(self.movements, self._choice),
            **{name: self._choice for each in parts for name in each.scores},
            **{name: self._amount for each in parts for name in each.amounts},
            **dict.fromkeys(self.crowd.outputs, self.crowd.picks.__getitem__),
        }

    def _amount(self, name: str) -> Amount:
        own = {n: mode.amounts[name] for n, mode in self.modes.items() if name in mode.amounts}
        usual, easing = self.amounts.get(name), self.easing.get(name, Easing())
        return Amount(name, usual, easing, tuple(self.modes), own, self.mode_name)

    def _choice(self, name: str) -> ScoredChoice:
        usual, controls = self.scores.get(name, {}), self.controls.get(name, Controls())
        if name in self.movements:
            scope = scope_of({**self.crowd.inputs, **self.inputs}, self.features, self.memory)
            around = Surroundings(self.movements[name], scope, self.inputs, self.crowd)
            return Move.of(name, around, usual, controls)
        own = {n: mode.scores[name] for n, mode in self.modes.items() if name in mode.scores}
        actions = tuple(dict.fromkeys(action for each in (usual, *own.values()) for action in each))
        if not own:
            return ScoredChoice(name, actions, usual, controls)
        return ModalChoice(name, actions, usual, controls, tuple(self.modes), own, self.mode_name)

    def rate(self, decision: str, values: Values, rows: int) -> Floats:
        """A row of scores for each action. `values` holds inputs, memory and features."""
        return self.scored[decision].rate(values, rows)

    def at_start(self) -> dict[str, float]:
        """What an NPC carries into the first step of an episode."""
        start = dict.fromkeys(self.memory, 0.0)
        for chooser in self._choosers.values():
            start |= chooser.at_start()
        return start

    def step(self, inputs: Values, carried: Carried, rows: int) -> tuple[dict[str, Ints], Carried]:
        """One decision for each of several NPCs: their choices, and what they carry on."""
        features = {name: each for name, each in self.used_features.items() if name not in inputs}
        values = with_features({**inputs, **carried}, features, rows)
        random = np.asarray(inputs.get(_RANDOM, 0.0))
        choices: dict[str, Ints] = {}
        handed: Carried = {}
        for name in self.scored:
            scores = self.rate(name, values, rows)
            if name not in self.controls:
                choices[name] = best(scores)
                continue
            choices[name], kept = self._choosers[name].choose(scores, values, carried, random)
            handed |= kept
            if self.controls[name].needs_random:
                random = random * STIR % 1.0
        chosen = {name: Words(choices[name], names) for name, names in self.decisions.items()}
        after = {**chosen, **values}
        return choices, handed | {n: evaluate(each, after, rows) for n, each in self.memory.items()}

    def choose(self, log: Log) -> dict[str, Ints]:
        if not self.scored:
            return {}
        if self.weakness:
            return Weakened(self, log).choices()
        if not self.remembers:
            return self._played(log).choices
        rows = with_past(log)[1]
        return {name: each[rows] for name, each in remembered(self, log, self._played)[0].items()}

    def gauge(self, log: Log) -> dict[str, Floats]:
        return (
            Weakened(self, log).amounts() if self.weakness and self.analog else super().gauge(log)
        )

    def picked(self, log: Log) -> dict[str, Ints]:
        is_weak = self.weakness and self.crowd.outputs
        return Weakened(self, log).picks() if is_weak else super().picked(log)

    def values(self, log: Log) -> dict[str, Floats | Words]:
        if self.weakness:
            return self.at_best.values(log)
        if not (self.memory or self.modes or self.timers or (self.crowd and self.remembers)):
            return self.settled_values(log)
        whole, rows = with_past(log)
        values = self.settled_values(whole)
        if self.fed_back or self.modes:
            choices, state = remembered(self, log, self._played)
            chosen = {name: Words(each, self.decisions[name]) for name, each in choices.items()}
            time = self.timeline(whole)
            known = through_time(
                {**chosen, **values, **state}, self.used_features, time, self.own_formulas
            )
            values = {
                name: each for name, each in known.items() if name not in {*chosen, *self.analog}
            }
        return take(values, rows)

    def lower(self, draft: Draft) -> None:
        for output in self.outputs.values():
            if isinstance(output, Pick):
                draft.choose(output.name, draft.situation.lists.picked(output))
            else:
                output.lower(draft)
        if self.weakness:
            lower_weakness(draft, self.weakness, self.outputs, self.guarded_picks)

    @cached_property
    def _choosers(self) -> dict[str, Chooser]:
        return {n: Chooser(n, self.decisions[n], each) for n, each in self.controls.items()}

    def _played(self, log: Log) -> Played:
        values = self.settled_values(log)
        counts_time = self.clock is not None and any(c.counts_time for c in self.controls.values())
        keeps_amount = any(n in self.analog for f in self.memory.values() for n in reads(f))
        if not (self.modes or counts_time or keeps_amount or self.fed_back & self.timers.keys()):
            random = {_RANDOM: log_randoms(log)} if self.needs_random else {}
            found = replay(self.step, values | random, self.at_start(), log.starts, must=False)
            if found is not None:
                return Played(found[0], {name: found[1][name] for name in self.memory})
        moves = {name: self.scored[name].scores for name in self.movements}
        plain = replace(self, crowd=Crowd(), movements={}, scores={**moves, **self.scores, **moves})
        by_name = replace(self.recording, booleans=())
        return stepped(
            replace(plain, recording=by_name)
            if self.crowd or moves or self.recording.booleans
            else self,
            values,
            log,
        )
