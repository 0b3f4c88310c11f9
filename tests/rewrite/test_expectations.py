"""Planted breaches are found and cut short, and `refit` and `tune` bring in none."""

import json
from random import Random

import pytest

import npcsmith
from npcsmith import NpcsmithError
from npcsmith.brain.file import parse_brain
from support.samples import run, words, write_log

HEAD = """\
format = 1
[inputs]
x = { min = 0, max = 200 }
y = { min = -1, max = 1 }
z = { min = 0, max = 50 }
seen = { type = "bool" }
[expect]
no_blind_fire = "not (action == 'fire' and not seen)"
"""
SCORES = '[scores.action]\nwait = "0"\nfire = "2*seen - 1 + {}"\n'
SOUND = HEAD + SCORES.format(0)


def breach_of(text):
    """The one breach, once its states have led the library's NPC to the same results."""
    brain = parse_brain(text)
    (found,) = npcsmith.breaches(brain)
    if brain.clock is None and not brain.needs_random:
        npc = brain.tuned(found.variant).npc()
        assert [npc.decide(x) for x in found.states] == [x["action"] for x in found.results]
    return found


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "band",
    [
        "band(x, {0}, {0} + 1)",
        "(abs(3*x + z - {0}) < 1.5)",
        "(abs(x - {0}) < 0.5)*(abs(y - {1}) < 0.005)*(abs(z - 31.3) < 0.125)",
        "(x == {0})",
    ],
)
def test_a_breach_in_a_two_hundredth_of_a_range_is_found(band, seed):
    rng = Random(seed)
    planted = band.format(round(rng.uniform(20, 199), 2), round(rng.uniform(0, 1), 3))
    found = breach_of(HEAD + SCORES.format(f"5*{planted}"))
    assert found.results == [{"action": "fire"}] and not found.states[0]["seen"]


def test_a_breach_in_a_far_corner_of_many_inputs_is_found():
    names = [f"a{at}" for at in range(12)]
    text = HEAD.replace(
        "seen =", "".join(f"{x} = {{ min = 0, max = 1 }}\n" for x in names) + "seen ="
    )
    assert breach_of(text + SCORES.format(f"({' + '.join(names)})/11.3")).name == "no_blind_fire"


@pytest.mark.parametrize(
    ("more", "steps"),
    [
        ("[controls.action]\nhold = 5", 2),
        ("[controls.action]\ndelay = 5", 2),
        ("[weakness]\nreaction = 40", 2),
        ("[weakness]\nslips = 0.01", 1),
    ],
)
def test_holds_and_delays_are_outlasted_unless_a_control_rules_the_action_out(more, steps):
    assert len(breach_of(SOUND + more).states) == steps
    guard = 'when.fire = "seen"' if "controls" in more else '[controls.action]\nwhen.fire = "seen"'
    assert npcsmith.breaches(parse_brain(f"{SOUND}{more}\n{guard}")) == []


def test_a_breach_behind_a_chain_of_narrow_ways_and_waits_is_found_and_cut_short():
    found = breach_of(f"""{HEAD}
        [modes.calm]
        action = "wait"
        go = [{{ to = "wary", when = "band(x, 70, 71)" }}]
        [modes.wary]
        action = "wait"
        go = [{{ to = "mad", after = 40, when = "band(z, 9, 9.25)" }}]
        [modes.mad]
        action = "fire"
    """)
    assert len(found.states) == 41 and found.lines[-1].endswith("action=fire mode=mad")
    assert len(found.lines) <= 3


def test_timers_may_watch_the_choices_and_count_by_the_clock():
    text = 'clock = "t"\nlog.step = 0.02\n' + SOUND.replace("seen =", "t = {}\nseen =")
    text = text.replace("[expect]", "[expect]\nbursts = \"held(action == 'fire') < 1.99\"")
    assert breach_of(text).lines == ["1-101: seen=true -> action=fire"]


def test_variants_lists_and_amounts_are_covered():
    (found,) = npcsmith.breaches(
        parse_brain("""
        format = 1
        params.greed = { value = 0, min = 0, max = 1 }
        variants.mean.greed = 1
        lists.foe = { hp = { min = 0, max = 9 }, side = { values = ["ours", "theirs"] } }
        picks.target = { from = "foe", score = "-foe.hp", when = "foe.side == 'theirs' or greed" }
        amounts.push = "count(foe)/4"
        expect.loyal = "target.side != 'ours'"
        expect.gentle = "push <= 1 and greatest(foe.hp) <= 9"
    """)
    )
    assert (found.name, found.variant) == ("loyal", "mean") and "ours" in found.states[0].values()


def test_check_names_the_line_the_run_and_the_logged_rows(tmp_path):
    path, rows = (
        tmp_path / "b.toml",
        [{"x": x, "seen": False, "action": "wait"} for x in (5, 300, 400)],
    )
    path.write_text(HEAD + SCORES.format("5*(x > 250)"))
    assert "No breach was found of its 1 expectation." in words(run("check", path))
    log = write_log(tmp_path / "log.csv", rows)
    said = words(run("check", path, log, status=1))
    assert (
        "b.toml:8: `no_blind_fire` fails in this state. It fails on 2 logged rows, first on row 2"
        in said
    )
    assert "x=300 seen=false -> action=fire" in said
    found = json.loads(run("check", path, log, "--json", status=1).stdout)
    assert found["errors"][0]["line"] == 8 and found["breaches"][0]["states"][0]["x"] == 300


def test_an_expectation_changes_no_export_and_needs_no_column(tmp_path):
    plain = HEAD.partition("[expect]")[0] + '[scores.action]\nwait = "0"\nfire = "x - 900"\n'
    brain = parse_brain(plain + "[expect]\ncalm = \"seen or action == 'wait'\"")
    assert npcsmith.export(brain, "lua") == npcsmith.export(parse_brain(plain), "lua")
    log = write_log(tmp_path / "log.csv", [{"x": 1, "action": "wait"}])
    with pytest.warns(UserWarning, match="not tried on the logs"):
        assert npcsmith.breaches(brain, log) == []


def test_all_mistakes_are_told_with_their_lines():
    text = HEAD + 'a = "action == \'fier\'"\nb = "sen"\n' + SCORES.format(0)
    with pytest.raises(NpcsmithError, match=r"(?s):9:.*`fire`.*:10:.*`seen`"):
        parse_brain(text)


def test_refit_leaves_out_numbers_that_break_one(tmp_path):
    rows = [
        {"x": x, "seen": x % 2 == 0, "action": "fire" if x > 80 else "wait"} for x in range(200)
    ]
    log, text = write_log(tmp_path / "log.csv", rows), HEAD + SCORES.format("0.5*(x > 150)")
    free = npcsmith.refit(parse_brain(text.replace("not (action", "true or (action")), log)
    assert npcsmith.check(free, log).accuracy > 0.95
    with pytest.warns(UserWarning, match="they break `no_blind_fire`"):
        kept = npcsmith.refit(parse_brain(text), log)
    assert npcsmith.breaches(kept, log) == []


BOXER = """\
format = 1
inputs = { my_x = { min = 0, max = 960 }, opp_x = { min = 0, max = 960 } }
features.distance = "abs(my_x - opp_x)"
expect.close = "action != 'punch' or distance < 100"
[scores.action]
move_forward = "0"
punch = "2*(distance < 85) - 1"
"""


def test_tune_breaks_none_although_a_longer_reach_would_win(tmp_path):
    path = tmp_path / "boxer.toml"
    path.write_text(BOXER)
    tune = ["tune", path, "--game", "arena", "--jobs", 1, "--budget", 240]
    lead = "final lead (hit points)"
    assert "`close` held the search back" in words(run(*tune, "--maximize", lead, "--max-size", 3))
    assert npcsmith.breaches(npcsmith.load(path)) == []
    assert "would break `close`" in words(run(*tune, "--outcome", lead, "--level", "a=0", status=1))
    path.write_text(BOXER.replace("85", "105"))
    assert "breaks `close` already" in words(run(*tune, "--maximize", lead, status=1))


def test_diff_does_not_hunt(tmp_path, monkeypatch):
    (tmp_path / "old.toml").write_text(SOUND)
    (tmp_path / "new.toml").write_text(HEAD + SCORES.format("5*(x > 9)"))
    monkeypatch.delattr("npcsmith.analysis.breaches.Hunter.hunt")
    assert "5*(x > 9)" in words(run("diff", tmp_path / "old.toml", tmp_path / "new.toml"))
