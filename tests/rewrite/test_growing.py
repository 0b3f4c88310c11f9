"""Learning more without losing edits."""

import re
from pathlib import Path
from random import Random

import pytest

import npcsmith
from npcsmith.brain.file import parse_brain
from npcsmith.rewrite.hand_edits import hand_edits
from npcsmith.rewrite.new_terms import pruned
from support.crowds import slot_log
from support.moods import OGRE
from support.samples import run, words, write_log

GUARD = """format = 1

[log]
ignore = ["secret*"]

[inputs]
hp = { min = 0, max = 100 }
gap = { min = 0, max = 100 }
foe = { values = ["orc", "elf"] }

[params]
fear = { value = 30, min = 0, max = 100 }

[variants.brave]
fear = 5

[features]
near = "gap < 40"

[scores.action]
walk = "0"
hit = "6*near - 3"
flee = "pin(9*(hp < fear)) - 4"  # a coward, on purpose

[controls.action]
when.hit = "foe != 'elf'"

[scores.bark]
quiet = "0"
taunt = "hp - 90"
"""


def usual(state):
    if state["hp"] < 30:
        return "flee"
    return "hit" if state["gap"] < 40 and state["foe"] != "elf" else "walk"


@pytest.fixture
def guard(tmp_path):
    (tmp_path / "guard.toml").write_text(GUARD)
    return tmp_path / "guard.toml"


@pytest.fixture
def log_of(tmp_path):
    """Each column is a function of the state so far, and of a generator."""

    def write(rows=300, **columns):
        rng, found = Random(0), []
        for _ in range(rows):
            state = {"hp": rng.randrange(100), "gap": rng.randrange(100)}
            state["foe"] = rng.choice(["orc", "elf"])
            for name, column in (columns | {"action": columns.get("action")}).items():
                state[name] = column(state, rng) if column else usual(state)
            found.append(state)
        return write_log(tmp_path / "log.csv", found)

    return write


def chance(_, rng):
    return rng.random() < 0.2


def lines_lost(path):
    return [line for line in GUARD.splitlines() if line not in path.read_text().splitlines()]


def test_a_new_action_input_button_and_amount_are_learned_and_every_line_stays(guard, log_of):
    log = log_of(
        ill=chance,
        action=lambda s, _: "cure" if s["ill"] else usual(s),
        duck=lambda s, _: s["gap"] > 70,
        pace=lambda s, _: s["gap"] / 200,
    )
    said = words(run("refit", guard, log, "--grow", 2, "--action", "duck", "--action", "pace"))
    assert "now reads `ill`" in said
    assert not lines_lost(guard)
    brain = npcsmith.load(guard)
    assert brain.decisions["action"] == ("walk", "hit", "flee", "cure")
    did = brain.npc().decide({"hp": 95, "gap": 80, "foe": "orc", "ill": True})
    assert did == {"action": "cure", "bark": "taunt", "duck": True, "pace": pytest.approx(0.4)}
    assert npcsmith.check(brain, log).accuracy > 0.99


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("column", ["bomb", "action"])
def test_a_dozen_presses_teach_a_button_that_is_mostly_not_pressed_when_due(tmp_path, column):
    rng, rows = Random(1), []
    for at in range(1440):
        state = {"hp": 90, "gap": at // 120 % 2 * 60, "foe": "orc", "swarm": at % 120 // 5}
        rows.append(state | {column: "no"} | {"action": usual(state)})
    for start in range(115, 1440, 120):
        rows[start + rng.randrange(5)] |= {column: "yes"}
    log = write_log(tmp_path / "log.csv", rows)
    grown = npcsmith.refit(parse_brain(GUARD), log, grow=2, only=column)
    # Never to press would match more rows, and a later refit must not be tempted.
    for brain in (grown, npcsmith.refit(grown, log)):
        did = [brain.npc().decide(rows[0] | {"swarm": n})[column] for n in (3, 22, 23)]
        assert [each == "yes" for each in did] == [False, False, True]


def test_only_leaves_the_other_decisions_and_the_features_that_they_read(guard, log_of):
    log = log_of(
        action=lambda s, _: "cure" if s["hp"] > 80 else usual(s | {"gap": s["gap"] + 20}),
        bark=lambda s, _: "taunt" if s["hp"] > 50 else "quiet",
    )
    run("refit", guard, log, "--grow", 2, "--only", "bark")
    assert lines_lost(guard) == ['taunt = "hp - 90"']
    assert "cure" not in guard.read_text()
    assert npcsmith.check(npcsmith.load(guard), log).decisions["bark"].accuracy > 0.99
    assert "Did you mean `bark`?" in run("refit", guard, log, "--only", "bak", status=2).stderr
    assert "Add --grow" in run("refit", guard, log, "--action", "x", status=2).stderr
    assert "uses that name" in words(
        run("refit", guard, log, "--grow", 1, "--action", "hp", status=2)
    )


def test_what_learn_ignored_is_not_taken_in_but_a_new_text_value_is(guard, log_of):
    log = log_of(
        foe=lambda _, rng: rng.choice(["bat", "orc", "elf"]),
        secret_plan=chance,
        action=lambda s, _: (
            "walk" if s["secret_plan"] else "net" if s["foe"] == "bat" else usual(s)
        ),
    )
    run("refit", guard, log, "--grow", 2)
    brain = npcsmith.load(guard)
    assert "secret_plan" not in brain.inputs
    assert brain.inputs["foe"].values == ("orc", "elf", "bat")
    assert brain.npc().decide({"hp": 60, "gap": 90, "foe": "bat"})["action"] == "net"


def test_a_new_action_that_breaks_an_expectation_is_left_out(guard, log_of):
    guard.write_text(
        text := GUARD + "[expect]\nalways_flees = \"hp > 20 or action == 'flee' or fear < 30\"\n"
    )
    log = log_of(ill=chance, action=lambda s, _: "cure" if s["ill"] else usual(s))
    assert "break `always_flees`" in words(run("refit", guard, log, "--grow", 1))
    assert guard.read_text() == text


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"9 - distance" }', '"9 - distance", sniff = "40*smell - 20" }'),
        ('action = "wind_up"', 'scores.action = { wind_up = "0", sniff = "2*smell - 1" }'),
    ],
    ids=["with scores", "with one action"],
)
def test_a_new_action_goes_into_the_mode_that_takes_it_and_numbers_stay(tmp_path, old, new):
    text = OGRE.replace(old, new).replace("[inputs]", '[inputs]\nsmell = { type = "bool" }')
    player, rng, rows = parse_brain(text).npc(), Random(0), []
    for _ in range(300):
        state = {"distance": rng.randrange(20), "hurt": False, "smell": rng.random() < 0.3}
        rows.append({"episode": 0, **state, "action": player.decide(state)})
    log, ogre = write_log(tmp_path / "log.csv", rows), parse_brain(OGRE)
    grown = npcsmith.refit(ogre, log, grow=1, only="action")
    assert grown.decisions["action"] == (*ogre.decisions["action"], "sniff")
    assert npcsmith.check(grown, log).accuracy == 1
    assert "# It hates to be hit." in grown.source.text


@pytest.mark.filterwarnings("ignore")
def test_an_amount_takes_in_a_new_input_inside_its_limits(log_of):
    text = 'format = 1\n[inputs]\nhp = {}\n[amounts]\npace = "clamp(0.01*(hp - 5), 0, 1)"  # mine\n'
    log = log_of(ill=chance, pace=lambda s, _: min(max(s["hp"] - 5 + 30 * s["ill"], 0), 100) / 100)
    grown = npcsmith.refit(parse_brain(text), log, grow=1, ignore="action")
    assert npcsmith.check(grown, log).accuracy > 0.999
    assert re.search(r'"clamp\(0.01.*ill.*, 0, 1\)"  # mine', grown.source.text)


@pytest.mark.filterwarnings("ignore")
def test_a_new_button_may_read_a_feature_of_a_list(tmp_path):
    brain = parse_brain(
        "format = 1\n[lists.foe]\ngap = { min = 0, max = 30 }\n"
        '[features]\ncrowd = "count(foe.gap < 9)"\n'
        '[picks.target]\nfrom = "foe"\nscore = "-foe.gap"\n'
    )
    rng, states = Random(0), []
    for _ in range(300):
        gaps = rng.sample(range(30), 4)
        state = {"foe": [{"gap": x} for x in gaps], "target": gaps.index(min(gaps))}
        states.append(state | {"spin": int(sum(x < 9 for x in gaps) > 1)})
    log = slot_log(tmp_path / "log.csv", states, first=0)
    grown = npcsmith.refit(brain, log, grow=2, action="spin")
    assert npcsmith.check(grown, log).decisions["spin"].accuracy == 1


def test_a_decision_that_no_log_has_stops_neither_check_nor_refit(guard, log_of):
    log = log_of(action=lambda s, _: usual(s | {"gap": s["gap"] + 20}))
    old = guard.with_name("old.toml")
    assert "no column `bark`" in run("refit", guard, log, "-o", old).stderr
    assert lines_lost(old) == ['near = "gap < 40"']
    assert "accuracy 100.0%" in run("check", old, log, "--against", guard).stdout
    log.write_text(log.read_text().replace("action", "act"))
    assert "no column `action`" in run("check", guard, log, status=1).stderr


def test_learning_again_names_the_edits_that_it_drops(tmp_path, log_of):
    path, log = tmp_path / "npc.toml", log_of(200, secret=chance)
    learn = "learn", log, "--action", "action", "-o", path, "--holdout", 0, "--max-size", 2
    run(*learn, "--ignore", "secret")
    assert npcsmith.load(path).recording.ignore == ("secret",)
    assert not hand_edits(npcsmith.load(path))
    assert len(path.read_text().splitlines()[-1]) < 60
    text = path.read_text().replace('flee = "', '# mine\nflee = "1 + ')
    text = text.replace("[inputs]", "[inputs]\nmood = {}")
    path.write_text(text + "[controls.action]\nhold = 2\n")
    said = words(run(*learn, "--force"))
    assert "`inputs`, `scores.action.flee`, `controls.action.hold`, `# mine`." in said
    assert "LOG --grow" in said


def test_a_list_s_unread_field_is_no_edit():
    unread = "[lists.bat]\nhp = { min = 0, max = 9 }\n# x = { min = 0, max = 9 }\n"
    assert hand_edits(parse_brain(GUARD + unread)) == hand_edits(parse_brain(GUARD))


def test_without_a_stamp_only_what_no_learner_writes_counts_as_an_edit():
    assert hand_edits(parse_brain(GUARD)) == [
        *("params.fear", "variants.brave", "scores.action.flee", "controls.action.when.hit"),
        "# a coward, on purpose",
    ]
    learned = [*(Path(__file__).parents[2] / "generated").glob("*/*.toml")]
    assert learned and not [each for path in learned for each in hand_edits(npcsmith.load(path))]


def test_a_new_term_that_is_tuned_to_0_goes_with_all_that_only_it_read():
    off = "# mana = { min = 0, max = 9 }\n"
    old = GUARD.replace("[params]", f"{off}\n[params]") + '[amounts]\npace = "clamp(hp, 0, 9)"\n'
    kept = old.replace("6*near - 3", "0*near + 2*(hp > 7) - 3")
    grown = (
        kept.replace(off, f"{off[2:]}rage = {{}}\n")
        .replace("[scores.action]", 'wild = "rage > 2"\n\n[scores.action]')
        .replace('walk = "0"', 'walk = "-0*wild"')
        .replace("+ 2*(hp", "- 0*(mana > 4)*gap + 2*(hp")
        .replace("clamp(hp,", "clamp(hp + 0*mana,")
    )
    found = pruned(parse_brain(old), parse_brain(grown))
    assert found.source.text.split() == kept.split()
