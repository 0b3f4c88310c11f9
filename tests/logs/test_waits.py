"""Pauses and thinking time are left out, and waiting that is play stays. All logs are simulated."""

import warnings
from random import Random

import pytest

import npcsmith
from npcsmith.analysis.differences import compare
from npcsmith.brain.file import parse_brain
from npcsmith.brain.log_reading import read_numbered_play
from npcsmith.logs.study import study
from support.samples import write_log


def catcher(pauses=(), key="none", flag=False):
    """A basket follows falling fruit. `pauses` maps a step to the rows for which it is frozen."""
    random, rows, basket, fruit, pauses = Random(2), [], 0, 0, dict(pauses)
    for step in range(1500):
        fruit = random.randint(-40, 40) if step % 25 == 0 else fruit
        gap = fruit - basket
        action = "right" if gap > 3 else "left" if gap < -3 else "none"
        row = {"game": step // 500, "gap": gap, "drop": 25 - step % 25, "action": action}
        rows.append(row | {"paused": False} if flag else row)
        frozen = row | {"action": key or action} | ({"paused": True} if flag else {})
        rows += [frozen] * pauses.get(step, 0)
        basket += {"left": -3, "none": 0, "right": 3}[action]
    return rows


def walker(wait, slide=0):
    """Steps to a goal on a board, after `wait(random)` idle rows. A step takes `slide` rows."""
    random, rows = Random(3), []
    for game in range(40):
        x, y = random.randint(-5, 5), random.randint(-5, 5)
        while x or y:
            moves = {"east": x, "west": -x, "north": y - 0.5, "south": -y - 0.5}
            move = max(moves, key=moves.get)
            state = {"game": game, "to_x": x, "to_y": y, "sliding": 0}
            rows += [state | {"action": "none"}] * wait(random) + [state | {"action": move}]
            rows += [state | {"sliding": at + 1, "action": "none"} for at in range(slide)]
            x, y = (
                x - (move == "east") + (move == "west"),
                y - (move == "north") + (move == "south"),
            )
    return rows


def studied(tmp_path, rows, **options):
    log = write_log(tmp_path / "log.csv", rows)
    found = study(log, action=["action"], episode="game", **options)
    return found, " ".join(str(each) for each in found.findings if each.kind == "pause")


def learned(tmp_path, rows, **options):
    with warnings.catch_warnings(action="ignore"):
        log = write_log(tmp_path / "log.csv", rows)
        return npcsmith.learn(log, "action", episode="game", **options)


@pytest.mark.parametrize("how", [{}, {"key": None}, {"key": "menu"}, {"flag": True}])
def test_pauses_are_named_and_cut_out_of_their_episodes(tmp_path, how):
    rows = catcher({101: 900, 702: 900, 1226: 900}, **how)
    found, said = studied(tmp_path, rows)
    assert "3 pauses (rows 10" in said
    assert 1500 <= len(found.log) <= 1503
    assert found.log.starts.sum() == 3
    assert len(studied(tmp_path, rows, keep=["action"])[0].log) == len(rows)


def test_a_pause_is_not_learned_and_later_commands_leave_it_out_too(tmp_path):
    brain = learned(tmp_path, rows := catcher({101: 900, 726: 1400}))
    for row in catcher():
        assert brain.npc().decide(row) == row["action"]
    assert npcsmith.check(brain, tmp_path / "log.csv").accuracy > 0.99
    assert compare(brain, brain, tmp_path / "log.csv").before.accuracy > 0.99
    log, numbers = read_numbered_play(brain, tmp_path / "log.csv")
    assert log.column("gap").values.tolist() == [rows[number - 1]["gap"] for number in numbers]


@pytest.mark.parametrize("slide", [0, 4])
def test_the_npc_makes_the_moves_of_a_player_who_thinks(tmp_path, slide):
    rows = walker(lambda random: random.randint(5, 50), slide)
    assert "thinking time" in studied(tmp_path, rows)[1]
    moves, mover = [row for row in rows if row["action"] != "none"], learned(tmp_path, rows)
    # One formula for all directions breaks ties in its own way.
    for row in moves:
        x, y = row["to_x"], row["to_y"]
        assert {"east": x, "west": -x, "north": y, "south": -y}[mover.npc().decide(row)] > 0
    brain = learned(tmp_path, rows, move="none")
    assert sum(brain.npc().decide(row) == row["action"] for row in moves) > 0.97 * len(moves)
    assert npcsmith.check(brain, tmp_path / "log.csv").accuracy > 0.97


def ambusher():
    """Lies still, anywhere, until prey turns up."""
    random, rows = Random(4), []
    for game in range(12):
        for _ in range(3):
            lair = {"game": game, "x": random.randrange(1000), "prey": 99}
            rows += [lair | {"action": "wait"}] * random.randint(40, 300)
            for step in range(20):
                run = {"x": lair["x"] + step, "prey": 20 - step}
                rows.append(lair | run | {"action": "run" if step < 15 else "bite"})
    return rows


def bus():
    """Halts for a set time at each stop, and for good at the last."""
    random, rows = Random(5), []
    for game in range(6):
        x = random.randrange(100)
        for halt in 45, 45, 45, 200:
            rows += [{"game": game, "x": (x := x + 1), "action": "drive"} for _ in range(60)]
            rows += [{"game": game, "x": x + 1, "action": "idle"}] * halt
    return rows


def idler():
    """Does nothing for long stretches of a game that goes on."""
    return [row | {"action": "none"} if at % 300 < 200 else row for at, row in enumerate(catcher())]


@pytest.mark.parametrize("play", [ambusher, bus, idler, catcher, lambda: walker(lambda _: 20)])
def test_waiting_that_is_play_stays(tmp_path, play):
    found, said = studied(tmp_path, rows := play())
    assert (len(found.log), said) == (len(rows), "")


def test_a_comparison_sees_the_game_move_by_the_inputs_that_stand_as_comments(tmp_path):
    rows = [row | {"wind": at} for at, row in enumerate(catcher({101: 900, 726: 1400}))]
    brain = parse_brain(
        "format = 1\n[log]\nskip_waits = true\n[inputs]\ngap = {}\ndrop = {}\n# wind = {}\n"
        '[scores.action]\nnone = "3"\nleft = "-gap"\nright = "gap"\n'
    )
    log = write_log(tmp_path / "log.csv", rows)
    assert compare(brain, brain, log).before.rows == npcsmith.check(brain, log).rows == len(rows)
