"""`tune`, in games that take a moment."""

import json
import random
import re
import sys
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.spaces import Box, Discrete

import npcsmith
from npcsmith.games.game import Episode
from npcsmith.simulate.cast import Played
from npcsmith.tuner.trials import _liveliness
from support.samples import run, words, write_log

HEAD = """format = 1
[inputs]
x = { min = 0, max = 100 }  # in pixels
ball = { min = 0, max = 100 }
# wind = { min = -1, max = 1 }
"""
NEVER = f'{HEAD}[scores.action]\nstay = "1"\nleft = "0"\nright = "0"\n'
GOOD = f'{HEAD}[scores.action]\nstay = "5"\nleft = "x - ball"\nright = "ball - x"\n'
EDITED = f'''{HEAD}[params]
zeal = {{ value = 1, min = 0, max = 2 }}
[scores.action]
stay = "pin(5)"  # as the director wants it
left = """
    x - ball      # the gap
    + zeal - 30"""
right = "ball - x - 30"
'''
CATCH = ("--env", "Catch-v0", "--jobs", 1)


class Catch(gymnasium.Env):
    """Ten steps to get under a ball. Only the last is rewarded."""

    observation_space, action_space = Box(-200, 200, (3,), float), Discrete(3)
    observation_names, action_names = ("x", "ball", "wind"), ("left", "stay", "right")
    seeds, last_game = (), None

    def reset(self, *, seed=None, options=None):
        Catch.seeds += (seed,)
        if len(Catch.seeds) == Catch.last_game:
            raise KeyboardInterrupt
        dice = random.Random(seed)
        self.seen, self.steps = np.array([50, dice.uniform(0, 100), dice.uniform(-1, 1)]), 0
        return self.seen, {}

    def step(self, action):
        self.seen[0] += 8 * (action - 1)
        self.steps += 1
        return self.seen, self.steps == 10 and self.reward(), self.steps == 10, False, {}

    def reward(self):
        return won(self)


def won(game):
    return abs(game.seen[0] - game.seen[1]) < 9


class Throw(Catch):
    """One number to get right, which the wind moves. The return is the miss."""

    action_space, action_names = Box(-500, 500, (1,)), None

    def step(self, action):
        return self.seen, abs(action[0] - self.seen[1] + 30 * self.seen[2]), True, False, {}


gymnasium.register("Catch-v0", Catch)
gymnasium.register("Throw-v0", Throw)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Catch, "seeds", ())


def tune(text, *options, status=0):
    Path("in.toml").write_text(text)
    return words(run("tune", "in.toml", *options, "-o", "out.toml", status=status))


def mean_return(*options, place=CATCH):
    played = run("play", "out.toml", *place, "--games", 400, "--json", *options)
    return json.loads(played.stdout)["outcomes"]["return"]["mean"]


def test_a_brain_that_never_acts_learns_to_win_within_its_budget():
    said = tune(NEVER, *CATCH, "--maximize", "return", "--max-size", 6)
    assert 1900 < len(Catch.seeds) <= 2000
    fresh = Catch.seeds[-80:]
    assert Catch.seeds[-160:-80] == fresh
    assert not {*fresh} & {*Catch.seeds[:-160]}
    assert mean_return() > 0.8
    assert npcsmith.load("out.toml").size <= 6
    assert "Learning curve" in said
    assert re.search(r"now (rises|falls) with", said)


def test_liveliness_favours_using_every_action():
    def liveliness(actions):
        return _liveliness(Played({}, [Episode([], [{"action": x} for x in actions], {})]))

    assert liveliness("aaaaaaa") == 0 < liveliness("aaabbbb") < liveliness("abababa")
    assert liveliness("abababa") < liveliness("abcabca")


def test_pins_comments_and_knobs_stay_and_the_seed_settles_the_result():
    np.random.seed(5)
    tune(EDITED, *CATCH, "--maximize", "return", "--budget", 1000)
    assert np.random.random() == np.random.RandomState(5).random()
    first = Path("out.toml").read_text()
    assert mean_return() > 0.8
    for kept in ("# in pixels", 'stay = "pin(5)"  # as the director', "# the gap", "+ zeal "):
        assert kept in first
    assert npcsmith.load("out.toml").params == npcsmith.load("in.toml").params
    tune(EDITED, *CATCH, "--maximize", "return", "--budget", 1000)
    assert Path("out.toml").read_text() == first


def test_an_amount_gains_the_input_that_it_lacked():
    place = "--env", "Throw-v0", "--jobs", 1
    said = tune(f'{HEAD}[amounts]\npower = "ball"\n', *place, "--minimize", "return")
    assert mean_return(place=place) < 1.5
    assert "`wind` too, which the game must pass" in said


def test_a_brain_that_cannot_be_beaten_stays_as_it_was():
    said = tune(GOOD, *CATCH, "--maximize", "return", "--budget", 250)
    assert Path("out.toml").read_text() == GOOD
    assert "Nothing clearly beat the brain" in said


def test_ctrl_c_keeps_the_best_so_far(monkeypatch):
    monkeypatch.setattr(Catch, "last_game", 700)
    assert "Stopped after 699 games" in tune(EDITED, *CATCH, "--maximize", "return")
    assert mean_return() > 0.7


def test_a_game_that_fails_late_costs_no_work(monkeypatch):
    monkeypatch.setattr(Catch, "reward", lambda game: 1 / (len(Catch.seeds) != 700) * won(game))
    Path("in.toml").write_text(EDITED)
    failed = run("tune", "in.toml", *CATCH, "--maximize", "return", "-o", "out.toml", status=1)
    assert "ZeroDivisionError" in failed.output
    assert mean_return() > 0.7


def test_given_a_log_it_stays_like_the_player():
    """The player throws a little too hard."""
    dice = random.Random(0)
    states = [
        {"x": 50, "ball": dice.uniform(0, 100), "wind": dice.uniform(-1, 1)} for _ in range(99)
    ]
    rows = [{**each, "power": each["ball"] - 30 * each["wind"] + 4} for each in states]
    log, errors = write_log(Path("log.csv"), rows), []
    for logs in ([], [log]):
        place = "--env", "Throw-v0", "--jobs", 1, "--budget", 500
        said = tune(f'{HEAD}[amounts]\npower = "ball"\n', *logs, *place, "--minimize", "return")
        errors.append(npcsmith.check(npcsmith.load("out.toml"), log).amounts["power"].mae)
    assert errors[1] < errors[0] - 0.3
    assert re.search(r"power: R2 0\.\d+ -> 0\.9", said)


def test_levels_have_their_means_and_one_out_of_reach_is_said_to_be():
    asked = {"easy": 0.5, "hard": 0.8, "godlike": 1.5}
    levels = [x for name, mean in asked.items() for x in ("--level", f"{name}={mean}")]
    said = tune(GOOD, *CATCH, "--outcome", "return", *levels, "--budget", 1500)
    assert len(Catch.seeds) <= 1500
    for name in ("easy", "hard"):
        assert mean_return("--variant", name) == pytest.approx(asked[name], abs=0.08)
    assert re.findall(r"`(\w+)` is out of reach", said) == ["godlike"]
    assert mean_return() == mean_return("--variant", "godlike") == 1


def test_ctrl_c_keeps_every_level_as_it_stands(monkeypatch):
    options = *CATCH, "--outcome", "return", "--level", "easy=0.5", "--level", "hard=0.8"
    monkeypatch.setattr(Catch, "last_game", 20)
    assert "before any level was found" in tune(GOOD, *options)
    assert Path("out.toml").read_text() == GOOD
    monkeypatch.setattr(Catch, "last_game", 920)
    assert "from 899 games" in tune(GOOD, *options)
    for name, asked in {"easy": 0.5, "hard": 0.8}.items():
        assert mean_return("--variant", name) == pytest.approx(asked, abs=0.1)


def test_levels_are_found_in_a_linked_game_that_sets_a_variant_itself():
    text = (
        f"{GOOD}[params]\nslips = {{ value = 0, min = 0, max = 1 }}\n[variants.easy]\nslips = 0\n"
    )
    Path("old.toml").write_text(text := f'{text}[weakness]\nslips = "slips"\n')
    run("export", "old.toml", "--link", "-o", "npc.py")
    Path("game.py").write_text(
        "from npc import Brain\nnpc = Brain()\nnpc.use_variant('easy')\nwhile True:\n"
        "    npc.next_game()\n"
        "    moves = [npc.decide({'x': 0, 'ball': 50}) for _ in range(20)]\n"
        "    npc.end_game({'hits': moves.count('right')})"
    )
    game = "--run", f'"{sys.executable}" game.py', "--jobs", 1
    tune(text, *game, "--outcome", "hits", "--level", "easy=15", "--budget", 200)
    assert 0.2 < npcsmith.load("out.toml").variants["easy"]["slips"] < 0.6


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("", "Give either --maximize"),
        ("--outcome return", "Give either --maximize"),
        ("--maximize retrun", "Did you mean `return`?"),
        ("--outcome return --level easy", "as in easy=0.3"),
        ("--outcome return --level a=1 --level a=2", "a name of its own"),
        ("--outcome return --level a=30%", "a plain number"),
        ("--outcome return --level a=1 --max-size 3", "changes no formula"),
        ("--maximize return --pin lefft", "Did you mean `left`?"),
        ("--maximize return --pin action", "no number to tune"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_written(options, message):
    assert message in tune(GOOD, *CATCH, *options.split(), status=1 if "no num" in message else 2)
    assert not Path("out.toml").exists()
