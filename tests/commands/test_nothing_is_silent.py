import json
import re

import numpy as np
import pytest
from click.testing import CliRunner

import npcsmith
from npcsmith.brain.file import brain_text, parse_brain
from npcsmith.commands import main
from support.lessons import write_columns
from support.reading import read_log
from support.runtimes import RUNTIMES, TYPED, decisions
from support.samples import run

BRAIN = """format = 1
[log]
episode = "round"
[inputs]
hp = { min = 0, max = 100 }
seen = { type = "bool" }
slot = { values = ["1", "knife"] }
[scores.action]
wait = "0.5"
hit = "(hp > 9)*seen*(slot == '1')"
"""
CLEAN = {"round": [1, 1], "hp": [5, 50], "seen": [0, 1], "slot": ["knife", "1"]}


@pytest.fixture
def brain(tmp_path):
    (tmp_path / "npc.toml").write_text(BRAIN)
    return tmp_path / "npc.toml"


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({}, ""),
        ({"slot": ["Knife", "1"]}, "`Knife`, which the brain spells in another case"),
        ({"seen": [0, 5]}, "reads it as a boolean"),
        ({"hp": ["", 50]}, "empty on 1 row"),
        ({"round": None}, "each file counts as one episode"),
    ],
)
def test_a_log_that_fits_the_brain_badly_is_pointed_out(brain, tmp_path, change, said):
    columns = {name: cells for name, cells in {**CLEAN, **change}.items() if cells}
    result = run("predict", brain, write_columns(tmp_path / "log.csv", columns))
    assert result.stdout.split() == ["action", "wait", "hit"]
    assert said in result.stderr and bool(said) == bool(result.stderr)


@pytest.mark.parametrize(("cells", "gaps"), [(["", ""], 40), ([5, ""], 20), ([5, 50], 0)])
def test_empty_amounts_are_pointed_out_and_a_whole_column_of_them_tunes_nothing(brain, cells, gaps):
    brain.write_text(text := 'format = 1\n[inputs]\nhp = {}\n[amounts]\nsteer = "0.9*hp + 1"\n')
    log = write_columns(brain.with_name("log.csv"), {"hp": [5, 50] * 20, "steer": cells * 20})
    for command in ("check", "refit"):
        said = run(command, brain, log).stderr
        assert (f"`steer` has no finite value on {gaps} rows" in said) == bool(gaps)
    assert (brain.read_text() == text) == (gaps == 40)


def test_a_report_tells_of_empty_amounts_once(brain):
    brain.write_text('format = 1\n[inputs]\nhp = {}\n[amounts]\nsteer = "0.9*hp + 1"\n')
    log = write_columns(brain.with_name("log.csv"), {"hp": [5, 50] * 20, "steer": [5, ""] * 20})
    assert npcsmith.report(npcsmith.load(brain), log).count("has no finite value") == 1


def test_an_empty_action_column_is_called_empty(brain):
    log = write_columns(
        brain.with_name("log.csv"), {**CLEAN, "slot": ["knife"] * 2, "action": ["", ""]}
    )
    learned = run("learn", log, "--action", "action", "-o", brain.with_name("new.toml"), status=1)
    for said in (learned.stderr, run("check", brain, log).stderr):
        assert "`action` is empty on 2 rows" in said and "``" not in said


HEADER, ROWS = "round,hp,seen,slot,action\n", "".join(f"1,{n},0,knife,wait\n" for n in range(30))
GAMES = [
    {"score": n, "steps": [{"round": n, "hp": 5, "seen": 0, "slot": "1", "action": act}] * 2}
    for n, act in enumerate(["hit", "wait"])
]


@pytest.mark.parametrize(
    ("content", "option", "setting"),
    [
        (f"{HEADER}{ROWS}1,full,0,1,hit\n", "--ignore hp", "take it out of the brain"),
        (f"{HEADER}{ROWS}1,5,0,épée,hit\n", "--encoding", "`encoding` under [log]"),
        (ROWS, "--columns", "`columns` under [log]"),
        (json.dumps(GAMES), "--keep", "a line under [inputs]"),
    ],
    ids=range(4),
)
def test_advice_on_a_log_names_no_option_that_the_command_lacks(brain, content, option, setting):
    (log := brain.with_name("log.txt")).write_bytes(content.encode("cp1252"))
    audited, checked = (
        CliRunner().invoke(main, [*map(str, each)]).output
        for each in (["audit", log, "--action", "action"], ["check", brain, log])
    )
    assert option in audited
    assert setting in checked and not re.search(r" --\w", checked)


@pytest.mark.parametrize("runtime", ["library", *(x for x in RUNTIMES if x not in TYPED)])
def test_a_number_passed_for_text_is_that_text(runtime):
    assert decisions(parse_brain(BRAIN), runtime, [{"hp": 50, "seen": 1, "slot": 1}]) == ["hit"]


def test_explain_takes_unlisted_text_and_assumes_nothing(brain):
    assert "wait wins" in run("explain", brain, "hp=50", "seen=1", "slot=other").stdout
    brain.write_text(BRAIN.replace("max = 100", "max = 100, missing = 7"))
    assert "`hp`" in run("explain", brain, "seen=1", "slot=1", status=2).stderr


@pytest.mark.parametrize(
    ("line", "said"),
    [('take cover = "5"', '"take cover" = ...'), ('cut = "slot == "knife""', "'single quotes'")],
)
def test_toml_slips_get_their_own_fix(brain, line, said):
    brain.write_text(f"{BRAIN}{line}\n")
    assert said in run("check", brain, status=1).stderr


def test_an_episode_goes_on_through_empty_cells(tmp_path):
    path = write_columns(tmp_path / "log.csv", {"game": [1, "", "", 2, "n/a"], "hp": range(5)})
    log = read_log(path, episode="game")
    assert log.episodes.tolist() == [0, 0, 0, 1, 1] and "empty on 3 rows" in log.warnings[0]


def test_a_vectors_axis_is_never_a_boolean(tmp_path):
    path = write_columns(tmp_path / "log.csv", {"at": ["(5.0, 1.0)", "(7.0, 0.0)"], "hp": [3, 4]})
    assert read_log(path).column("at_y").kind == "number"


def test_a_held_button_is_still_off_first(tmp_path):
    hp = np.resize([90, 80, 70, 10], 80)
    log = write_columns(tmp_path / "log.csv", {"hp": hp, "run": 1 * (hp > 50)})
    code = npcsmith.export(npcsmith.learn(log, "run"), "csharp")
    assert '    Off, // "0"\n    On, // "1"\n' in code


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("model", ["icn", "dn"])
def test_a_gap_is_not_confused_with_a_far_off_value(tmp_path, model):
    foe = np.random.default_rng(0).choice([*[np.nan] * 20, *range(-30, 31)], 900)
    action = np.where(np.isnan(foe), "wander", "chase")
    log = write_columns(tmp_path / "log.csv", {"foe": foe, "action": action})
    states = [{"foe": each} for each in (None, -500, 0, 500)]
    brain = npcsmith.learn(log, "action", model=model)
    for runtime in ("library", "python", "lua51"):
        assert decisions(brain, runtime, states) == ["wander", "chase", "chase", "chase"]


def test_a_table_that_gets_stuck_is_named(tmp_path):
    columns = {"game": np.arange(400) // 10, "action": np.where(np.arange(400) // 10 % 3, "a", "b")}
    log = write_columns(tmp_path / "log.csv", columns)
    options = ["--action", "action", "--episode", "game", "--model", "dn"]
    assert "never picks `b`" in run("learn", log, *options, "-o", tmp_path / "t.toml").stderr


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("temperature", [1, 0.5])
def test_refit_keeps_a_weighted_brain_to_the_players_mix(tmp_path, temperature):
    rng = np.random.default_rng(0)
    hp = rng.integers(0, 100, 4000)
    action = np.where(rng.random(4000) < 0.1, "dance", np.where(hp < 40, "flee", "hit"))
    log = write_columns(tmp_path / "log.csv", {"hp": hp, "action": action})
    text = brain_text(npcsmith.learn(log, "action")).replace("39.5", "70")
    controls = f'[controls.action]\nselect = "weighted"\ntemperature = {temperature}\n'
    tuned = npcsmith.refit(parse_brain(text + controls), log)
    found = npcsmith.check(tuned, log).decisions["action"]
    assert "70" not in brain_text(tuned)
    assert found.chosen_mix == pytest.approx(found.logged_mix, abs=0.025)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("scale", [9e29, 1e-39])
def test_the_classic_learner_writes_only_numbers_that_can_be_read(tmp_path, scale):
    x = np.random.default_rng(0).uniform(-1, 1, 200)
    columns = {"x": x * scale, "near": x > 0, "action": np.where(x > 0, "a", "b")}
    log = write_columns(tmp_path / "log.csv", columns)
    assert npcsmith.check(npcsmith.learn(log, "action", model="icn-classic"), log).accuracy == 1
