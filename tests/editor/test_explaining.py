"""What the page says of a moment and of an edit, against the timeline and the NPC itself."""

import csv
import re
import tomllib
from dataclasses import replace
from itertools import combinations, product
from math import dist
from random import Random

import pytest

import npcsmith
from npcsmith.brain.file import brain_text, parse_brain
from npcsmith.rewrite import suggested_edits as mending
from support.brains import KINDS
from support.crowds import crowded_brain, slot_log
from support.editor import FIGHTER, Client, played_log
from support.places import DATASETS, ROOT
from support.samples import write_log

PET = (ROOT / "generated" / "pet" / "pet.toml").read_text(encoding="utf-8")
RACER = """\
format = 1
[inputs]
bend = { min = -20, max = 20 }
[amounts]
steer = "clamp(0.2*bend + 0.1, -1, 1)"
"""
# It tires over the whole game, and slips.
WALKER = """\
format = 1
[inputs]
x = { min = 0, max = 9 }
[memory]
steps = "steps + 1"
[scores.action]
walk = "0"
rest = "2*(steps > 2100)*(x > 2) - 1"
jump = "-5"
[controls.action]
slips = 0.3
"""


def lane(client, name, rows):
    """What the timeline draws for the NPC, a moment to each bin."""
    lanes = client.ask("timeline", start=0, end=rows, bins=rows)["lanes"]
    found = next(x for x in lanes if (x["group"], x["title"]) == (name, "NPC"))
    return [dict(found["labels"])[code] for code in found["cells"][1]]


def by_chance(brain, rng):
    if brain.kind == "table" or not brain.decisions:
        return brain
    if brain.kind == "network":
        # Looking ahead would take most of the time.
        brain = replace(brain, network=replace(brain.network, look_ahead=0))
    luck = rng.choice([{"slips": 0.3}, {"temperature": 2.0}, {"slips": 0.2, "temperature": 1.0}])
    return replace(
        brain, controls={n: replace(x.controls, **luck) for n, x in brain.scored.items()}
    )


@pytest.mark.parametrize(
    ("kind", "seed"), [*product(KINDS, range(2)), *product(["picks"], range(5))]
)
def test_story_what_if_and_proposals_agree_with_the_timeline(tmp_path, monkeypatch, kind, seed):
    monkeypatch.setattr(mending, "_RECENT", 6)
    monkeypatch.setattr(mending, "_SECONDS", 0.3)
    rng, path = Random(seed), tmp_path / "npc.toml"
    brain = by_chance(KINDS.get(kind, crowded_brain)(seed + 1), rng)
    path.write_bytes(brain_text(brain).encode())
    client = Client(path, log := played_log(brain, tmp_path / "play.csv", rng))
    lanes = {name: lane(client, name, 120) for name in (*brain.decisions, *brain.crowd.picks)}
    for at in rng.sample(range(120), 12):
        moment = client.ask("moment", at=at, what_if={})
        for output in (each for each in moment["outputs"] if each["name"] in lanes):
            name, npc, scores = output["name"], output["npc"], output["scores"]
            assert npc == lanes[name][at]
            assert {x["label"] for x in scores if x["wins"]} <= {npc}
            # Each sentence leads back from what the NPC did, and the last to the leading action.
            best, meant = "At its best" if brain.weakness else "In play", npc
            for opening in f"The game gets {name} ", f"{best} its {name} is ":
                for told in (x for x in moment["story"] if x.startswith(opening)):
                    found = re.match(rf"{re.escape(opening + meant)}, not (.*?): \w", told)
                    assert found, told
                    meant = found[1]
            if name in brain.decisions and len(scores) > 1:
                assert meant == next((x["label"] for x in scores if x["note"] == "leads"), npc)
        same = {x["name"]: x["value"] for x in moment["inputs"] if x["options"]}
        assert client.ask("moment", at=at, what_if=same) == moment

    # "What if" says what the timeline shows for a log that has that value.
    for each in [x for x in moment["inputs"] if x["name"] in brain.inputs and x["options"]][:1]:
        other = next(x for x in each["options"] if x and x != each["value"])
        rows = list(csv.DictReader(log.read_text("utf-8").splitlines()))
        rows[at][each["name"]] = other
        edited = Client(path, write_log(tmp_path / "other.csv", rows))
        real = edited.ask("moment", at=at, what_if={})
        supposed = client.ask("moment", at=at, what_if={each["name"]: other})
        assert supposed["story"] == real["story"]
        assert {x["name"]: x["npc"] for x in supposed["outputs"]} == {
            x["name"]: x["npc"] for x in real["outputs"]
        }

    for output in [x for x in moment["outputs"] if x["name"] in lanes and x["options"][1:]][:1]:
        name = output["name"]
        wanted = rng.choice([x for x in output["options"] if x != output["npc"]])
        offers = client.proposals("mend", at=at, output=name, wanted=wanted, what_if={})
        counts = [
            client.ask("figures", exact=True, proposal=index)["changed"]["count"]
            for index in range(len(offers))
        ]
        assert counts == sorted(counts) == [int(x["notes"][0].split()[1]) for x in offers]
        if offers:
            client.post("accept", proposal=rng.randrange(len(offers)))
            assert lane(client, name, 120)[at] == wanted


def story_of(editor):
    return editor.page.get_by_label("This moment").inner_text()


def test_a_late_moment_of_an_npc_that_slips_is_told_and_mended_as_it_is_played(edit, tmp_path):
    rows = [{"x": at % 10, "action": "walk"} for at in range(2400)]
    editor = edit(WALKER, log := write_log(tmp_path / "play.csv", rows))
    played = npcsmith.predict(parse_brain(WALKER), log)["action"]
    moment = editor.page.get_by_label("This moment")
    editor.press("2")
    editor.press("End")
    for at in range(2399, 2393, -1):
        assert ("not rest: it slipped" in story_of(editor)) == (played[at] != "rest")
        editor.type(moment.get_by_label("x", exact=True), "3.5")
        assert moment.locator(".npc").inner_text() == played[at]
        editor.click("As logged")
        editor.press("ArrowLeft")
    assert {"rest"} < set(played[2394:]) and played[2395] == "rest"
    for _ in range(2):
        editor.press("ArrowRight")
    editor.click("Find edits")
    editor.expect(editor.page.locator("dialog .example").first).to_contain_text("action: ")
    notes = editor.page.locator(".proposal .note").all_inner_texts()
    counts = [int(re.sub(r"\D", "", each)) for each in notes]
    assert counts[1:] and counts == sorted(counts)
    editor.click("Accept")
    mended = npcsmith.predict(parse_brain(editor.saved()), log)["action"]
    assert mended[2395] == "walk"
    assert sum(old != new for old, new in zip(played, mended, strict=True)) == counts[0]


def test_a_small_change_to_an_amount_shows_with_its_before_and_after(edit):
    editor = edit(RACER, DATASETS / "track_racer.csv")
    page = editor.page
    editor.type(page.get_by_role("textbox", name="base"), "0.101")
    before, after = (float(editor.figure("Average", x).inner_text()) for x in ("before", "after"))
    assert 0 < after - before <= 0.0011
    example = re.search(r"steer: (\S+) → (\S+)", page.locator(".example").first.inner_text())
    assert 0 < float(example[2]) - float(example[1]) < 0.002
    editor.click("Timeline")
    editor.click("Next change")
    assert "no moment" not in page.locator(".notices").inner_text()
    editor.expect(page.locator("main")).to_contain_text("Saved")


def test_the_story_tells_of_a_clamp_and_of_the_lag(edit, tmp_path):
    rows = [{"bend": 10, "steer": 1}, *({"bend": at, "steer": 0} for at in range(9))]
    editor = edit(f"{RACER}[log]\nlag = 2\n", write_log(tmp_path / "play.csv", rows))
    editor.press("2")
    assert "add up to 2.1, and its clamp makes that 1" in story_of(editor)
    assert "2 rows later" in story_of(editor)
    editor.press("ArrowRight")
    assert "its clamp" not in story_of(editor)


def test_the_story_tells_of_a_pick_s_failed_test_its_hold_and_its_margin(edit, tmp_path):
    cleric = (
        'format = 1\n[lists.ally]\nhp = { min = 0, max = 100 }\n[picks.patient]\nfrom = "ally"\n'
        'score = "-ally.hp"\nwhen = "ally.hp < 90 and ally.hp > 0"\nhold = 2\nmargin = 5\n'
    )
    pairs = [(0, 50), (20, 50), (48, 50), (20, 50)]
    rows = [{"ally": [{"hp": hp} for hp in pair], "patient": 1} for pair in pairs]
    editor = edit(cleric, slot_log(tmp_path / "play.csv", rows))
    editor.press("2")
    for words in ("highest but fails ally.hp > 0.", "hold is 2, and it began 1 ago", "margin of 5"):
        assert words in story_of(editor)
        editor.press("ArrowRight")
    assert "In play" not in story_of(editor)


def test_an_edited_row_loses_its_count_of_lessons(edit):
    editor = edit(PET, None)
    editor.click("tail")
    rows = editor.card("Rows").locator("tbody tr")
    editor.choose(rows.first.get_by_label("Next"), "wag")
    rows.nth(1).get_by_label("Pinned").check()
    editor.settle()
    assert ["agreed" in each for each in rows.all_inner_texts()] == [False, True, True]
    editor.click("File")
    whole = editor.page.get_by_label("The file's text")
    whole.fill(whole.input_value().replace("owner_near = false }, next", "food = false }, next"))
    saved = tomllib.loads(editor.saved())["table"]["tail"]["rows"]
    untouched = tomllib.loads(PET)["table"]["tail"]["rows"][2]["agreed"]
    assert [each.get("agreed") for each in saved] == [None, None, untouched]


def test_a_negative_number_becomes_a_negative_knob(edit):
    editor = edit(log=None)
    editor.card("punch").get_by_role("textbox", name="base").click()
    editor.click("Make a knob")
    editor.type(editor.page.get_by_label("Name", exact=True), "zeal")
    data = tomllib.loads(editor.saved())
    assert data["params"]["zeal"] == {"value": -2.2, "min": -4.4, "max": 0}
    assert data["scores"]["action"]["punch"] == "3.5*(distance < 151) + zeal"


def test_no_handle_lies_under_another_and_the_slider_covers_no_curve(edit):
    ramps = "3*rise(my_hp, 100, 395) + 2*band(my_x, 300, 305)*fall(opp_x, 60, 500)"
    editor = edit(FIGHTER.replace("3.5*(distance < 151) - 2.2", ramps))
    card = editor.card("punch")
    for curve in card.locator(".curve").all():
        boxes = [each.bounding_box() for each in curve.locator(".grip").all()]
        spots = [(x["x"] + x["width"] / 2, x["y"] + x["height"] / 2) for x in boxes]
        assert min(dist(*pair) for pair in combinations(spots, 2)) > 18
    for term in card.locator(".term").all():
        for number in term.get_by_role("textbox").all():
            number.focus()
            editor.settle()
            tools = term.locator(".tools").bounding_box()
            for curve in (each.bounding_box() for each in term.locator(".curve").all()):
                assert tools["y"] + tools["height"] <= curve["y"]
