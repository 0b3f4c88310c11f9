"""Ways out of every mode, and waits of random length."""

from collections import Counter
from itertools import groupby

import pytest

import npcsmith
from npcsmith import NpcsmithError
from npcsmith.brain.file import parse_brain
from npcsmith.editor.changes import applied
from support.samples import run, words, write_log

GUARD = """\
format = 1

[inputs]
hp = { min = 0, max = 100 }

[transitions]
go = [
  { to = "dead", when = "hp <= 0" },  # for good
  { to = "flee", when = "hp < 30" },
]

[modes.walk]
action = "walk"
go = [{ to = "rest", after = [2, 5] }]

[modes.rest]
action = "rest"
go = [{ to = "walk", after = 1 }]

[modes.flee]
action = "flee"
go = [{ to = "rest", after = 3, when = "hp >= 30" }]

[modes.dead]
action = "lie"
"""


def lengths(actions, wanted):
    return [len([*each]) for action, each in groupby(actions) if action == wanted][:-1]


def test_a_way_out_of_every_mode_comes_first_and_restarts_nothing():
    npc = parse_brain(GUARD).npc()
    found = [npc.decide({"hp": hp}) for hp in (90, 20, 20, 20, 90, 20, 0, 0, 0)]
    assert found == ["walk", "flee", "flee", "flee", "rest", "flee", "lie", "lie", "lie"]


def test_a_random_wait_takes_every_whole_length_equally_often():
    npc = parse_brain(GUARD).npc()
    found = lengths([npc.decide({"hp": 90}) for _ in range(9000)], "walk")
    assert Counter(found) == pytest.approx(dict.fromkeys((2, 3, 4, 5), 500), abs=60)


def test_by_a_clock_it_must_pick_length_between_its_ends():
    npc = parse_brain('clock = "t"\n' + GUARD.replace("[inputs]", "[inputs]\nt = {}")).npc()
    found = lengths([npc.decide({"hp": 90, "t": at / 10}) for at in range(9000)], "walk")
    assert (min(found), max(found)) == (20, 50) and len(set(found)) > 25


def test_two_random_waits_of_a_mode_are_drawn_apart():
    race = '[{ to = "rest", after = [1, 20] }, { to = "flee", after = [1, 20] }]'
    npc = parse_brain(GUARD.replace('[{ to = "rest", after = [2, 5] }]', race)).npc()
    runs = Counter(x for x, _ in groupby(npc.decide({"hp": 90}) for _ in range(4000)))
    assert 0.4 < runs["flee"] / runs["walk"] < 0.55


def test_all_mistakes_are_told_with_their_lines():
    text = GUARD.replace('"dead", when', '"ded", when').replace("[2, 5]", "[5, 2]")
    with pytest.raises(NpcsmithError, match=r"(?s):8:.*`dead`.*:14:.*shortest.*:18:.*0 or more"):
        parse_brain(text.replace("after = 1 ", "after = [-1, 1] "))
    with pytest.raises(NpcsmithError, match="no modes to go between"):
        parse_brain(GUARD.partition("[modes")[0] + "[scores.action]\nwalk = 0")


def test_a_sheet_holds_both(tmp_path):
    brain, path = parse_brain(GUARD), tmp_path / "guard.csv"
    text = npcsmith.export(brain, "csv")
    path.write_text(text.replace("2 to 5", "3 to 9").replace("hp <= 0", "hp <= 5"))
    changed = GUARD.replace("[2, 5]", "[3, 9]").replace("hp <= 0", "hp <= 5")
    assert npcsmith.import_sheet(brain, path).ways == parse_brain(changed).ways
    assert "# for good" in npcsmith.import_sheet(brain, path).source.text


def test_the_editor_takes_a_random_wait_and_a_first_way_out_of_any_mode():
    source = parse_brain(GUARD[: GUARD.index("[trans")] + GUARD[GUARD.index("[modes") :]).source
    key = ["modes", "rest", "go", 0, "after"]
    text = applied(source, {"edit": "setting", "key": key, "text": "1 to 4"})[0].text
    assert parse_brain(text).modes["rest"].go[0].words == "after 1 to 4"
    change = {"edit": "add-row", "key": ["transitions", "go"], "row": {"to": "dead"}, "index": 0}
    assert parse_brain(applied(source, change)[0].text).npc().decide({"hp": 90}) == "lie"


def test_the_commands_know_both(tmp_path):
    path, npc = tmp_path / "guard.toml", parse_brain(GUARD).npc()
    path.write_text(GUARD.replace("hp < 30", "hp < 12"))
    rows = [{"hp": 90 - at % 30 * 3} for at in range(300)]
    log = write_log(tmp_path / "log.csv", [{**x, "action": npc.decide(x)} for x in rows])
    assert "(any mode) 1 dead hp <= 0 2 flee hp < 12" in words(run("show", path))
    assert r"\to \text{dead}" in words(run("show", path, "--latex"))
    assert "any state" in words(run("export", path, "--to", "dot"))
    assert "cannot be reached" not in words(run("check", path))
    assert "when hp < 12." in words(run("explain", path, log, "--row", 28))
    run("report", path, log, "-o", tmp_path / "page.html")
    run("simplify", path)
    with pytest.warns(UserWarning, match="`lie`"):
        refitted = npcsmith.refit(npcsmith.load(path), log)
    assert 24 < refitted.transitions[1].when.args[1].value < 33
    assert "after = [2, 5]" in refitted.source.text
