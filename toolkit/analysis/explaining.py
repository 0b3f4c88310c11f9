"""Why a brain chooses as it does in one state, and what would change its mind."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from ..brain.amounts.model import Amount, unwrapped
from ..brain.definitions import looked_up, with_features
from ..brain.model import Brain, Value, require
from ..brain.moves.model import Move
from ..brain.scores.choice import ScoredChoice
from ..brain.scores.model import ScoreBrain
from ..brain.survey import gap_test_name
from ..errors import OptionError, suggest
from ..formula.evaluation import Values, Words, evaluate, repeated, take
from ..formula.printing import formula_text
from ..formula.rounding import roundest
from ..formula.timers import NEVER, direct_reads
from ..formula.tree import Call, Formula, Number, operands, reads
from ..logs.wording import listed
from .made_up_states import MadeUpStates
from .states import refuse_unknown
from .terms import term_values

_STEPS = 400
# Up to this many terms are added in their own order, so that an exact tie stays one.
_SHORT_SUM = 24


class Flip(NamedTuple):
    """A change to one name that makes `action` win. `effort` is its share of the name's range.

    None is an empty cell.
    """

    name: str
    old: Value | None
    new: Value | None
    action: str
    effort: float


@dataclass(frozen=True)
class Explanation:
    """One decision in one state. `terms` holds each action's terms and their parts in its score.

    `margin` is the winner's lead over the next action. `flips` lists the smallest change first.
    `ruled_out` names the actions whose `when` control is false.
    """

    state: dict[str, Value]
    winner: str
    margin: float
    scores: dict[str, float]
    terms: dict[str, list[tuple[str, float]]]
    ruled_out: list[str]
    flips: list[Flip]


@dataclass(frozen=True)
class AmountExplanation:
    """One number in one state, before its controls. `terms` add up to it, limits aside."""

    state: dict[str, Value]
    value: float
    terms: list[tuple[str, float]]


def explain(brain: Brain, state: Mapping[str, Any]) -> dict[str, Any]:
    """Each decision's scores in one state and the changes that would flip it, as an `Explanation`;
    and for each number, an `AmountExplanation`.

    The state may give a feature in place of the inputs behind it. Unless they are given, memory,
    timers and the mode are as at the start of an episode.
    """
    refusal = OptionError(f"A {brain.kind} has no scores. Use the command `npcsmith explain`.")
    brain = require(brain, ScoreBrain, refusal)
    situation = _Situation(brain, state)
    return {name: situation.explain(choice) for name, choice in brain.scored.items()} | {
        name: situation.add_up(each) for name, each in brain.analog.items()
    }


def _parts(score: Formula) -> Sequence[Formula]:
    every = operands(score, "+")
    return every if len(every) > _SHORT_SUM else [score]


class _Sums:
    """A choice's scores term by term, each with what it reads and its value in one state."""

    def __init__(self, choice: ScoredChoice, values: Values) -> None:
        self.choice = choice
        self.terms = {
            action: [(t, {*direct_reads(t)}, float(evaluate(t, values, 1)[0])) for t in _parts(f)]
            for action, f in choice.scores.items()
        }

    def moving_with(self, moved: set[str]) -> ScoredChoice:
        """In each score, the terms that stay still become one number."""
        scores: dict[str, Formula] = {}
        for action, parts in self.terms.items():
            still = sum(value for _, read, value in parts if moved.isdisjoint(read))
            moving = [term for term, read, _ in parts if not moved.isdisjoint(read)]
            scores[action] = Call("+", (Number(still), *moving)) if moving else Number(still)
        return replace(self.choice, scores=scores)


class _Situation:
    def __init__(self, brain: ScoreBrain, state: Mapping[str, Any]) -> None:
        refuse_unknown(brain, state)
        self.brain = brain
        self.made_up = MadeUpStates(brain)
        # The action chosen last is text, which is given and never worked out.
        unknown = (
            name for name in brain.definitions if name not in state and not brain.labels(name)
        )
        self.derived = {name: brain.definitions[name] for name in unknown}
        choices = brain.scored.values()
        read = {name for each in brain.outputs.values() for name in each.deciders}
        self.direct = read - {*brain.hidden}
        needed = looked_up(read.union(*(choice.needs for choice in choices)), self.derived)
        self.derived = {name: each for name, each in self.derived.items() if name in needed}
        inputs = {name: each for name, each in brain.inputs.items() if name in needed}
        if missing := [name for name in inputs if name not in state]:
            others = [name for name in self.derived if name in brain.features.keys() - brain.hidden]
            instead = f" You may give {listed(others)} directly." if others else ""
            raise OptionError(f"Give a value for {listed(missing, 40)}, as NAME=VALUE.{instead}")
        given = {name: each.read_state(state) for name, each in inputs.items()}
        for name in (each for each in brain.settable if each in needed - {*inputs, *self.derived}):
            value, labels = state.get(name), brain.labels(name)
            # Nobody may be picked, or someone whose text the brain does not list.
            is_free = name in brain.crowd.of_picked
            if labels and value is not None and value not in labels and not is_free:
                raise OptionError(f"`{name}` has no value `{value}`. {suggest(str(value), labels)}")
            word = labels[0] if labels and value is None else value
            given[name] = repeated(str(word) if labels else float(value or 0.0), 1)
        self.given = {name: brain.value_at(name, given, 0) for name in given}
        values = {name: repeated(value, 1) for name, value in self.given.items()}
        self.values = with_features(values, self.derived, 1)
        shown = (self.given.keys() - brain.hidden) | self.direct
        self.shown = [name for name in self.values if name in shown]
        self.reads = {name: {*reads(f), *direct_reads(f)} for name, f in self.derived.items()}

    def moved_by(self, name: str) -> set[str]:
        moved = {name}
        for feature, read in self.reads.items():
            if not moved.isdisjoint(read):
                moved.add(feature)
        return moved

    def varying(self, sums: _Sums, name: str) -> Callable[[Floats | Words], Ints]:
        """Who wins at other values of one name. Only what follows from it is worked out again."""
        moved = self.moved_by(name)
        choice = sums.moving_with(moved)
        derived = {key: each for key, each in self.derived.items() if key in moved and key != name}
        needed = choice.needs.union(*(self.reads[key] for key in derived))
        still = {key: self.values[key] for key in needed & self.values.keys()}

        def winners(column: Floats | Words) -> Ints:
            rows = len(column.codes if isinstance(column, Words) else column)
            values = {**take(still, np.zeros(rows, dtype=np.intp)), name: column}
            return choice.leaders(with_features(values, derived, rows), rows)

        return winners

    def explain(self, choice: ScoredChoice) -> Explanation:
        formulas = self.brain.readable().scored[choice.name].scores_in(self.values)
        scores = choice.rate(self.values, 1)
        winner = int(choice.leaders(self.values, 1)[0])
        closed = choice.ruled_out(self.values, 1)[:, 0]
        rivals = np.delete(np.where(closed, -np.inf, scores[:, 0]), winner)
        parts = {action: term_values(f, self.values) for action, f in formulas.items()}
        if isinstance(choice, Move):
            written = choice.terms(self.values, 1).items()
            for at, way in enumerate(choice.movement.directions):
                parts[way] = [(formula_text(term), float(each[at, 0])) for term, each in written]
        for label, bonus in choice.bonuses(self.values, 1).items():
            for action, part in zip(formulas, bonus[:, 0].tolist(), strict=True):
                parts[action].append((label, part))
        names, sums = self.shown, _Sums(choice, self.values)
        flips = [flip for name in names if (flip := self.flip(sums, winner, name))]
        return Explanation(
            state={name: self.brain.value_at(name, self.values, 0) for name in names},
            winner=choice.actions[winner],
            margin=float(scores[winner, 0] - np.fmax.reduce(rivals, initial=-np.inf)),
            scores={a: float(scores[choice.actions.index(a), 0]) for a in formulas},
            terms=parts,
            ruled_out=[action for action in formulas if closed[choice.actions.index(action)]],
            flips=sorted(flips, key=lambda flip: flip.effort),
        )

    def add_up(self, amount: Amount) -> AmountExplanation:
        values = self.values
        formula = next(f for m, f in amount.by_mode.items() if amount.in_force(m, values, 1)[0])
        return AmountExplanation(
            state={name: self.brain.value_at(name, values, 0) for name in self.shown},
            value=float(amount.goals(values, 1)[0]),
            terms=term_values(unwrapped(formula)[0], values),
        )

    def flip(self, sums: _Sums, winner: int, name: str) -> Flip | None:
        actions, now = sums.choice.actions, self.brain.value_at(name, self.values, 0)
        winners = self.varying(sums, name)
        if isinstance(now, str | bool):
            for other in self.brain.labels(name) or [not now]:
                if (rival := int(winners(repeated(other, 1))[0])) != winner:
                    return Flip(name, now, other, actions[rival], 1.0)
            return None
        if not abs(now) < NEVER:
            return None
        low, high = self.made_up.range(name)
        low, high, marks = min(low, now), max(high, now), self.made_up.marks
        grid = np.concatenate(
            [np.linspace(low, high, 5 * _STEPS), marks[marks.clip(low, high) == marks]]
        )
        gap = self.brain.inputs[name].missing if name in self.brain.inputs else None
        # Only a stand-in with a test of its own is more than a number like any other.
        gap = gap if gap_test_name(name) in self.derived else None
        grid = grid[grid != gap]
        flipped = grid[winners(grid) != winner]
        if not len(flipped):
            rival = winner if gap is None else int(winners(repeated(gap, 1))[0])
            return None if rival == winner else Flip(name, now, None, actions[rival], 1.0)
        if now == gap:
            seen = float(min(flipped, key=lambda each: (each % 1 != 0, abs(each - now))))
            return Flip(name, None, seen, actions[int(winners(repeated(seen, 1))[0])], 1.0)
        edge, step = float(flipped[np.abs(flipped - now).argmin()]), high - low
        for _ in range(2):
            step /= _STEPS
            closer = np.linspace(np.clip(now, edge - 2 * step, edge + 2 * step), edge, 2 * _STEPS)
            edge = float(closer[np.argmax(winners(closer) != winner)])
        # A round number just past the edge is easier to read and to try than the edge itself.
        past = [edge + np.sign(edge - now) * (high - low) / parts for parts in (500, 50_000)]
        options = np.array([*(roundest(*sorted((edge, float(end)))) for end in past), edge])
        if now.is_integer() and abs(edge % 1 - 0.5) < 2 * step:
            # A threshold halfway between whole numbers marks an input that has only those.
            options = np.append(np.round(edge + np.sign(edge - now) / 2), options)
        rivals = winners(options)
        at = int(np.argmax(rivals != winner))
        effort = abs(edge - now) / (high - low)
        return Flip(name, now, float(options[at]), actions[rivals[at]], effort)
