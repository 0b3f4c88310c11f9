"""Taking over against recording more: python benchmarks/correcting.py [SEED]...

A simulated person drives a night road, with gusts, bends and about three deer a minute. A brain is
learned from a short recording. Then, for three rounds, the person watches it through the editor's
link, takes over only when it goes wrong, and accepts the first proposal of "Learn from my
corrections". Beside that, `learn` gets longer and longer recordings of the same person. A first
brain with a skill over 50 has little to gain, and is only listed.
"""

import runpy
import sys
import tempfile
import time
import warnings
from contextlib import chdir, closing
from itertools import chain
from pathlib import Path
from random import Random
from statistics import fmean

from measuring import print_table

import npcsmith
from npcsmith.editor.studio import Studio
from npcsmith.games.game import Episode, log_text

ACTIONS = "left", "straight", "right", "brake"
STEPS, FIRST_ROWS, GAMES_A_ROUND, TEST_GAMES = 3600, 600, 2, 40
SLIPS, PATIENCE, HOLD = 0.03, 4, 12


class Road:
    """The score is the steps driven before leaving the road or hitting a deer."""

    def __init__(self, seed):
        self.dice, self.steps, self.is_over = Random(seed), 0, False
        self.offset = self.drift = self.bend = 0.0
        self.speed, self.deer = 1.0, 100.0

    def state(self):
        return {name: getattr(self, name) for name in ("offset", "drift", "bend", "speed", "deer")}

    def act(self, action):
        dice = self.dice
        self.bend = dice.uniform(-1, 1) if dice.random() < 0.01 else self.bend
        gust = dice.choice([-0.06, 0.06]) if dice.random() < 0.002 else 0
        self.drift += {"left": -0.006, "right": 0.006}.get(action, 0) + gust
        self.drift += 0.003 * self.bend * self.speed + dice.gauss(0, 0.001)
        self.drift *= 0.8 if action == "brake" else 0.99
        self.offset += self.drift
        self.speed = min(max(self.speed + (-0.06 if action == "brake" else 0.02), 0.2), 1)
        if self.deer < 100 or dice.random() < 0.0008:
            self.deer = min(self.deer, 40) - self.speed
        is_hit, self.steps = self.deer <= 0 and self.speed > 0.6, self.steps + 1
        self.deer = 100.0 if self.deer <= 0 else self.deer
        self.is_over = is_hit or abs(self.offset) > 1 or self.steps == STEPS


def wanted(state):
    if state["deer"] < 16 and state["speed"] > 0.35:
        return "brake"
    lean = state["offset"] + 12 * state["drift"]
    return "left" if lean > 0.15 else "right" if lean < -0.15 else "straight"


def by_hand(state, dice):
    return dice.choice(ACTIONS) if dice.random() < SLIPS else wanted(state)


def drive(seed, decide):
    road, episode = Road(seed), Episode([], [], {})
    while not road.is_over:
        episode.states.append(road.state())
        episode.choices.append({"action": (action := decide(road.state()))})
        road.act(action)
    return episode


def mean_steps(new_driver):
    return fmean(len(drive(-1 - seed, new_driver()).states) for seed in range(TEST_GAMES))


def learned(seed, rows):
    dice, episodes = Random(seed), []
    while (left := rows - sum(len(each.states) for each in episodes)) > 0:
        whole = drive(dice.getrandbits(30), lambda state: by_hand(state, dice))
        episodes.append(Episode(whole.states[:left], whole.choices[:left], {}))
    Path("play.csv").write_text(log_text(episodes))
    return npcsmith.learn("play.csv", "action", episode="episode")


def supervise(npc, dice):
    """One game. The person takes over once the NPC has not done as they would for a few steps."""
    wrong = held = 0

    def decide(state):
        nonlocal wrong, held
        action = npc.decide(state)
        wrong = wrong + 1 if action != wanted(state) else 0
        held = HOLD if wrong >= PATIENCE else held - 1
        if held > 0:
            npc.correct(action := by_hand(state, dice))
        return action

    npc.next_game()
    steps = len(drive(dice.getrandbits(30), decide).states)
    npc.end_game({"steps": steps})
    return steps


def rounds(brain, seed, skill):
    npcsmith.save(brain, "driver.toml")
    dice, watched = Random(f"watching {seed}"), FIRST_ROWS
    with closing(Studio(Path("driver.toml"), [])) as studio:
        for number in 1, 2, 3:
            # A round may have added an action, which needs a new export.
            npcsmith.export(brain, "python", "driver.py", link=True)
            studio.go_live(None) if number == 1 else time.sleep(0.5)
            stand_in = runpy.run_path("driver.py")
            npc = stand_in["Brain"]()
            watched += sum(supervise(npc, dice) for _ in range(GAMES_A_ROUND))
            npc.next_game()
            stand_in["NpcsmithLink"].connection.close()
            rows = FIRST_ROWS + studio.now(revision := studio.status()["revision"], 0)["corrected"]
            studio.start(revision, "teach")
            while "proposals" not in (job := studio.status()["job"]):
                time.sleep(0.1)
            if job["proposals"]:
                studio.accept(0)
                studio.save()
            brain = npcsmith.load("driver.toml")
            yield f"Round {number}", rows, watched, skill(brain), brain.size


def recordings(seed, skill):
    for rows in (FIRST_ROWS * 2**n for n in range(1, 7)):
        found = skill(brain := learned(seed, rows))
        yield "More recording", rows, rows, found, brain.size
        if found >= 90:
            return


def main(seeds):
    warnings.simplefilter("ignore")  # short recordings draw many
    dice = Random(0)
    low = mean_steps(lambda: lambda state: dice.choice(ACTIONS))
    high = mean_steps(lambda: lambda state: by_hand(state, dice))

    def skill(brain):
        return round(100 * (mean_steps(lambda: brain.npc().decide) - low) / (high - low))

    print(f"Mean steps: {low:.0f} at random, and {high:.0f} for the person.")
    for seed in seeds:
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            header = [f"Seed {seed}", "Rows by hand", "Steps at the screen", "Skill", "Size"]
            start = skill(brain := learned(seed, FIRST_ROWS))
            first = "First recording", FIRST_ROWS, FIRST_ROWS, start, brain.size
            rest = chain(rounds(brain, seed, skill), recordings(seed, skill)) if start <= 50 else ()
            print_table(header, chain([first], rest))


if __name__ == "__main__":
    main([int(each) for each in sys.argv[1:]] or range(5))
