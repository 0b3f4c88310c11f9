"""Do learned brains play like their teachers? python benchmarks/playing.py

Brains are learned from 20 simulated arena games with 15% slips. Their Python exports then play
200 new games, and are compared with the script that the teacher meant to follow.
"""

import runpy
import tempfile
import warnings
from dataclasses import replace
from pathlib import Path
from random import Random

from measuring import print_table

import npcsmith
from npcsmith.analysis.conduct import mix_distance
from npcsmith.brain.controls.model import Controls
from npcsmith.games.arena import Arena
from npcsmith.games.arena_players import RULES
from npcsmith.games.bundled import arena_log
from npcsmith.games.game import log_text
from npcsmith.simulate.playing import agreement, conduct, new_seeds, play_games

NEW_GAMES = new_seeds(0, 200)
WON = "games won (%)"


class ArenaWithSpeed(Arena):
    """Also shows the player's speed towards the opponent, which its own last action set."""

    speed = 0

    def act(self, choice):
        self.speed = {"move_forward": 14, "move_backward": -10}.get(choice["action"], 0)
        super().act(choice)

    def state(self):
        return {**super().state(), "my_speed": self.speed}


def teacher(name):
    return lambda seed: RULES.players[name](seed, RULES.slips)


def learn(text, folder, **options):
    """The brain, and what `learn` warned of."""
    log = folder / "log.csv"
    log.write_text(text, encoding="utf-8")
    with warnings.catch_warnings(record=True) as warned:
        warnings.simplefilter("always")
        brain = npcsmith.learn(log, "action", episode="episode", **options)
    return brain, [str(each.message) for each in warned]


def play_export(brain, folder, rules=RULES):
    npcsmith.export(brain, "python", folder / "npc.py")
    exported = runpy.run_path(str(folder / "npc.py"))

    def player(seed):
        npc, random = exported["Brain"](), Random(f"npc {seed}").random
        if brain.needs_random:
            return lambda state: {"action": npc.decide(state, random())}
        return lambda state: {"action": npc.decide(state)}

    return play_games(rules, player, NEW_GAMES)


def imitation_row(name, brain, folder):
    taught = conduct(RULES.actions, play_games(RULES, teacher(name), NEW_GAMES))
    played = play_export(brain, folder)
    dicing = replace(brain, controls={"action": Controls(temperature=1.0)})
    npc, mixed = (conduct(RULES.actions, each) for each in (played, play_export(dicing, folder)))
    return [
        name,
        brain.size,
        f"{agreement(RULES, name, played):.1%}",
        f"{mix_distance(npc, taught):.3f}",
        f"{mix_distance(mixed, taught):.3f}",
        f"{npc.outcome[WON]:.1f}% / {taught.outcome[WON]:.1f}%",
    ]


def imitation(folder):
    rows = [
        imitation_row(name, learn(arena_log(name), folder)[0], folder) for name in RULES.players
    ]
    header = ["Teacher", "Size", "Agrees with the script", "Mix distance, highest"]
    print_table([*header, "Mix distance, weighted", "Games won, NPC / teacher"], rows)


def leaky_log(rules, seeds):
    """The aggressive player's games, with each state written down after the action."""
    episodes = []
    for seed, episode in zip(seeds, play_games(rules, teacher("aggressive"), seeds), strict=True):
        game, after = rules.start(seed), []
        for choice in episode.choices:
            game.act(choice)
            after.append(game.state())
        episodes.append(replace(episode, states=after))
    return log_text(episodes)


def leak(folder):
    rules = replace(RULES, start=ArenaWithSpeed)
    unseen = folder / "unseen.csv"
    unseen.write_text(leaky_log(rules, range(21, 41)), encoding="utf-8")
    rows = []
    for title, lag in ("state logged after the action", 0), ("the same log with `--lag 1`", 1):
        brain, warned = learn(leaky_log(rules, range(1, 21)), folder, lag=lag)
        played = play_export(brain, folder, rules)
        npc = conduct(rules.actions, played)
        rows.append(
            [
                title,
                "yes" if any("my_speed" in each for each in warned) else "no",
                f"{npcsmith.check(brain, unseen).accuracy:.1%}",
                f"{agreement(rules, 'aggressive', played):.1%}",
                f"{npc.outcome[WON]:.1f}%",
                npc.stuck,
            ]
        )
    header = ["Aggressive, learned from", "`learn` names it", "Accuracy on 20 more such games"]
    print_table([*header, "Agrees with the script", "Games won", "Longest stuck (steps)"], rows)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        imitation(Path(scratch))
        leak(Path(scratch))
