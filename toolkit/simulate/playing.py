"""Letting a brain play, and measuring how a player behaves over many games."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from random import Random
from statistics import fmean

from ..brain.model import Brain
from ..errors import NpcsmithError, OptionError, suggest
from ..games import arena_players, garden_players
from ..games.game import Choice, Episode, Player, Rules, State, run

# The parts that a brain can take in each game.
GAMES = {
    "arena": [arena_players.RULES],
    "garden": [garden_players.RULES, garden_players.FOX_RULES],
}


@dataclass(frozen=True)
class Conduct:
    """`mix` is each action's share, by action column. `switching` is the share of steps on which
    the action changes, and `stuck` the longest run of steps on which it does not."""

    outcome: Mapping[str, float]
    mix: Mapping[str, Mapping[str, float]]
    switching: float
    stuck: int


def new_seeds(seed: int, games: int) -> range:
    """Seeds that no bundled log has used."""
    return range((seed + 1) * 1_000_000, (seed + 1) * 1_000_000 + games)


def play_games(
    rules: Rules, player: Callable[[int], Player], seeds: Iterable[int]
) -> list[Episode]:
    return [run(rules.start(seed), player(seed)) for seed in seeds]


def npc_player(brain: Brain, seed: int) -> Player:
    npc, random = brain.npc(), Random(f"npc {seed}").random
    decide: Callable[..., str | Choice] = npc.decide
    weighted = brain.needs_random

    def player(state: State) -> Choice:
        chosen = decide(state, random()) if weighted else decide(state)
        return dict.fromkeys(brain.decisions, chosen) if isinstance(chosen, str) else chosen

    return player


def rules_for(brain: Brain, game: str, player: str | None) -> Rules:
    """The part in which the brain reads only what the game shows and does only what it offers."""
    parts = [rules for rules in GAMES[game] if player is None or player in rules.players]
    if player is not None and not parts:
        known = dict.fromkeys(name for rules in GAMES[game] for name in rules.players)
        raise OptionError(f"The {game} has no player `{player}`. {suggest(player, known)}")
    rules = min(parts, key=lambda each: len(_misfits(brain, each)))
    if faults := _misfits(brain, rules):
        raise NpcsmithError(
            f"This brain cannot play in the {game}: {faults[0]} "
            f"`play` is for brains learned from the {game}'s logs; for your own game, use `export`."
        )
    return rules


def _misfits(brain: Brain, rules: Rules) -> list[str]:
    state = rules.start(0).state()
    faults = [
        f"it has no input `{name}`. {suggest(name, state)}"
        for name in brain.inputs
        if name in brain.used and name not in state
    ]
    if set(brain.decisions) != set(rules.actions):
        faults.append(f"its action column is `{'`, `'.join(rules.actions)}`.")
    else:
        faults += [
            f"it has no action `{action}`. {suggest(action, rules.actions[name])}"
            for name, actions in brain.decisions.items()
            for action in actions
            if action not in rules.actions[name]
        ]
    return faults


def conduct(rules: Rules, episodes: Sequence[Episode]) -> Conduct:
    choices = [choice for episode in episodes for choice in episode.choices]
    counts = {name: Counter(choice[name] for choice in choices) for name in rules.actions}
    runs = [len(list(same)) for episode in episodes for _, same in groupby(episode.choices)]
    return Conduct(
        outcome={name: fmean(e.outcome[name] for e in episodes) for name in episodes[0].outcome},
        mix={
            name: {action: counts[name][action] / len(choices) for action in actions}
            for name, actions in rules.actions.items()
        },
        switching=(len(runs) - len(episodes)) / max(len(choices) - len(episodes), 1),
        stuck=max(runs),
    )


def mix_distance(a: Conduct, b: Conduct) -> float:
    """Total variation: the share of actions that would have to change to make the mixes equal."""
    return fmean(
        sum(abs(share - b.mix[name][action]) for action, share in mix.items()) / 2
        for name, mix in a.mix.items()
    )


def agreement(rules: Rules, player: str, episodes: Iterable[Episode]) -> float:
    """How often a script without slips, watching these games, would have chosen the same."""
    same = []
    for index, episode in enumerate(episodes):
        script = rules.players[player](index, 0.0)
        same += [script(s) == c for s, c in zip(episode.states, episode.choices, strict=True)]
    return fmean(same)
