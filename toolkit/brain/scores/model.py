"""A brain that scores every action with a formula and takes the highest."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count
from typing import Any, Self

from ...arrays import Floats, Ints
from ...formula.evaluation import Values, Words, take
from ...formula.lists import list_calls
from ...formula.printing import formula_key
from ...formula.tree import Formula
from ...logs.log import Log
from ..amounts.model import Amount, Easing
from ..controls.model import Controls
from ..history import through_time, with_past
from ..lowering.draft import Draft
from ..model import Brain
from ..modes.model import Mode
from ..moves.model import Move
from ..moves.movement import Movement
from ..moves.surroundings import Surroundings
from ..outputs import Output
from ..picks.model import Crowd, Pick
from ..shared_parts import scope_of
from ..stepping import log_randoms, played
from ..weakness.evaluation import Weakened
from ..weakness.lowering import lower_weakness
from .choice import ScoredChoice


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
    def hidden(self) -> Mapping[str, Formula]:
        moves = self.outputs_of(Move).values()
        written = list_calls(each.movement.score for each in moves)
        found = list_calls(each.expanded[each.score_key] for each in moves)
        return {formula_key(each): each for each in found if each not in written}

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
        return Amount(name, usual, easing, own=own, modes=tuple(self.modes), mode=self.mode_name)

    def _choice(self, name: str) -> ScoredChoice:
        usual, controls = self.scores.get(name, {}), self.controls.get(name, Controls())
        if name in self.movements:
            scope = scope_of({**self.crowd.inputs, **self.inputs}, self.features, self.memory)
            around = Surroundings(self.movements[name], scope, self.inputs, self.crowd)
            return Move.of(name, around, usual, controls)
        own = {n: mode.scores[name] for n, mode in self.modes.items() if name in mode.scores}
        actions = tuple(dict.fromkeys(action for each in (usual, *own.values()) for action in each))
        modes, mode = tuple(self.modes), self.mode_name
        return ScoredChoice(name, actions, usual, controls, own=own, modes=modes, mode=mode)

    def rate(self, decision: str, values: Values, rows: int) -> Floats:
        """A row of scores for each action. `values` holds inputs, memory and features."""
        return self.scored[decision].rate(values, rows)

    def choose(self, log: Log) -> dict[str, Ints]:
        if not self.scored:
            return {}
        if self.weakness:
            return Weakened(self, log).choices()
        if stepped := self._by_steps(log, self.scored):
            return stepped
        values, found, draws = self.values(log), {}, count()
        for name, each in self.scored.items():
            if each.needs_random:
                whole, rows = self.with_past(log)
                found[name] = each.drawn(values, log_randoms(whole, next(draws))[rows])
            else:
                found[name] = each.leaders(values, len(log))
        return found

    def gauge(self, log: Log) -> dict[str, Floats]:
        if not self.analog:
            return {}
        if self.weakness:
            return Weakened(self, log).amounts()
        if stepped := self._by_steps(log, self.analog):
            return stepped
        values = self.values(log)
        return {name: each.goals(values, len(log)) for name, each in self.analog.items()}

    def _by_steps(self, log: Log, outputs: Mapping[str, Output]) -> dict[str, Any]:
        """These outputs a row at a time, or none if nothing turns on what the NPC did before."""
        if not (self.modes or self.fed_back or any(each.remembers for each in outputs.values())):
            return {}
        found = take(played(self, log), self.with_past(log)[1])
        return {name: getattr(found[name], "codes", found[name]) for name in outputs}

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
            own, time = played(self, log), self.timeline(whole)
            known = through_time({**own, **values}, self.used_features, time, self.own_formulas)
            given = {*self.scored, *self.analog}
            values = {name: each for name, each in known.items() if name not in given}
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
    def without_lists(self) -> Self:
        moves = {name: self.scored[name].scores for name in self.movements}
        return replace(
            self,
            crowd=Crowd(),
            movements={},
            scores={**moves, **self.scores, **moves},
            recording=replace(self.recording, booleans=()),
        )
