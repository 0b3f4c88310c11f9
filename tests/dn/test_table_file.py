import subprocess
from dataclasses import replace
from xml.etree import ElementTree

import pytest

import npcsmith
from npcsmith import NpcsmithError
from npcsmith.brain.file import brain_text, parse_brain
from npcsmith.brain.table.diagram import diagram
from npcsmith.errors import OptionError
from npcsmith.report.table_diagram import state_diagram
from support.machines import GUARD, guard
from support.places import DOCS
from support.programs import need
from support.samples import run, write_log


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        ('next = "chase"', 'next = "chace"', 19, "Did you mean `chase`"),
        ('sees = "foe"', 'sees = "fo"', 19, "Did you mean `foe`"),
        ('sees = "foe"', 'seen = "foe"', 19, "Did you mean `sees`"),
        ('sees = "foe"', 'sees = ["foe"]', 19, "Write one value"),
        ('sees = "foe"', 'action = "flee"', 19, "this row's state"),
        ("alarm = false", 'alarm = "no"', 21, "Write true or false"),
        (', next = "chase"', "", 19, "has no `next`"),
        ("pinned=true", "pin=true", 18, "Did you mean `pinned`"),
        ('hp = ["hurt", 30, "fit"]', "", 18, "Name its ranges under"),
        ('30, "fit"]', '30, "fit", 20, "x"]', 10, "must rise"),
        ('30, "fit"]', '"fit"]', 10, "a cut point between"),
        ('30, "fit"]', '30, "hurt"]', 10, "same name"),
        ('start = "patrol"', 'start = "petrol"', 14, "Did you mean `patrol`"),
        ('fallback = "(stay)"', 'fallback = "stay"', 15, r"Did you mean `\(stay\)`"),
        ('fallback = "(stay)"', "", 12, "when no row matches"),
        ('{ state = "flee", next = "patrol" }', '"flee"', 22, "Write a row as"),
        ("}\n]\n", "}\n]\n[lessons.action]\ncolumns = []\ncounts = [[1]]", 26, "Mend it or delete"),
    ],
)
def test_a_mistake_is_pointed_at(old, new, line, message):
    with pytest.raises(NpcsmithError, match=f"brain.toml:{line}: .*{message}"):
        guard(old, new)


def test_a_brain_survives_being_written_anew():
    assert parse_brain(brain_text(replace(guard()))) == guard()


def test_the_manuals_example_is_a_sound_brain():
    page = (DOCS / "tables.md").read_text(encoding="utf-8")
    brain = parse_brain(page.split("```toml\n")[1].split("```")[0])
    assert brain.cautions() == []
    assert brain.npc().decide({"sees": "foe", "alarm": False, "hp": 30}) == "chase"


LAST = '{ state = "flee", next = "patrol" }'


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("", "", []),
        (
            LAST,
            LAST + ', { state = "flee", when = { alarm = true }, next = "chase" }',
            ["Row 5 is shadowed"],
        ),
        (
            LAST,
            '{ state = "flee", when = { hp = "fit" }, next = "patrol" }, ' + LAST,
            ["Row 5 is shadowed"],
        ),
        (LAST, "", ["`flee` is a dead end"]),
        ('next = "chase"', 'next = "flee"', ["`chase` is unreachable"]),
        ('state = "flee"', 'state = "(start)"', ["Row 4 never applies", "`flee` is a dead end"]),
    ],
)
def test_check_finds_what_is_probably_not_meant(old, new, expected):
    messages = [problem.message for problem in guard(old, new).cautions()]
    assert len(messages) == len(expected)
    assert all(part in message for part, message in zip(expected, messages, strict=True))


def test_show_explain_check_and_report(tmp_path):
    brain = tmp_path / "guard.toml"
    brain.write_text(GUARD.replace(LAST, ""))
    rows = [
        {"sees": "foe", "alarm": 0, "hp": hp, "action": a} for hp, a in [(80, "chase"), (9, "flee")]
    ]
    log = write_log(tmp_path / "log.csv", rows)
    shown = " ".join(run("show", brain).stdout.split())
    assert "hurt is under 30" in shown
    assert "3 chase nobody false any patrol" in shown
    explained = run("explain", brain, "sees=nobody", "alarm=no", "hp=30", "action=chase").stdout
    assert "Row 3 is the first to match" in explained
    assert "if hp = hurt" in explained
    assert "action was chase" in run("explain", brain, "--row", 2, log).stdout
    assert "dead end" in run("check", brain, log).output
    assert run("predict", brain, log).stdout == "action\nchase\nflee\n"
    run("report", brain, log, "-o", tmp_path / "report.html")
    assert "State diagram of action" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_names_stay_text_in_both_diagrams():
    name = '<b>&lt;\\N"];'
    brain = guard('"chase"', "'" + name + "'")
    drawn = subprocess.run(
        [need("dot", "graphviz"), "-Tsvg"],
        input=npcsmith.export(brain, "dot").encode(),
        capture_output=True,
        check=True,
    )
    for svg in drawn.stdout, f"<div>{state_diagram(diagram(brain, 'action'), 0)}</div>":
        texts = [
            list(each.itertext())
            for each in ElementTree.fromstring(svg).iter()
            if each.tag.endswith("text")
        ]
        assert [name] in texts
        assert ["any state"] in texts


@pytest.mark.parametrize("controls", [{"random": 0.0}, {"allowed": set()}])
def test_a_table_refuses_the_arguments_of_controls(controls):
    with pytest.raises(OptionError, match="A table has no controls"):
        guard().npc().decide({"sees": "foe", "alarm": False, "hp": 80}, **controls)
