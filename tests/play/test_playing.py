import re
from xml.etree import ElementTree

import pytest

import npcsmith
from npcsmith.analysis.conduct import mix_distance
from npcsmith.games.arena_players import RULES
from npcsmith.games.game import Episode
from npcsmith.simulate.playing import agreement, conduct, npc_player, play_games
from support.places import DATASETS
from support.samples import run

AGGRESSIVE = """format = 1
[inputs]
my_x = {}
opp_x = {}
[scores.action]
move_forward = "0.5"
punch = "abs(my_x - opp_x) <= 150"
"""


@pytest.fixture
def brain(tmp_path):
    path = tmp_path / "npc.toml"
    path.write_text(AGGRESSIVE)
    return path


def episode(letters):
    names = {"p": "punch", "b": "block"}
    return Episode([], [{"action": names[each]} for each in letters], {"score": len(letters)})


def test_conduct_is_counted_within_games():
    found = conduct(RULES.actions, [episode("ppbbb"), episode("bbp")])
    assert (found.outcome, found.switching, found.stuck) == ({"score": 4}, 2 / 6, 3)
    assert mix_distance(found, conduct(RULES.actions, [episode("p")])) == 5 / 8


@pytest.mark.parametrize("name", RULES.players)
def test_a_scripted_player_slips_as_often_as_it_is_told(name):
    played = play_games(RULES, lambda seed: RULES.players[name](seed, 0.15), range(20))
    assert agreement(RULES, name, played) == pytest.approx(0.85, abs=0.02)


def test_a_brain_learned_through_slips_plays_as_the_player_meant_to():
    log = DATASETS / "arena_aggressive.csv"
    brain = npcsmith.learn(str(log), "action", episode="episode")
    played = play_games(RULES, lambda seed: npc_player(brain, seed), range(100, 103))
    assert agreement(RULES, "aggressive", played) >= 0.95


def test_a_copy_of_the_script_plays_its_very_games(brain, tmp_path):
    log = tmp_path / "npc.csv"
    printed = run("play", brain, "--game", "arena", "--games", 3, "--log", log).stdout
    assert "`aggressive` player" in printed and "100.0% of steps" in printed
    rows = [line.split()[-3:] for line in printed.splitlines() if line.startswith("  ")][1:]
    assert len(rows) == 8 and all(npc == no_slips for npc, _, no_slips in rows)
    assert npcsmith.check(npcsmith.load(brain), log).accuracy == 1


def test_the_seed_decides_the_games(brain):
    brain.write_text(AGGRESSIVE + '[controls.action]\nselect = "weighted"')
    first, again, other = (
        run("play", brain, "--game", "arena", "--games", 1, "--seed", n).stdout for n in (1, 1, 2)
    )
    assert first == again != other


def test_the_replay_ends_on_the_health_that_the_game_ended_with(brain, tmp_path):
    replay = tmp_path / "replay.svg"
    printed = run("play", brain, "--game", "arena", "--games", 1, "--replay", replay).stdout
    leads = []
    for panel in ElementTree.parse(replay).findall("{*}g"):
        bars = [each[0] for each in panel if each.get("y") == "20" and len(each)]
        theirs, mine = (int(bar.get("values").split(";")[-1]) for bar in bars)
        leads.append(mine - theirs)
    npc, player = re.search(r"hit points\) +(\S+) +(\S+)", printed).groups()
    assert leads == [float(player), float(npc)]


def test_the_garden_can_be_played(brain, tmp_path):
    brain.write_text('format = 1\n[inputs]\ngrass = {}\n[scores.action]\nup = 0.5\neat = "grass"')
    options = "--games", 2, "--player", "random", "--replay", tmp_path / "garden.svg"
    printed = run("play", brain, "--game", "garden", *options).stdout
    assert re.search(r"mushrooms eaten +0\.0 +[1-9]", printed)


def test_a_brain_that_senses_rabbits_plays_the_fox(brain):
    brain.write_text('format = 1\n[inputs]\nrabbit = {}\n[scores.action]\nup = 0.5\neat = "rabbit"')
    assert "rabbits eaten" in run("play", brain, "--game", "garden", "--games", 1).stdout
    unknown = run("play", brain, "--game", "garden", "--player", "fix", status=2)
    assert "Did you mean `fox`?" in unknown.stderr


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (("my_x", "myx"), "no input `myx`. Did you mean `my_x`?"),
        (("punch", "kick"), "no action `kick`"),
        (("scores.action", "scores.move"), "its action column is `action`"),
    ],
)
def test_a_brain_for_another_game_is_refused(brain, change, message):
    brain.write_text(AGGRESSIVE.replace(*change))
    assert message in run("play", brain, "--game", "arena", status=1).stderr


def test_no_file_of_the_designers_is_replaced(brain):
    run("play", brain, "--game", "arena", "--log", brain, status=1)
    run("play", brain, "--game", "arena", "--replay", brain, status=2)
    assert brain.read_text() == AGGRESSIVE
