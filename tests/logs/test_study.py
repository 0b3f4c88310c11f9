"""The audit, on simulated logs."""

import numpy as np
import pytest

from npcsmith.errors import NpcsmithError, OptionError
from npcsmith.logs.finding import summarise
from npcsmith.logs.study import study

ROWS = 2000


def about(findings, kind):
    return [finding.column for finding in findings if finding.kind == kind]


def test_bookkeeping_is_left_out_and_the_game_is_not(table):
    draw = np.random.default_rng(0)
    row = np.arange(ROWS)
    recording = {
        "Bild": row,
        "zeit": row / 50,
        "frameCount": row % 300 * 5,
        "time": np.cumsum(draw.uniform(0.01, 0.1, ROWS)),
        "when": 1_700_000_000 + row // 60,
        "saved": [f"2025-01-02 10:{n // 60:02}:00" for n in row],
        "key": [f"k{n:x}" for n in draw.permutation(ROWS)],
        "session_id": row // 500 * 17,
        "version": ["v1"] * ROWS,
    }
    game = {
        "hp": ROWS - row,
        "along": np.cumsum(draw.uniform(0, 2, ROWS)),
        "track_position": row * 0.5,
        "kills": row // 90,
        "time_since_hit": row % 40,
        "move_id": draw.integers(0, 30, ROWS),
        "run": draw.uniform(0, 5, ROWS),
    }
    path = table(**recording, **game, action=draw.choice(["a", "b"], ROWS))
    found = study(path, action=["action"])
    assert found.inputs == tuple(game)
    notes = {finding.column: str(finding) for finding in found.findings}
    assert [name for name in recording if f"--keep {name}" not in notes[name]] == ["key"]
    assert "log it as a number" in notes["key"]  # it has more values than an input may
    assert "--episode session_id" in notes["session_id"]
    assert study(path, action=["action"], keep=["time"]).inputs == ("time", *game)


def test_buttons(table):
    path = table(
        hp=[5, 6, 7, 8], pA=[0, 1, 0, 1], pB=["", "True", "", ""], pStart=[0] * 4, pos=[2, 3, 2, 5]
    )
    found = study(path, action=["p[A-Z]*"])
    assert (found.actions, found.inputs) == (("pA", "pB"), ("hp", "pos"))
    assert found.log.column("pB").labels == ("False", "True")
    assert about(found.findings, "unused-action") == ["pStart"]
    assert about(found.findings, "empty-action") == ["pB"]
    assert study(path, action=["p*"], ignore=["pos"]).actions == ("pA", "pB")


def test_an_empty_action_is_none(table):
    found = study(table(hp=[5, 6, 7], action=["jump", "", "duck"]), action=["action"])
    assert found.log.column("action").labels == ("jump", "none", "duck")


def test_rare_actions_conflicts_and_gaps(table):
    path = table(
        x=[2] * 100 + [3] * 100,
        y=[""] * 100 + ["inf"] * 100,
        reward=range(200),
        action=["a"] * 70 + ["b"] * 125 + ["c"] * 5,
    )
    said = {f.kind: str(f) for f in study(path, action=["action"], ignore=["reward"]).findings}
    assert "`c` (5 rows)" in said["rare-action"] and "`b`" not in said["rare-action"]
    assert "at most 82.5%" in said["conflict"]
    assert "no value on 100 rows" in said["gaps"] and "infinite on 100 rows" in said["gaps"]
    rewarded = study(path, action=["action"], reward="reward")
    assert rewarded.inputs == ("x", "y") and not about(rewarded.findings, "conflict")


def test_many_constants_make_one_line(table):
    found = study(table(**{n: [7] * 40 for n in "abcde"}, action="xy" * 20), action=["action"])
    assert sum("never change" in line for line in summarise(found.findings)) == 1


def test_a_vector_is_ignored_by_its_own_name(save):
    path = save("pos,hp,action\n(1, 2),5,a\n(3, 4),6,b\n")
    assert study(path, action=["action"], ignore=["pos"]).inputs == ("hp",)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"action": ["acton"]}, "Did you mean `action`"),
        ({"ignore": ["ster"]}, "Did you mean `steer`"),
        ({"keep": ["ster"]}, "Did you mean `steer`"),
        ({"episode": "ster"}, "Did you mean `steer`"),
        ({"reward": "ster"}, "Did you mean `steer`"),
        ({"reward": "word"}, "a reward is a number"),
        ({"action": ["same"]}, "single action"),
        ({"action": ["word"]}, "the limit is 256"),
        ({}, "limit for an input is 1,000.*--ignore word"),
    ],
)
def test_clear_errors(table, options, message):
    row = np.arange(3000)
    words = [f"w{n % 1200}" for n in row]
    path = table(steer=np.sin(row % 50), same=row * 0, word=words, action=row % 2)
    with pytest.raises(NpcsmithError, match=message):
        study(path, **{"action": ["action"], **options})


def test_a_column_has_one_use(table):
    with pytest.raises(OptionError, match="own column"):
        study(table(hp=[5, 6], action="ab"), action=["action"], episode="action")


@pytest.mark.parametrize("twin", ["CAFÉ", "cafe\u0301", "\uff43afé"])
def test_text_values_that_look_alike_are_one_value(save, twin):
    rows = "".join(f"{place},{action}\n" for place in ("café", twin, "inn") for action in "ab")
    log = study(save("place,action\n" + rows), action=["action"]).log
    assert log.column("place").labels == ("café", "inn")
    assert "is read as `café`" in log.warnings[0]


def test_players_who_take_turns_are_ids_and_weapons_are_not(table):
    draw, row = np.random.default_rng(0), np.arange(ROWS)
    seat = row // 250 * 2 + row % 2
    ids = {
        "by": [f"Anna {chr(65 + n)}" for n in seat],
        "owner_id": seat * 13,
        "token": [["9f4df6d4f7", "8d783becfb"][n % 2] for n in row],
        "player_id": row % 2 + 7,
        "userName": [["ann", "bob", "cyd"][n % 3] for n in row],
    }
    game = {
        "weapon": draw.choice(list("abcdefghijkl"), ROWS),
        "level": [f"cave {n // 250}" for n in row],
        "player": [["white", "black"][n % 2] for n in row],
        "player_hp": draw.integers(0, 9, ROWS),
    }
    found = study(table(**ids, **game, action=draw.choice(["a", "b"], ROWS)), action=["action"])
    assert (about(found.findings, "id"), found.inputs) == ([*ids], (*game,))


def test_a_clock_that_restarts_is_known_by_name_or_else_questioned(table):
    draw = np.random.default_rng(0)
    laps = np.concatenate([np.cumsum(draw.uniform(0.01, 0.03, n)) for n in (600, 750, 650)])
    path = table(
        curLapTime=laps,
        runde=laps,
        stint=np.arange(ROWS) % 300 // 2 * 0.04,
        track_pos=laps * 30,
        speed=np.abs(np.cumsum(draw.normal(size=ROWS))),
        action=draw.choice(["a", "b"], ROWS),
    )
    found = study(path, action=["action"])
    assert about(found.findings, "counter") == ["runde", "stint"]
    assert found.clock.name == "curLapTime"
    assert found.inputs == ("runde", "stint", "track_pos", "speed")
    assert "runde" not in about(study(path, action=["action"], keep=["runde"]).findings, "counter")


def test_a_speed_that_rises_evenly_is_no_clock(table):
    actions = np.random.default_rng(0).choice(["run", "jump"], ROWS)
    path = table(game_speed=6 + 0.003 * np.arange(ROWS), tick=np.arange(ROWS), action=actions)
    assert study(path, action=["action"]).inputs == ("game_speed",)


def test_whole_numbers_on_a_scale_are_an_amount_and_the_ids_of_moves_are_not(table):
    draw = np.random.default_rng(0)
    ball, ids = draw.uniform(0, 200, ROWS), draw.permutation(60)
    scales = {
        "on_grid": draw.integers(4, 60, ROWS) * 5,
        "drifting": np.abs(np.cumsum(draw.integers(-3, 4, ROWS)) % 200 - 100),
        "following": (ball + draw.normal(0, 9, ROWS)).clip(0, 200).astype(int),
    }
    names = {
        "move": ids[(ball * 0.3).astype(int)],
        "held": draw.integers(0, 56, ROWS // 10).repeat(10),
        "spell": draw.choice(draw.choice(90, 25, replace=False) * 100, ROWS),
        "gear": (ball // 40).astype(int) * 5,
    }
    path = table(ball=ball, **scales, **names)
    found = study(path, action=[*scales, *names])
    assert (found.amounts, found.actions) == ((*scales,), (*names,))
    assert found.log.column("on_grid").values.tolist() == scales["on_grid"].tolist()
    assert study(path, action=["on_grid"], keep=["on_grid"]).amounts == ()
