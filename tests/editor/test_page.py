"""Each thing that a designer does in the page, checked in the saved file and in the export."""

import csv
import re
import tomllib
from codecs import BOM_UTF8
from random import Random

import pytest

import npcsmith
from npcsmith.brain.file import parse_brain
from support.editor import FIGHTER
from support.moods import OGRE, ogre_log
from support.moves import SHOOTER, logged_play, shooter_state
from support.places import DATASETS, DOCS, ROOT
from support.programs import load_python
from support.samples import run, write_log

CALM = {"my_hp": 400, "my_x": 100, "opp_x": 300, "opp_attacking": False, "opp_stance": "stand"}


def exported_npc(editor):
    return load_python(editor.exported()).Brain()


def logged(name, row):
    with (DATASETS / name).open(encoding="utf-8") as file:
        return list(csv.DictReader(file))[row - 1]


def score_of(editor, action):
    return tomllib.loads(editor.saved())["scores"]["action"][action]


def test_a_dragged_threshold_shows_its_consequences_and_changes_only_that_number(edit):
    editor = edit()
    page, before = editor.page, editor.figure("Accuracy").inner_text()
    curve = editor.card("punch").locator("path.line")
    resting = curve.get_attribute("d")
    editor.hold(page.get_by_role("slider", name="threshold on distance"), 50)
    editor.expect(curve).not_to_have_attribute("d", resting)
    editor.expect(editor.figure("Accuracy", "before")).to_be_visible()
    assert editor.button("Saved").is_visible()
    page.mouse.up()
    editor.settle()

    assert editor.figure("Accuracy", "before").inner_text() == before
    for label in ("Accuracy", "Switching", "punch"):
        assert editor.figure(label).inner_text() != editor.figure(label, "before").inner_text()
    after, changed = editor.figure("Accuracy").inner_text(), page.locator(".changed").inner_text()
    old = editor.path.with_name("old.toml")
    old.write_text(FIGHTER, encoding="utf-8")
    reach = re.search(r"distance < (\d+)", editor.saved())[1]
    assert 220 < int(reach) < 280
    assert editor.saved() == FIGHTER.replace("151", reach)
    assert after == f"{editor.checked()['accuracy']:.1%}"
    flipped = re.search(r"([\d,]+) moments", changed)[1]
    assert flipped in run("diff", old, editor.path, *editor.logs).output
    assert exported_npc(editor).decide(CALM) == "punch"


def test_weights_and_corners_move_by_pointer_by_key_and_by_typing(edit):
    editor = edit()
    card = editor.card("block")
    editor.drag(card.get_by_role("slider", name="weight on my_hp"), 0, 20)
    weight = float(score_of(editor, "block").partition("*")[0])
    assert 2 < weight < 5
    card.get_by_role("slider", name="finish on my_hp").focus()
    editor.press("Shift+ArrowRight")
    editor.type(card.get_by_role("textbox", name="start"), "200,5")
    editor.type(card.get_by_role("textbox", name="base"), "1")
    assert score_of(editor, "block") == f"{weight:g}*opp_attacking*fall(my_hp, 200.5, 340) + 1"


def test_a_formula_is_completed_and_a_broken_one_never_reaches_the_file(edit):
    editor = edit()
    page, card = editor.page, editor.card("punch")
    editor.click("Edit as text", card)
    box = page.get_by_label("Formula of punch")
    editor.type(box, "3*(distanse < 90) - 1")
    editor.expect(card.locator("mark")).to_have_text("distanse")
    editor.expect(card).to_contain_text("Did you mean distance?")
    editor.press("Control+s")
    editor.expect(page.locator(".notice")).to_contain_text("Formula of punch: ")
    assert editor.saved() == FIGHTER

    box.fill("3*(opp_h")
    editor.expect(page.get_by_role("option")).to_have_text(re.compile("^opp_hp"))
    editor.press("Tab")
    page.keyboard.type(" < 90) - 1")
    editor.press("Enter")
    wanted = FIGHTER.replace("# opp_hp", "opp_hp")
    assert editor.saved() == wanted.replace("3.5*(distance < 151) - 2.2", "3*(opp_hp < 90) - 1")
    assert exported_npc(editor).decide(CALM | {"opp_hp": 50}) == "punch"


def test_terms_are_added_muted_pinned_and_removed(edit):
    editor = edit()
    card = editor.card("punch")
    editor.click("Add a term", card)
    editor.type(editor.page.get_by_label("New term of punch"), "9*(my_hp > 390)")
    assert score_of(editor, "punch") == "3.5*(distance < 151) + 9*(my_hp > 390) - 2.2"
    editor.click("Mute", card.locator(".term").nth(1))
    assert "# off: 9*(my_hp > 390)" in editor.saved()
    assert exported_npc(editor).decide(CALM) == "move_forward"
    editor.click("Rules")
    editor.click("Unmute", card)
    editor.click("Pin", card.locator(".term").nth(1))
    editor.click("Remove", card)
    assert score_of(editor, "punch") == "pin(9*(my_hp > 390)) - 2.2"
    assert "# the reach of an arm" in editor.saved()
    assert exported_npc(editor).decide(CALM) == "punch"


def test_the_timeline_explains_a_disagreement_and_proposes_an_edit(edit):
    editor = edit()
    page, moment = editor.page, editor.page.get_by_label("This moment")
    editor.press("2")
    editor.press("-")
    editor.expect(page.locator(".toolbar")).to_contain_text("240 of 6,616")
    page.get_by_role("slider", name="Moment").click(position={"x": 300, "y": 40})
    editor.settle()
    scrubbed = int(moment.get_by_role("heading").first.inner_text().split()[1])
    assert 100 < scrubbed < 140
    editor.click("Next disagreement")
    row = int(moment.get_by_role("heading").first.inner_text().split()[1])
    cells = logged("arena_veteran.csv", row)
    state = {n: cells[n] if n == "opp_stance" else float(cells[n]) for n in CALM}
    found = npcsmith.explain(parse_brain(FIGHTER), state)["action"]
    assert row > scrubbed and found.winner != cells["action"]
    assert moment.locator(".sides b").all_inner_texts() == [cells["action"], found.winner]
    terms = moment.locator(".wins .part code").all_inner_texts()
    assert terms == [text for text, _ in found.terms[found.winner]]

    editor.type(moment.get_by_label("my_hp"), "1")
    editor.choose(moment.get_by_label("opp_attacking"), "true")
    editor.expect(moment.locator(".npc")).to_have_text("block")
    editor.click("As logged")
    editor.click("Find edits")
    editor.expect(page.get_by_role("dialog")).to_contain_text("changed")
    editor.click("Accept")
    editor.expect(moment.locator(".npc")).to_have_text(cells["action"])
    lines = zip(FIGHTER.splitlines(), editor.saved().splitlines(), strict=True)
    assert sum(old != new for old, new in lines) == 1
    assert exported_npc(editor).decide(state) == cells["action"]


def test_amounts_and_their_controls(edit):
    racer = 'format = 1\n[inputs]\nbend = { min = -20, max = 20 }\n[amounts]\nsteer = "0.04*bend"\n'
    editor = edit(racer, DATASETS / "track_racer.csv")
    editor.type(editor.page.get_by_role("textbox", name="weight"), "0.1")
    fit = editor.figure("Fit").inner_text()
    editor.saved()
    assert fit == f"{editor.checked()['accuracy']:.3f}"
    editor.click("Controls")
    editor.type(editor.page.get_by_label("Rate"), "0.25")
    npc = exported_npc(editor)
    assert [npc.decide({"bend": each}) for each in (0, 10, 10)] == [0, 0.25, 0.5]
    assert editor.saved().endswith("[controls.steer]\nrate = 0.25\n")


def test_picks(edit):
    cleric = (
        "format = 1\n[inputs]\nmana = { min = 0, max = 100 }\n"
        "[lists.ally]\nhp = { min = 0, max = 100 }\ndistance = { min = 0, max = 30 }\n"
        '[picks.patient]\nfrom = "ally"\nscore = "-ally.hp - 1.5*ally.distance"\n'
    )
    editor = edit(cleric, DATASETS / "raid_cleric.csv")
    editor.type(editor.page.get_by_role("textbox", name="weight").nth(1), "-9")
    editor.click("Edit as text", editor.card("Who may be picked"))
    editor.type(editor.page.get_by_label("Formula of Who may be picked"), "mana >= 20")
    assert editor.saved() == cleric.replace("1.5", "9") + 'when = "mana >= 20"\n'
    editor.click("Timeline")
    moment = editor.page.get_by_label("This moment")
    editor.type(moment.get_by_label(re.compile("ally.*1.*distance")), "0")
    editor.expect(moment.locator(".npc")).to_have_text("ally 1")
    allies = [{"hp": 20, "distance": 10}, {"hp": 60, "distance": 1}]
    assert exported_npc(editor).decide({"mana": 50, "ally": allies}) == 1


def test_a_move_is_drawn_from_above(edit, tmp_path):
    rng = Random(3)
    states = [shooter_state(rng) for _ in range(60)]
    editor = edit(SHOOTER, logged_play(tmp_path / "play.csv", parse_brain(SHOOTER), states))
    editor.type(editor.page.get_by_role("textbox", name="weight").first, "9")
    assert editor.saved() == SHOOTER.replace("1.5*away", "9*away")
    editor.click("Timeline")
    moment = editor.page.get_by_label("This moment")
    picture = moment.get_by_role("img", name="walk from above")
    row = int(re.search(r"\d+", moment.locator("h2").inner_text())[0])
    tips = picture.locator("title").all_text_contents()
    assert sum(tip.startswith("enemy,") for tip in tips) == len(states[row - 1]["enemy"]) > 0
    editor.type(moment.get_by_label("ray_w"), "0")
    assert "left: 0.22" in tips
    editor.expect(picture.locator("title").nth(len(tips) - 4)).to_have_text("left: -0.44")


def test_a_breach_shows_while_a_threshold_is_dragged(edit):
    text = 'format = 1\ninputs.far = { min = 0, max = 100 }\n[scores.action]\nwait = "1"\n'
    editor = edit(text + 'hit = "2*(far < 20)"\n', None)
    editor.click("Expectations")
    editor.type(editor.page.get_by_label("Name of a new expectation"), "in_reach")
    editor.type(editor.page.get_by_label("in_reach", exact=True), "action != 'hit' or far < 25")
    editor.click("action")
    panel = editor.page.get_by_label("Consequences")
    editor.expect(panel).not_to_contain_text("in_reach")
    editor.hold(editor.card("hit").get_by_role("slider", name="threshold on far"), 80)
    editor.expect(panel).to_contain_text(re.compile(r"in_reach fails.*far=\d+.* -> action=hit"))


def test_modes_as_a_diagram_with_rows(edit, tmp_path):
    editor = edit(OGRE, ogre_log(tmp_path / "ogre.csv"))
    diagram = editor.page.get_by_role("img", name="State diagram")
    editor.type(editor.page.get_by_label("Name of a new mode"), "rest")
    editor.choose(editor.card("Ways out of slam").get_by_label("Goes to"), "rest")
    editor.type(editor.card("Ways out of wind_up").get_by_label("After"), "2")
    editor.click("Move 2 up")
    editor.expect(diagram).to_contain_text("slam → rest")
    text = editor.saved()
    assert text.index("# within reach") < text.index("# It hates to be hit.")
    npc = exported_npc(editor)
    actions = [npc.decide({"distance": 1, "hurt": False}) for _ in range(7)]
    assert actions == [*["wind_up"] * 2, *["slam"] * 3, *["walk"] * 2]


def test_tables_as_a_diagram_with_rows_and_bands(edit):
    pet = (ROOT / "generated" / "pet" / "pet.toml").read_text(encoding="utf-8")
    editor = edit(pet, DATASETS / "pet.csv")
    editor.click("tail")
    editor.click("Add a last row")
    rows = editor.card("Rows").locator("tbody tr")
    count = rows.count()
    editor.choose(rows.last.get_by_label("hunger"), "low")
    editor.choose(rows.last.get_by_label("Next"), "tucked")
    for number in range(count, 1, -1):
        editor.click(f"Move {number} up")
    editor.click("Bands")
    editor.drag(editor.page.get_by_role("slider", name="cut on hunger").first, 100)
    brain = parse_brain(editor.saved())
    assert brain.tables["tail"].rows[0].when == {"hunger": "low"}
    assert 40 < brain.bands["hunger"].cuts[0] < 50
    state = {"command": "none", "touch": "stroke", "owner_near": True, "food": False, "hunger": 39}
    assert parse_brain(pet).npc().decide(state)["tail"] != "tucked"
    assert exported_npc(editor).decide(state)["tail"] == "tucked"
    assert "tucked" in editor.exported("Sheet", ".csv")


def test_a_network_is_shown_and_distilled_and_a_job_can_be_cancelled(edit, tmp_path):
    rng = Random(0)
    rows = [{"fox": rng.randrange(100), "action": rng.choice(["eat", "run"])} for _ in range(600)]
    network = (
        "format = 1\n[inputs]\nfox = { min = 0, max = 100 }\n"
        '[features]\nneuron_1 = "tanh(0.1*fox - 4)"\n'
        '[scores.action]\neat = "0.5*neuron_1"\nrun = "-0.5*neuron_1"\n[network]\ncuriosity = 0\n'
    )
    editor = edit(network, write_log(tmp_path / "play.csv", rows))
    editor.expect(editor.page.get_by_role("img", name="eat")).to_contain_text("neuron_1")
    editor.button("Distil").click()
    editor.expect(editor.page.get_by_role("progressbar")).to_be_visible()
    editor.press("Escape")
    assert not editor.page.get_by_role("dialog").count() and editor.button("Saved").is_visible()
    editor.click("Distil")
    editor.click("Accept")
    assert "network" not in tomllib.loads(editor.saved())
    assert editor.path.with_name("npc.toml.1.bak").read_bytes().decode() == network
    npc = exported_npc(editor)
    assert [npc.decide({"fox": each}) for each in (30, 50)] == ["run", "eat"]


def test_refit_and_simplify_are_changes_to_accept_reject_and_undo(edit):
    rough = FIGHTER.replace("151", "300").replace('"0"', '"my_hp - my_hp"')
    editor = edit(rough)
    editor.click("Simplify")
    editor.expect(editor.page.locator("dialog ins")).to_have_text('+move_forward = "0"')
    editor.click("Reject")
    assert editor.saved() == rough
    for job in ("Simplify", "Refit"):
        editor.click(job)
        editor.click("Accept")
    best = editor.saved()
    assert "distance < 15" in best and "# the reach of an arm" in best
    assert exported_npc(editor).decide(CALM) == "move_forward"
    editor.press("Control+z")
    editor.press("Control+z")
    assert editor.saved() == rough
    editor.press("Control+Shift+z")
    editor.press("Control+y")
    assert editor.saved() == best


def test_a_number_becomes_a_knob_with_variants_and_the_npc_gets_a_delay(edit):
    editor = edit()
    page = editor.page
    editor.card("punch").get_by_role("textbox", name="threshold").click()
    editor.click("Make a knob")
    page.get_by_label("To", exact=True).fill("400")
    editor.type(page.get_by_label("Name", exact=True), "my_hp")
    editor.expect(page.get_by_role("dialog")).to_contain_text("is an input already")
    editor.type(page.get_by_label("Name", exact=True), "reach")
    editor.click("Knobs and variants")
    page.get_by_role("slider", name="reach").focus()
    editor.press("ArrowRight")
    editor.type(page.get_by_label("Name of a new variant"), "hard")
    editor.type(page.get_by_label("reach in hard"), "250")
    editor.click("Controls")
    editor.type(page.get_by_label("Delay"), "1")
    data = tomllib.loads(editor.saved())
    assert data["params"] == {"reach": {"value": 152, "min": 0, "max": 400}}
    assert data["variants"] == {"hard": {"reach": 250}}
    npc = exported_npc(editor)
    assert npc.decide(CALM) == "move_forward"
    npc.use_variant("hard")
    assert [npc.decide(CALM), npc.decide(CALM)] == ["move_forward", "punch"]


def test_every_export_is_written_as_the_command_writes_it(edit):
    editor = edit(log=None)
    editor.expect(editor.page.get_by_label("Consequences")).to_contain_text("There is no log")
    editor.type(editor.card("punch").get_by_role("textbox", name="threshold"), "99")
    titles = {"C#": ".cs", "Lua": ".lua", "GDScript": ".gd", "TypeScript": ".ts", "C++": ".h"}
    for title, suffix in titles.items():
        assert editor.exported(title, suffix) == editor.page.get_by_label("Preview").text_content()
        run("export", editor.path, "-o", editor.path.with_suffix(suffix), "--check")


def test_a_change_to_the_file_shows_live_and_a_clash_loses_neither(edit):
    editor = edit()
    page, reach = editor.page, editor.card("punch").get_by_role("textbox", name="threshold")
    editor.path.write_bytes(FIGHTER.replace("151", "170").encode())
    editor.expect(reach).to_have_value("170")
    editor.path.write_bytes(FIGHTER.replace("151", "(").encode())
    editor.expect(page.get_by_role("alert")).to_contain_text("does not load")

    editor.type(reach, "90")
    theirs = FIGHTER.replace("151", "170").replace("Tuned", "Made")
    editor.path.write_bytes(theirs.encode())
    editor.click("Compare")
    editor.click("Keep both", page.get_by_role("dialog"))
    assert editor.saved() == theirs.replace("170", "90")

    editor.type(reach, "80")
    editor.path.write_bytes(theirs.encode())
    editor.expect(page.get_by_role("alert")).to_contain_text("changed in another program")
    assert editor.saved() == theirs
    editor.click("Save mine")
    assert editor.saved() == theirs.replace("170", "80")
    assert editor.path.with_name("npc.toml.1.bak").read_bytes().decode() == theirs


def test_unsaved_work_survives_a_reload_and_a_restart(edit):
    editor = edit()
    page, reach = editor.page, editor.card("punch").get_by_role("textbox", name="threshold")
    editor.type(reach, "90")
    editor.click("Edit as text", editor.card("block"))
    page.get_by_label("Formula of block").fill("half (typed")
    editor.settle()
    page.reload()
    editor.expect(reach).to_have_value("90")
    editor.stop()
    editor.expect(page.get_by_role("alert")).to_contain_text("The editor has stopped")
    assert editor.path.read_bytes().decode() == FIGHTER
    editor.start()
    editor.expect(page.get_by_label("Formula of block")).to_have_value("half (typed")
    editor.click("Cancel")
    assert editor.saved() == FIGHTER.replace("151", "90")
    assert [each.name for each in editor.path.parent.iterdir()] == ["npc.toml"]


@pytest.mark.parametrize("seed", range(2))
def test_after_any_edits_the_figures_are_those_of_check_and_undo_restores_the_bytes(edit, seed):
    original = (BOM_UTF8 + FIGHTER.replace("\n", "\r\n").encode()) if seed else FIGHTER.encode()
    editor, rng = edit(original), Random(seed)
    main = editor.page.locator("main")
    moves = {
        ".handle": lambda it: editor.drag(it, rng.randint(-40, 40), rng.randint(-20, 20)),
        ".numeral > input": lambda it: editor.type(it, str(rng.randint(-9, 300))),
        ".term-tools button": lambda it: (it.click(), editor.settle()),
    }
    for _ in range(12):
        selector, move = rng.choice(list(moves.items()))
        editor.press("Escape")
        move(rng.choice(main.locator(selector).all()))
    shown = [editor.figure(each).inner_text() for each in ("Accuracy", "Size")]
    assert editor.saved().encode() != original
    checked = editor.checked()
    assert shown == [f"{checked['accuracy']:.1%}", str(checked["size"])]
    while (undo := editor.page.get_by_role("button", name=re.compile("^Undo"))).is_enabled():
        undo.click()
        editor.settle()
    assert editor.saved().encode() == original


def test_names_stay_text_in_every_view(edit, tmp_path):
    name = "<img src=x><b id=boo>&amp;"
    text = OGRE.replace('"slam"', f'"{name}"').replace("modes.slam", f'modes."{name}"')
    editor = edit(text, ogre_log(tmp_path / "ogre.csv", parse_brain(text)))
    for view in ("Rules", "Timeline", "Export", "File"):
        editor.click(view)
        editor.expect(editor.page.locator("main")).to_contain_text(name)
        assert not editor.page.locator("#boo").count()


def test_the_tour_in_the_manual_can_be_followed(edit, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run("demo")
    log, brain = (tmp_path / "npcsmith-demo" / n for n in ("simulated_play.csv", "fighter.toml"))
    editor, tour = edit(brain.read_bytes(), log), (DOCS / "editor.md").read_text("utf-8")
    page, punches = editor.page, editor.figure("punch").inner_text()
    editor.drag(editor.card("punch").get_by_role("slider", name="threshold on distance"), 40)
    assert float(editor.figure("punch").inner_text()[:-1]) > float(punches[:-1])
    editor.press("Control+z")
    for name in ("Timeline", "Next disagreement", "Find edits", "Reject", "Rules"):
        assert f"**{name}**" in tour
        editor.click(name)
    editor.card("punch").get_by_role("textbox", name="threshold").click()
    editor.click("Make a knob")
    editor.type(page.get_by_label("Name", exact=True), "reach")
    taunt = "[scores.action]\n" + re.search("taunt = .*\n", tour)[0]
    editor.path.write_bytes(editor.saved().replace("[scores.action]\n", taunt).encode())
    editor.expect(editor.card("taunt")).to_be_visible()
    assert exported_npc(editor).params.reach == pytest.approx(150, abs=5)


def test_undo_and_escape_take_back_only_what_is_under_way(edit):
    editor = edit()
    page, reach = editor.page, editor.card("punch").get_by_role("textbox", name="threshold")
    editor.type(reach, "90")
    name = page.get_by_label("Name of a new action")
    name.press_sequentially("t")
    editor.press("Control+z")
    editor.expect(name).to_have_value("")
    editor.hold(page.get_by_role("slider", name="threshold on distance"), 50)
    editor.press("Escape")
    page.mouse.up()
    editor.settle()
    assert editor.saved() == FIGHTER.replace("151", "90")


def test_a_knob_is_dragged_where_it_is_used_and_stays_in_its_range(edit):
    knob = "[params]\nreach = { value = 151, min = 0, max = 200 }\n"
    editor = edit(FIGHTER.replace("151", "reach") + knob)
    editor.drag(editor.page.get_by_role("slider", name="reach on distance"), 120)
    assert editor.saved() == FIGHTER.replace("151", "reach") + knob.replace("151", "200")
