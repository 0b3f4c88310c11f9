"""The commands that read and edit a brain, on one with modes and timers."""

import subprocess
from random import Random

import pytest

import npcsmith
from npcsmith.brain.file import parse_brain
from support.brains import KINDS
from support.controls import random_steps
from support.moods import OGRE, ogre_log
from support.runtimes import decisions
from support.samples import run, words, write_log


@pytest.fixture
def ogre(tmp_path):
    path = tmp_path / "ogre.toml"
    path.write_text(OGRE)
    return path


@pytest.fixture(scope="module")
def log(tmp_path_factory):
    return ogre_log(tmp_path_factory.mktemp("ogre") / "log.csv")


def test_show_prints_the_transition_table_and_each_mode_s_scores(ogre):
    shown = words(run("show", ogre))
    assert "roam by scores 1 wind_up since(hurt) < 3 2 wind_up distance < 4" in shown
    assert "wind_up wind_up 3 slam 6" in shown
    assert "9 - distance" in shown


def test_check_gives_the_figure_running_free_first(ogre, log):
    lines = [line for line in run("check", ogre, log).output.splitlines() if "%" in line]
    assert "running free" in lines[0]
    assert "100.0%" in lines[0]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('to = "slam"', 'to = "roam"', "`slam` cannot be reached"),
        ("after = 6", 'when = "distance < -1"', "`wind_up` cannot be left"),
        ('{ to = "roam", after = 3 }', "", "`slam` cannot be left"),
        ("after = 6 }", 'after = 6 }, { to = "roam", after = 7 }', "always taken first"),
    ],
)
def test_check_names_a_mode_that_cannot_be_reached_or_left(ogre, old, new, message):
    assert "cannot" not in run("check", ogre).output
    ogre.write_text(OGRE.replace(old, new))
    assert message in words(run("check", ogre))


def test_explain_says_which_transition_led_to_a_row_s_mode(ogre, tmp_path):
    rows = [{"episode": 1, "distance": 15, "hurt": at == 2, "action": "walk"} for at in range(12)]
    log = write_log(tmp_path / "log.csv", rows)
    told = words(run("explain", ogre, log, "--row", 5))
    assert "in mode wind_up for 2: on row 3 it left roam when since(hurt) < 3" in told
    assert "on row 9 it left wind_up after 6" in words(run("explain", ogre, log, "--row", 10))


def test_explain_takes_a_mode_and_a_timer_as_part_of_a_state(ogre):
    brain = npcsmith.load(ogre)
    assert npcsmith.explain(brain, {"distance": 5})["action"].winner == "growl"
    assert npcsmith.explain(brain, {"distance": 5, "mode": "slam"})["action"].winner == "slam"
    assert "slam" in words(run("explain", ogre, "mode=slan", status=2))


def test_explain_says_that_a_hold_decided(tmp_path):
    brain = tmp_path / "brain.toml"
    brain.write_text(
        'format = 1\n[inputs]\nx = {}\n[scores.action]\nwait = "0"\nfire = "x"\n'
        "[controls.action]\nhold = { fire = 4 }"
    )
    log = write_log(tmp_path / "log.csv", [{"x": x, "action": "wait"} for x in (-1, 1, -1, -1)])
    told = words(run("explain", brain, log, "--row", 4))
    assert "is fire, not wait: its hold is 4, and it began 2 ago" in told


def test_a_sheet_s_changes_come_back_and_the_comments_stay(ogre, tmp_path):
    sheet = tmp_path / "ogre.csv"
    run("export", ogre, "--to", "csv", "-o", sheet)
    run("import", ogre, sheet)
    assert ogre.read_text() == OGRE
    lines = (
        sheet.read_text()
        .replace("< 4", "< 5")
        .replace("< 3", "< 2")
        .replace("slam,6", "slam,8")
        .splitlines()
    )
    lines = [lines[0], lines[2], lines[1], *lines[3:], "Slam,wind_up,,hurt"]
    sheet.write_text("\r\n".join(line.replace(",", ";") for line in lines), encoding="utf-16")
    run("import", ogre, sheet)
    modes = npcsmith.load(ogre).modes
    assert [[each.words for each in mode.go] for mode in modes.values()] == [
        ["when distance < 5", "when since(hurt) < 2"],
        ["after 8"],
        ["after 3", "when hurt"],
    ]
    assert '"distance < 5" },  # within reach\n  # It hates to be hit.\n' in ogre.read_text()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("slam,6", "smash,6", "line 4: there is no mode `smash`"),
        ("slam,6", "slam,soon", "line 4: `after` is `soon`"),
        ("distance", "distanse", "line 3"),
        ("slam,roam,3,", ",,,", "no line is for the mode `slam`"),
    ],
)
def test_a_faulty_sheet_changes_nothing(ogre, tmp_path, old, new, message):
    sheet = tmp_path / "ogre.csv"
    sheet.write_text(npcsmith.export(npcsmith.load(ogre), "csv").replace(old, new))
    assert message in words(run("import", ogre, sheet, status=1))
    assert ogre.read_text() == OGRE


def test_graphviz_draws_the_modes(ogre):
    dot = npcsmith.export(npcsmith.load(ogre), "dot")
    drawn = subprocess.run(["dot", "-Tsvg"], input=dot, capture_output=True, text=True, check=True)
    assert all(text in drawn.stdout for text in ("wind_up", "after 6", "distance &lt; 4"))


def test_the_report_draws_the_modes(ogre, log):
    page = npcsmith.report(npcsmith.load(ogre), log)
    assert all(text in page for text in ("Modes", "after 6", "in roam"))


def test_refit_finds_the_waits_the_guards_and_the_scores_again(ogre, log):
    changes = {"after = 6": "after = 9", "after = 3": "after = 2", "< 4": "< 6", "9 -": "12 -"}
    text = OGRE
    for old, new in changes.items():
        text = text.replace(old, new)
    ogre.write_text(text)
    run("refit", ogre, log)
    brain = npcsmith.load(ogre)
    assert [brain.modes[name].go[0].after for name in ("wind_up", "slam")] == [6, 3]
    assert npcsmith.check(brain, log).accuracy > 0.97
    assert "# within reach" in ogre.read_text()


@pytest.mark.parametrize(
    "rest",
    [
        '[scores.action]\nwalk = "0.5"\nflee = "since(hurt) < {}"',
        '[scores.action]\nwalk = "0.5"\nflee = "ever(distance < {}/4)"',
        '[memory]\nfear = "max({}*hurt, fear - 1)"\n[scores.action]\nwalk = "0"\nflee = "fear"',
    ],
)
def test_refit_tunes_numbers_in_timers_and_memory(ogre, tmp_path, rest):
    head = OGRE[: OGRE.index("[modes")]
    log = ogre_log(tmp_path / "log.csv", parse_brain(head + rest.format(12)))
    ogre.write_text(head + rest.format(30))
    brain = npcsmith.load(ogre)
    assert npcsmith.check(brain, log).accuracy < 0.95
    assert npcsmith.check(npcsmith.refit(brain, log), log).accuracy > 0.99


def test_refit_tunes_a_wait_although_no_log_has_one_decision(ogre, log):
    ogre.write_text(
        OGRE.replace("after = 6", "after = 9") + '[scores.bark]\nno = "0"\nyes = "hurt"\n'
    )
    run("refit", ogre, log)
    assert npcsmith.load(ogre).modes["wind_up"].go[0].after == 6


def test_refit_leaves_a_pinned_mode_alone(ogre, log):
    ogre.write_text(OGRE.replace("after = 6", "after = 9"))
    run("refit", ogre, log, "--pin", "wind_up")
    assert npcsmith.load(ogre).modes["wind_up"].go[0].after == 9


@pytest.mark.parametrize("kind", ["timers", "modes"])
@pytest.mark.parametrize("seed", range(3))
def test_a_simplified_brain_plays_the_same(kind, seed):
    brain = KINDS[kind](seed)
    steps = random_steps(Random(seed), brain, 100)
    simpler = npcsmith.simplify(brain)
    assert decisions(simpler, "library", steps) == decisions(brain, "library", steps)
