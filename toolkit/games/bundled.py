"""The simulated logs in datasets/, and how each is made."""

from collections.abc import Callable
from functools import partial

from . import arena_players
from .game import log_text, run
from .garden_players import garden_log
from .pet import pet_log


def arena_log(player: str) -> str:
    rules = arena_players.RULES
    return log_text(
        run(rules.start(seed), rules.players[player](seed, rules.slips)) for seed in range(1, 21)
    )


# The text of each log, by its file's name without ".csv".
LOGS: dict[str, Callable[[], str]] = {
    f"arena_{player}": partial(arena_log, player) for player in arena_players.RULES.players
}
LOGS["pet"] = pet_log
LOGS["garden_rabbit"] = garden_log
