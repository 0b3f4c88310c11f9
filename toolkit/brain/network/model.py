"""A brain whose scores are the feedback that a small network predicts."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...errors import NpcsmithError
from ...formula.evaluation import Values, Words, evaluate
from ...formula.printing import formula_key
from ...formula.tree import Formula, Name, is_call, operands, reads, total
from ...logs.log import HUGE, Log
from ...program.program import Program, Saving, fingerprint
from ..controls.model import Controls, best
from ..definitions import reached
from ..lowering.draft import Draft
from ..lowering.situation import Sources
from ..model import Figure
from ..scores.choice import ScoredChoice
from ..scores.model import ScoreBrain
from ..text.source import Problem
from . import saves
from .lowering import lower_network
from .npc import NetworkNpc
from .settings import NEAR_ZERO, Network
from .states import Move, changed, formulas_in


@dataclass(frozen=True, eq=False)
class NetworkChoice(ScoredChoice):
    """Its scores are predicted feedback, to which the network's settings add bonuses."""

    brain: "NetworkBrain"

    @property
    def needs(self) -> set[str]:
        return set(self.brain.used) if self.brain.network.look_ahead else self.deciders

    def bonuses(self, values: Values, rows: int) -> dict[str, Floats]:
        network, found = self.brain.network, {}
        if network.look_ahead:
            found["look-ahead"] = self._foresight(values, rows)
        if network.curiosity:
            scores = sum(found.values(), self.ratings(values, rows))
            found["curiosity"] = network.curiosity * np.fmax(0, 1 - abs(scores) / NEAR_ZERO)
        return found

    def _foresight(self, values: Values, rows: int) -> Floats:
        """What the steps after each action are worth, in the better of two imagined futures.

        In one the NPC takes the best-rated action at each step. That self is short-sighted and may
        walk into the very harm that it is avoiding, so in the other it keeps to the same action.
        Any other column takes its best-rated action throughout, and its ratings count as well.
        """
        brain = self.brain
        ahead = np.zeros((2, len(self.actions), rows))
        others = {
            n: best(x.ratings(values, rows)) for n, x in brain.scored.items() if x is not self
        }
        for persists, first in np.ndindex(ahead.shape[:2]):
            own = {self.name: np.full(rows, first)}
            imagined, taken = values, others | own
            for _ in range(brain.network.look_ahead):
                imagined = brain.imagine(imagined, taken)
                for name, ratings in brain.ratings(imagined, rows).items():
                    taken[name] = own[name] if persists and name in own else best(ratings)
                    ahead[persists, first] += ratings[taken[name], np.arange(rows)]
        return np.asarray(ahead.max(axis=0))

    def cautions(self) -> list[Problem]:
        network = self.brain.network
        blind = [a for a in self.actions if (self.name, a) not in network.after]
        return super().cautions() + [
            Problem(
                ("scores", self.name, action),
                f"Look-ahead imagines that `{action}` changes nothing. "
                "If it does, give it a table under [network.after].",
            )
            for action in blind
            if network.look_ahead
        ]


@dataclass(frozen=True, kw_only=True)
class NetworkBrain(ScoreBrain):
    """Its features are neurons. Each column takes the action whose own part is best."""

    kind = "network"
    imitates = False

    network: Network = field(default_factory=Network)

    def _choice(self, name: str) -> NetworkChoice:
        scores, controls = self.scores[name], self.controls.get(name, Controls())
        return NetworkChoice(name, tuple(scores), scores, controls, self)

    @property
    def hidden(self) -> Mapping[str, Formula]:
        return self.features

    @property
    def senses(self) -> tuple[str, ...]:
        return self.network.senses

    @property
    def moves(self) -> list[Move]:
        return [(name, action) for name, actions in self.decisions.items() for action in actions]

    def title(self, move: Move) -> str:
        """An action's name, after its column's if there are several."""
        return " ".join(move if len(self.decisions) > 1 else move[1:])

    @property
    def reads_outside_formulas(self) -> list[str]:
        imagined = [f for each in self.network.changes for f in formulas_in(each)]
        return [name for f in imagined for name in reads(f)]

    @cached_property
    def used(self) -> frozenset[str]:
        network = self.network
        felt = [name for each in network.feedback.values() for f in each for name in reads(f)]
        changing = [name for each in network.changes for name in each]
        return frozenset(
            reached(
                [*self.reads(), *felt, *changing, *network.senses, *filter(None, [self.clock])],
                self.features,
            )
        )

    def ratings(self, values: Values, rows: int) -> dict[str, Floats]:
        return {name: each.ratings(values, rows) for name, each in self.scored.items()}

    def rows_of(self, taken: Mapping[str, Ints]) -> dict[Move, Bools]:
        """Where each action is among those taken."""
        return {
            (name, action): taken[name] == code
            for name, actions in self.decisions.items()
            for code, action in enumerate(actions)
        }

    def imagine(
        self, values: Values, taken: Mapping[str, Ints], backward: bool = False
    ) -> dict[str, Floats | Words]:
        """Inputs and features a step after each row's actions, or a step before them."""
        tables = self.network.before if backward else self.network.after
        moved = changed(self.used_inputs, self.network.whole, tables, values, self.rows_of(taken))
        return self.with_features(moved, len(next(iter(taken.values()))))

    def predicted_rewards(self, log: Log) -> Floats:
        """Each row's reward, as predicted from its own step and the steps before it."""
        values, rows = self.values(log), len(log)
        episodes, feedback = np.cumsum(log.starts), np.zeros(rows)
        for move, is_taken in self.rows_of(self.logged(log)).items():
            for age, formula in enumerate(self.network.feedback_of(move)[:rows]):
                counts = is_taken[: rows - age] & (episodes[: rows - age] == episodes[age:])
                feedback[age:] += np.where(counts, evaluate(formula, values, rows)[: rows - age], 0)
        return np.clip(np.nan_to_num(feedback), -1, 1) * self.network.full_reward

    def figures(self, log: Log) -> list[Figure]:
        if self.recording.reward is None or self.recording.reward not in log.columns:
            return []
        rewards = rewards_in(log, self.recording.reward)
        known = ~np.isnan(rewards)
        if not known.any():
            return []
        error = float(np.abs(self.predicted_rewards(log) - rewards)[known].mean())
        baseline = float(np.abs(self.network.mean_reward - rewards)[known].mean())
        return [
            Figure("reward_error", "Mean reward error", error, False),
            Figure("mean_reward_error", "Always predicting the mean reward", baseline, False),
        ]

    def readable(self) -> Self:
        """Each score with its parts written out and added up."""
        from ...formula.simplify import simplify

        def opened(term: Formula) -> tuple[Formula, ...]:
            part = self.features.get(term.name, term) if isinstance(term, Name) else term
            return operands(part, "+") if is_call(part, "+", "*", "neg") else (term,)

        def added_up(score: Formula) -> Formula:
            return simplify(total(each for term in operands(score, "+") for each in opened(term)))

        scores = {n: {a: added_up(f) for a, f in each.items()} for n, each in self.scores.items()}
        unfolded = replace(self, scores=scores)
        needed = reached(unfolded.reads(), self.features)
        return replace(unfolded, features={n: f for n, f in self.features.items() if n in needed})

    @property
    def saving(self) -> Saving:
        """Tuning scores or settings leaves the fingerprint as it is."""
        senses = self.network.senses
        behind = sorted(reached(senses, self.features) & set(self.features))
        formulas = {name: "".join(formula_key(self.features[name]).split()) for name in behind}
        actions = self.moves if len(self.decisions) > 1 else [action for _, action in self.moves]
        mark = fingerprint([self.name, actions, self.network.ages, senses, formulas])
        return Saving("network_saving", saves.TITLE, saves.VERSION, mark, saves.REFUSALS)

    def lower(self, draft: Draft) -> None:
        lower_network(draft, self.network, self.inputs, self.scored)
        draft.saving = self.saving if draft.teachable else None

    def program(self, teachable: bool = False, sources: Sources | None = None) -> Program:
        """Without what this NPC never does, so that the game need not pass what only that reads."""
        network = replace(self.network, before={})
        if not network.look_ahead:
            network = replace(network, after={})
        if not teachable:
            network = replace(network, senses=(), feedback={})
        return ScoreBrain.program(replace(self, network=network), teachable, sources)

    def npc(self) -> NetworkNpc:
        return NetworkNpc(self._runner)


def rewards_in(log: Log, name: str) -> Floats:
    """The reward column, with NaN for a gap or an infinity."""
    column = log.column(name)
    if column.kind == "text":
        raise NpcsmithError(
            f"{log.source}: `{name}` holds text such as '{column.labels[0]}', but a reward is a "
            "number. Mend the log, or name another column as the reward."
        )
    return np.where(np.abs(column.values) <= HUGE, column.values, np.nan)
