"""Typed text, saves from another program and restarts, in the page."""

import json
import re
import shutil
import time
import tomllib
from random import Random

import pytest

from npcsmith.brain.file import parse_brain
from support.editor import FIGHTER
from support.moods import OGRE
from support.places import DATASETS, ROOT
from support.programs import load_python

PET = (ROOT / "generated" / "pet" / "pet.toml").read_text(encoding="utf-8")
RELEASED = ROOT / "tests" / "release" / "unsaved"


def reach_box(editor):
    return editor.card("punch").get_by_role("textbox", name="threshold")


def file_box(editor):
    editor.click("File")
    return editor.page.get_by_label("The file's text")


def formula_box(editor, name="punch"):
    editor.click("Edit as text", editor.card(name))
    return editor.page.get_by_label(f"Formula of {name}", exact=True)


def error(editor):
    return editor.page.locator(".notice.is-error")


@pytest.mark.parametrize("choice", ["Put mine in its place", "Cancel"])
def test_typed_text_merges_with_a_save_from_outside_and_the_side_passed_over_is_kept(edit, choice):
    editor, mine = edit(log=None), FIGHTER.replace("151", "90").replace("Tuned", "Made")
    file_box(editor).fill(mine)
    editor.save_outside(theirs := FIGHTER.replace("151", "170").replace("4.5*", "7*"))
    editor.press("Control+s")
    editor.expect(error(editor)).to_contain_text("changed while you were typing")
    editor.click(choice)
    wanted = (theirs, [mine]) if choice == "Cancel" else (mine.replace("4.5*", "7*"), [theirs])
    assert (editor.saved(), editor.backups()) == wanted


def test_typed_text_merges_line_by_line_and_offers_no_replacing_for_a_mere_mistake(edit):
    editor = edit(log=None)
    whole = file_box(editor)
    whole.fill(FIGHTER.replace("151", "("))
    editor.save_outside(theirs := FIGHTER.replace("4.5*", "7*"))
    editor.expect(editor.page.locator(".verdict .mistake")).to_contain_text("Line 21")
    assert not editor.button("Put mine in its place").count()
    whole.fill(FIGHTER.replace("151", "90"))
    assert (editor.saved(), editor.backups()) == (theirs.replace("151", "90"), [])


def test_a_typed_formula_never_silently_replaces_a_newer_change(edit):
    editor = edit(log=None)
    box = formula_box(editor)
    editor.type(reach_box(editor), "200")
    editor.expect(box).to_have_value("3.5*(distance < 200) - 2.2")
    box.fill("7")
    editor.type(reach_box(editor), "210")
    editor.expect(editor.card("punch")).to_contain_text("It now reads 3.5*(distance < 210) - 2.2")
    assert editor.button("Apply").is_disabled()
    editor.click("Put mine in its place")
    editor.click("Apply")
    assert "punch   = '7' " in editor.saved()
    assert editor.backups() == [FIGHTER.replace("151", "210")]


@pytest.mark.parametrize("choice", ["Keep both", "Take the file's", None])
def test_undoing_a_change_from_outside_keeps_it_as_a_backup(edit, choice):
    editor = edit(log=None)
    if choice:
        editor.type(reach_box(editor), "90")
    editor.save_outside(theirs := FIGHTER.replace("Tuned", "Made"))
    if choice:
        editor.click(choice)
    for key in ("Control+z", "Control+y", "Control+z"):
        editor.press(key)
    assert editor.saved() == FIGHTER.replace("151", "90" if choice else "151")
    assert editor.backups().count(theirs) == 1


@pytest.mark.parametrize("where", ["file", "formula", "term"])
def test_typed_text_is_in_the_header_the_export_and_the_saved_file(edit, where):
    editor = edit(log=None)
    if where == "term":
        editor.click("Add a term", editor.card("punch"))
        editor.page.get_by_label("New term of punch").fill("777*(my_hp > 390)")
    else:
        box = file_box(editor) if where == "file" else formula_box(editor)
        box.fill(box.input_value().replace("151", "777"))
    editor.settle()
    editor.page.reload()
    editor.click("Export")
    assert editor.button("Save").is_enabled() and editor.page.title().startswith("•")
    assert "777" in editor.page.get_by_label("Preview").text_content()
    assert "777" in editor.exported() and editor.path.read_text("utf-8").count("777") == 1
    assert editor.button("Saved").is_visible()


@pytest.mark.parametrize("part", ["action", "Controls"])
def test_a_refused_number_stops_a_save_and_an_export_until_it_is_cancelled(edit, part):
    editor = edit(log=None)
    editor.click(part)
    box = reach_box(editor) if part == "action" else editor.page.get_by_label("Delay")
    before = box.input_value()
    box.fill("1o0")
    editor.press("Control+s")
    editor.expect(error(editor)).to_contain_text("1o0 is not a number")
    editor.click("Export")
    assert editor.button("Save and write").is_disabled()
    editor.click("Rules")
    box.press("Escape")
    editor.expect(box).to_have_value(before)
    box.fill("3")
    editor.press("Control+s")
    assert re.search(r"(distance <|delay =) 3\b", editor.path.read_text("utf-8"))


def test_muted_terms_come_back_inside_their_clamp_with_their_comments(edit):
    inputs = "".join(f"{x} = {{ min = -20, max = 20 }}\n" for x in ("bend", "angle", "offset"))
    steer = '"""\n  clamp(0.044*bend  # look ahead\n    + 0.06*angle - 0.13*offset, -1, 1)"""'
    editor = edit(racer := f"format = 1\n[inputs]\n{inputs}[amounts]\nsteer = {steer}\n", None)
    for _ in range(2):
        editor.click("Mute")
    assert editor.saved().count("# off:") == 2
    editor.click("Unmute")
    state = {"bend": -20, "angle": -20, "offset": 20}
    assert load_python(editor.exported()).Brain().decide(state) == -1
    editor.click("Rules")
    editor.click("Unmute")
    assert editor.saved() == racer


def press_twice(editor, button, how):
    """The second press comes before the answer to the first, or after it."""
    if how == "double click":
        button.dblclick()
    else:
        button.focus()
        # Another key parts this pair from the one before, however fast the machine is.
        editor.page.keyboard.press("Shift")
        # The presses carry their own times, so that a busy machine does not part them.
        session, now = editor.page.context.new_cdp_session(editor.page), time.time()
        for at in (now, now + 0.2):
            enter = {"key": "Enter", "windowsVirtualKeyCode": 13, "timestamp": at}
            session.send("Input.dispatchKeyEvent", enter | {"type": "keyDown", "text": "\r"})
            session.send("Input.dispatchKeyEvent", enter | {"type": "keyUp"})
            if how == "slow Enter":
                editor.settle()
    editor.settle()
    assert not error(editor).count() and not editor.page.get_by_role("dialog").count()


@pytest.mark.parametrize("how", ["double click", "Enter", "slow Enter"])
def test_a_double_press_counts_once(edit, how):
    editor = edit(FIGHTER.replace('"0"', '"my_hp - my_hp"'), None)
    page = editor.page

    def twice(name, box=None):
        press_twice(editor, editor.button(name) if "click" in how or not box else box, how)

    editor.click("Add a term", editor.card("punch"))
    (term := page.get_by_label("New term of punch")).fill("9*opp_attacking")
    editor.settle()
    twice("Apply", term)
    editor.click("Simplify")
    editor.expect(editor.button("Accept")).to_be_visible()
    twice("Accept")
    (name := page.get_by_label("Name of a new action")).fill("taunt")
    twice("Add action", name)
    reach_box(editor).click()
    editor.click("Make a knob")
    (name := page.get_by_label("Name", exact=True)).fill("reach")
    twice("Make it", name)
    editor.save_outside(theirs := FIGHTER.replace("Tuned", "Made"))
    twice("Save mine")
    scores = tomllib.loads(editor.saved())["scores"]["action"]
    assert scores["punch"] == "3.5*(distance < reach) + 9*opp_attacking - 2.2"
    assert (scores["move_forward"], scores["taunt"], editor.backups()) == ("0", "0", [theirs])


def test_completion_writes_only_what_is_chosen(edit):
    editor, cases = (
        edit(log=None),
        [
            ("distence", ["ArrowLeft"] * 3 + ["Backspace", "a", "Enter"], "distance"),
            ("my_x # see op", ["p", "Enter"], "my_x # see opp"),
            ("my_x # see op", ["p", "Tab"], "my_x # see opp"),
            ("my_x + 1 + dis", ["t", "Home", "Tab"], "my_x + 1 + dist"),
            ("my_x + dis", ["t", "Enter"], "my_x + dist"),
            ("my_x + dis", ["t", "ArrowDown", "Enter"], "my_x + distance"),
            ("distence", ["ArrowLeft"] * 4 + ["Control+Space", "Enter"], "distance"),
        ],
    )
    for start, keys, end in cases:
        formula_box(editor).fill(start)
        for key in keys:
            editor.press(key)
        assert formula_box(editor).input_value() == end


def test_previewing_a_variant_changes_nothing(edit):
    knobs = (
        "[params]\nreach = { value = 151, min = 0, max = 400 }\nrage = { value = 3.5, min = 0, "
        "max = 9 }\n[variants.easy]\nreach = 60\n[variants.hard]\nrage = 9\n"
    )
    editor = edit(text := FIGHTER.replace("151", "reach").replace("3.5", "rage") + knobs)
    editor.click("Knobs and variants")
    seen = [editor.figure("punch").inner_text()]
    for row in (0, 1, 1):
        editor.click("Preview", editor.card("Variants").locator("tbody tr").nth(row))
        seen.append(editor.figure("punch").inner_text())
    usual, easy, hard, again = (float(each[:-1]) for each in seen)
    assert easy < usual == again < hard
    assert editor.button("Saved").is_visible() and editor.saved() == text


def test_unsaved_work_opens_although_the_log_does_not_suit_it_or_the_file_is_broken(edit):
    editor = edit()
    whole = file_box(editor)
    whole.fill(mine := FIGHTER.replace("my_hp", "mana"))
    editor.click("Apply")
    editor.stop()
    editor.start()
    editor.expect(editor.page.get_by_label("Consequences")).to_contain_text("no column mana")
    editor.stop()
    editor.path.write_bytes(b"format = ")
    editor.start()
    editor.click("Save this version over it")
    assert (editor.saved(), editor.backups()) == (mine, ["format = "])


def test_a_table_s_columns_stay_under_the_focus(edit):
    editor = edit(PET, None)
    editor.click("tail")
    heads, row = editor.card("Rows").locator("thead"), editor.card("Rows").locator("tbody tr").first
    before = heads.inner_text()
    row.get_by_label("hunger").focus()
    for key in ("ArrowDown", "ArrowDown"):
        editor.press(key)
        assert heads.inner_text() == before
    rule = parse_brain(editor.saved()).tables["tail"].rows[0]
    assert rule.when == {"tail": "tucked", "touch": "none", "hunger": "mid"}


def test_typed_text_and_the_focus_move_with_their_row(edit):
    text = OGRE.replace("reach\n", 'reach\n  { to = "wind_up", when = "distance < 4" },\n')
    editor = edit(text, None)
    whens = editor.card("Ways out of roam").get_by_label("When")

    def shown():
        return [each.input_value() for each in whens.all()]

    hit, near, typed = shown()[0], "distance < 4", "distance < 1"
    whens.last.fill(typed)
    editor.button("Move 3 up").focus()
    for order in ([hit, typed, near], [typed, hit, near], [typed, hit, near]):
        editor.press("Enter")
        assert shown() == order
    editor.click("Remove 2")
    editor.press("Control+z")
    assert shown() == [typed, hit, near]
    ways = tomllib.loads(editor.saved())["modes"]["roam"]["go"]
    assert [each["when"] for each in ways] == [typed, hit, near]

    whens.nth(1).fill("hurt")
    editor.save_outside(editor.path.read_text("utf-8").replace("[\n", '[\n{to="slam",after=9},', 1))
    editor.page.keyboard.type(" or false")
    assert shown() == ["", typed, "hurt or false", near]
    editor.click("Remove 3")
    editor.click("File")
    editor.expect(editor.page.locator(".draft")).to_contain_text("hurt or false")


def test_unsaved_work_of_the_release_opens_whole(edit, tmp_path):
    shutil.copy(RELEASED / "ogre.toml.unsaved", tmp_path / "npc.toml.unsaved")
    editor = edit(old := (RELEASED / "ogre.toml").read_text("utf-8"), None)
    page = editor.page
    editor.click("roam")
    editor.expect(page.get_by_label("New term of growl")).to_have_value("2*hurt")
    editor.expect(page.get_by_label("When", exact=True).nth(1)).to_have_value("distance < 5")
    editor.expect(walk := page.get_by_label("Formula of walk")).to_have_value("1 + (hurt")
    editor.expect(file_box(editor)).to_have_value(re.compile("^# A big ogre"))
    editor.click("Rules")
    walk.press("End")
    walk.press(")")
    editor.click("pace")
    editor.click("Unmute")
    editor.click("File")
    changes = {"An ogre": "A big ogre", '"0"': '"1 + (hurt)"', "< 4": "< 5"}
    for before, after in (changes | {"9 - distance": "8 - distance + 2*hurt"}).items():
        old = old.replace(before, after)
    new = editor.saved()
    assert new.startswith("# A big ogre")
    assert parse_brain(new).formulas == parse_brain(old).formulas


def test_escape_cancels_a_number_and_up_counts_from_what_is_typed(edit):
    editor = edit(log=DATASETS / "arena_veteran.csv")
    box = reach_box(editor)
    box.fill("90")
    editor.press("Escape")
    editor.press("Tab")
    assert box.input_value() == "151" and editor.button("Saved").is_visible()
    box.fill("200.5")
    editor.press("ArrowUp")
    assert editor.saved() == FIGHTER.replace("151", "201.5")


class Session:
    """Each change writes a number of its own, which can then be looked for everywhere."""

    def __init__(self, editor, rng):
        self.editor, self.rng, self.marks = editor, rng, iter(range(7001, 8000))
        self.owed, self.theirs = set(), set()

    def mark(self, text, is_theirs=False):
        """One line's number is replaced, knowingly, or else a line is added."""
        new, lines = str(next(self.marks)), re.findall(r'^a\d+ = "(\d+)', text, re.MULTILINE)
        old = self.rng.choice([*lines, None]) if "\n" in text else text
        self.owed = self.owed - {old} | {new}
        self.theirs = self.theirs - {old} | ({new} if is_theirs else set())
        return re.sub(rf"\b{old}\b", new, text) if old else f'{text}a{new} = "{new}"\n'

    def type_in(self, box):
        if "(" not in (text := box.input_value()):
            box.fill(self.mark(text))

    def type_in_file(self):
        self.type_in(file_box(self.editor))

    def type_formula(self):
        self.editor.click("Rules")
        self.type_in(formula_box(self.editor, f"a{self.rng.randrange(3)}"))

    def set_number(self):
        self.editor.click("Rules")
        self.type_in(self.editor.card(f"a{self.rng.randrange(3)}").get_by_label("base"))
        self.editor.press("Enter")

    def save_outside(self):
        self.editor.save_outside(self.mark(self.editor.path.read_text("utf-8"), True))

    def answer(self):
        names = "Apply|Put mine in its place|Save mine|Take the file's|Keep both"
        found = self.editor.page.get_by_role("button", name=re.compile(f"^({names})$"))
        buttons = [each for each in found.all() if each.is_enabled()]
        clash = self.editor.page.locator(".verdict", has_text="Put mine in its place")
        if buttons := buttons + clash.get_by_role("button", name="Cancel").all():
            self.rng.choice(buttons).click()

    def save(self):
        self.editor.press("Control+s")

    def undo(self):
        """It takes back one's own edits on purpose, and never another program's."""
        button = self.editor.page.get_by_role("button", name=re.compile("^Undo"))
        if button.is_enabled():
            self.owed &= self.theirs
            button.click()

    def reload(self):
        self.editor.page.reload()

    def restart(self):
        self.editor.stop()
        self.editor.start()

    def kept(self):
        """In the file, in a backup, or in the unsaved work apart from what that was typed over."""
        texts = [self.editor.path.read_text("utf-8"), *self.editor.backups()]
        if (path := self.editor.path.with_name("npc.toml.unsaved")).exists():
            work = json.loads(path.read_bytes())
            texts += [work["edited"], *(each["text"] for each in work["typing"].values())]
        return set(re.findall(r"\b7\d{3}\b", "\n".join(texts)))


@pytest.mark.parametrize("seed", range(2))
def test_a_random_session_loses_no_change_without_a_backup(edit, seed):
    actions = "".join(f'a{at} = "{at + 1}0"\n' for at in range(3))
    editor = edit(f"format = 1\n[scores.action]\n{actions}", None)
    session, done = Session(editor, rng := Random(seed)), []
    odds = {"type_in_file": 3, "type_formula": 3, "set_number": 3, "save_outside": 4}
    odds |= {"answer": 7, "save": 3, "undo": 2, "reload": 1, "restart": 1}
    for name in rng.choices(list(odds), odds.values(), k=40):
        getattr(session, name)()
        editor.settle()
        done.append(name)
        assert session.owed <= session.kept(), done
