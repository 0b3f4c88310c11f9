"""Letting a brain play, and measuring how a player behaves over many games."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from ..analysis.conduct import Conduct, conduct_in
from ..brain.model import Brain
from ..errors import NpcsmithError, OptionError, suggest
from ..games import arena_players, castle_players, garden_players, raid, track_players
from ..games.game import Choice, Episode, Player, Rules, run
from ..logs.log import Log
from ..logs.wording import listed
from .cast import Cast, Played, needed_inputs

# Two numbers within this share of a control's travel count as the same.
_ALIKE = 0.1
# The parts that a brain can take in each game.
GAMES = {
    "arena": [arena_players.RULES],
    "castle": [castle_players.RULES],
    "garden": [garden_players.RULES, garden_players.FOX_RULES],
    "raid": [raid.RULES],
    "track": [track_players.RULES],
}


class Beside(NamedTuple):
    """A scripted player's games. `conducts` has the NPC's too, each under its title."""

    player: str
    agreement: float
    games: list[Episode]
    conducts: dict[str, Conduct]


def new_seeds(seed: int, games: int) -> range:
    """Seeds that no bundled log has used."""
    return range((seed + 1) * 1_000_000, (seed + 1) * 1_000_000 + games)


def play_games(
    rules: Rules, player: Callable[[int], Player], seeds: Iterable[int]
) -> list[Episode]:
    return [run(rules.start(seed), player(seed)) for seed in seeds]


def npc_player(brain: Brain, seed: int) -> Player:
    return Cast(brain, seed).actor().decide


class BundledGame(NamedTuple):
    """A place to play. `player` names the scripted player whose part the brain takes."""

    name: str
    player: str | None = None

    @property
    def title(self) -> str:
        return f"in the {self.name}"

    def open(self, brain: Brain) -> "BundledSession":
        return BundledSession(rules_for(brain, self.name, self.player))


class BundledSession(NamedTuple):
    rules: Rules

    def play(self, seed: int, cast: Cast) -> Played:
        return cast.played(run(self.rules.start(seed), cast.actor().decide).outcome)

    def close(self) -> None:
        pass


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
            f"--game is for brains learned from the {game}'s logs. Your own takes --run or --env."
        )
    return rules


def _misfits(brain: Brain, rules: Rules) -> list[str]:
    state = rules.start(0).state()
    faults = [
        f"it has no input `{name}`. {suggest(name, state)}"
        for name in needed_inputs(brain)
        if name not in state
    ]
    if {name: each.among for name, each in brain.crowd.outputs.items()} != rules.picks:
        picks = (f"{name}={among}" for name, among in rules.picks.items())
        faults.append(
            f"its picks are {listed(picks)}." if rules.picks else "it has no list to pick from."
        )
    elif set(brain.decisions) != set(rules.actions) or set(brain.analog) != set(rules.amounts):
        columns = listed([*rules.actions, *rules.amounts])
        faults.append(
            f"it takes the numbers {columns}."
            if rules.amounts
            else f"its action column is {columns}."
        )
    else:
        faults += [
            f"it has no action `{action}`. {suggest(action, rules.actions[name])}"
            for name, actions in brain.decisions.items()
            for action in actions
            if action not in rules.actions[name]
        ]
    return faults


def mean_outcome(episodes: Sequence[Episode]) -> dict[str, float]:
    return {name: fmean(e.outcome[name] for e in episodes) for name in episodes[0].outcome}


def conduct(actions: Mapping[str, Sequence[str]], episodes: Sequence[Episode]) -> Conduct:
    numbers = [number for number, each in enumerate(episodes) for _ in each.choices]
    first = episodes[0].choices[0]
    amounts = [name for name, each in first.items() if isinstance(each, float)]
    taken = {n: [c[n] for each in episodes for c in each.choices] for n in (*actions, *amounts)}
    return conduct_in(Log.of(taken, numbers), actions, mean_outcome(episodes), amounts)


def agreement(rules: Rules, player: str, episodes: Iterable[Episode]) -> float:
    """How often a script without slips, watching these games, would have chosen the same."""

    def is_alike(meant: Choice, taken: Choice) -> bool:
        room = {name: _ALIKE * (high - low) for name, (low, high) in rules.amounts.items()}
        return all(
            abs(x - taken[n]) <= room[n] if n in room else x == taken[n] for n, x in meant.items()
        )

    same = []
    for index, episode in enumerate(episodes):
        script = rules.players[player](index, 0.0)
        same += [
            is_alike(script(s), c) for s, c in zip(episode.states, episode.choices, strict=True)
        ]
    return fmean(same)


def beside_player(
    rules: Rules, played: Sequence[Episode], seeds: Sequence[int], player: str | None
) -> Beside:
    """A scripted player in the games that the NPC `played`: by default, the one most like it."""
    names = [player] if player else rules.players
    agreements = {name: agreement(rules, name, played) for name in names}
    name = max(agreements, key=agreements.__getitem__)
    script = rules.players[name]
    taught = play_games(rules, lambda n: script(n, rules.slips), seeds)
    games = {"NPC": played, "player": taught}
    if rules.slips:
        games["no slips"] = play_games(rules, lambda n: script(n, 0), seeds)
    conducts = {title: conduct(rules.actions, each) for title, each in games.items()}
    return Beside(name, agreements[name], taught, conducts)
