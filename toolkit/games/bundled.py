"""The simulated logs in datasets/, and how each is made."""

from collections.abc import Callable
from functools import partial

from . import arena_players, castle_players, raid, track_players
from .game import Rules, log_text, run
from .garden_players import garden_log
from .pet import pet_log


def recorded(rules: Rules, player: str, seeds: range = range(1, 21)) -> str:
    return log_text(run(rules.start(s), rules.players[player](s, rules.slips)) for s in seeds)


def arena_log(player: str) -> str:
    return recorded(arena_players.RULES, player)


# The text of each log, by its file's name without ".csv".
LOGS: dict[str, Callable[[], str]] = {
    f"arena_{player}": partial(arena_log, player) for player in arena_players.RULES.players
}
LOGS["castle_sentry"] = partial(recorded, castle_players.RULES, "sentry")
LOGS["raid_cleric"] = partial(recorded, raid.RULES, "cleric")
LOGS["track_racer"] = partial(recorded, track_players.RULES, "racer")
LOGS["pet"] = pet_log
LOGS["garden_rabbit"] = garden_log
