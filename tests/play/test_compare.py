import json

import numpy as np
import pytest

from support.lessons import write_columns
from support.samples import run


def patrol(rows=400):
    """A simulated guard who walks two sides of a square, six steps and then a rest of two."""
    along = np.random.default_rng(0).uniform(0, 200, rows).round(1)
    return {
        "episode": np.arange(rows) // 80,
        "x": np.minimum(along, 100),
        "y": np.maximum(along - 100, 0).round(1),
        "floor": ["stone", "wood"] * (rows // 2),
        "action": (["walk"] * 6 + ["rest"] * 2) * (rows // 8),
    }


@pytest.fixture
def compared(tmp_path):
    def compare(npc, *options, player=None, status=0):
        logs = {"player.csv": player or patrol(), "npc.csv": npc}
        paths = [write_columns(tmp_path / name, columns) for name, columns in logs.items()]
        result = run("compare", *paths, "--action", "action", *options, status=status)
        return json.loads(result.stdout) if "--json" in options else result

    return compare


def test_a_copy_of_the_player_differs_in_nothing(compared):
    found = compared(patrol(), "--json")
    assert found["player"] == found["npc"]
    assert found["npc"]["mix"] == {"action": {"walk": 0.75, "rest": 0.25}}
    assert found["npc"]["lasting"]["action"]["walk"] == {"runs": 50, "mean": 6, "longest": 6}
    assert [found[key] for key in ("mix_distance", "overstays", "strayed", "strays")] == [
        0,
        0,
        0,
        [],
    ]
    assert "goes nowhere" in compared(patrol()).stdout


def test_an_npc_that_never_sets_off(compared):
    still = {"x": [0] * 400, "y": [0] * 400, "floor": ["wood"] * 400, "action": ["REST"] * 400}
    found = compared({**patrol(), **still}, "--json")
    assert found["mix_distance"] == 0.75
    assert (found["npc"]["stuck"], found["npc"]["frozen"], found["player"]["frozen"]) == (80, 1, 0)
    assert found["overstays"] == 78 / 80
    assert found["npc"]["lasting"]["action"]["walk"]["runs"] == 0


def test_where_the_npc_went(compared):
    npc = patrol()
    npc["x"][:40] = 150
    npc["x"][40:140], npc["y"][40:140] = 20, 80
    npc["floor"][-20:] = ["lava"] * 20
    npc["action"][:4] = ["dance"] * 4
    found = compared(npc, "--json")
    shares = {tuple(each["columns"]): each["share"] for each in found["strays"]}
    assert shares == {("x", "y"): 0.25, ("x",): 0.1, ("floor",): 0.05}
    assert found["strayed"] == 0.4
    assert found["player"]["mix"]["action"]["dance"] == 0
    printed = compared(npc).stdout
    assert "near 20 and 80" in printed and "`floor` is `lava`" in printed
    assert "`x` is over 100" in printed


def test_the_page_keeps_names_as_text_and_bears_gaps(compared, tmp_path):
    npc, page = patrol(), tmp_path / "page.html"
    npc["floor"][:30] = npc["action"][:30] = ["<script>x"] * 30
    npc["x"][:9], npc["y"][9:20] = np.nan, np.inf
    found = compared(npc, "--json", "-o", page)
    assert {each["columns"][0] for each in found["strays"]} == {"x", "y", "floor"}
    text = page.read_text(encoding="utf-8")
    assert "<script>" not in text and "&lt;script&gt;x" in text and "nan" not in text
    assert text.count('class="chart"') == 4
    assert "kept as" not in compared(patrol(), "-o", page).stdout


def test_columns_that_do_not_match(compared):
    npc = patrol()
    del npc["y"]
    assert "has no `y`" in compared(npc).stderr
    assert "holds text" in compared({**npc, "x": ["far"] * 400}, status=1).stderr
    del npc["action"]
    assert "npc.csv: there is no column `action`" in compared(npc, status=1).stderr


def test_a_log_of_actions_alone(compared, tmp_path):
    log = {"action": patrol()["action"]}
    found = compared(log, "--json", "-o", tmp_path / "page.html", player=log)
    assert (found["strayed"], found["npc"]["switching"]) == (0, 99 / 399)
    assert "share no column" in compared(log, player=log).stdout


@pytest.mark.parametrize("nobodies", [("-1", ""), ("", "-1"), ("null", "-1.0")])
def test_a_pick_of_minus_one_is_an_empty_one_but_a_direction_is_not(compared, nobodies):
    rng = np.random.default_rng(0)
    foes = {f"foe{slot}_hp": rng.integers(1, 99, 400) for slot in range(3)}
    taken = rng.integers(0, 4, 400)
    player, npc = ({"action": np.array([0, 1, 2, each])[taken], **foes} for each in nobodies)
    assert compared(npc, "--json", player=player)["mix_distance"] == 0
    player, npc = ({"action": each["action"], "hp": foes["foe0_hp"]} for each in (player, npc))
    assert compared(npc, "--json", player=player)["mix_distance"] > 0.2


@pytest.mark.parametrize(("step", "options"), [(7, []), (0.1, ["--angle", "turn=degrees"])])
def test_an_angle_is_measured_round_the_circle(compared, step, options):
    player = patrol() | {"turn": (340.05 + step * np.arange(400)) % 360}
    npc = patrol() | {"turn": [358.0, 4.0] * 200}
    found = compared(npc, "--action", "turn", "--json", *options, player=player)
    assert found["player"]["amounts"]["turn"]["change"] == pytest.approx(step)
    assert found["npc"]["amounts"]["turn"] == pytest.approx({"mean": 1, "spread": 3, "change": 6})
