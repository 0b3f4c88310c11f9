"""Importing a sheet never undoes what was done to the brain after its export."""

import csv
import io
from dataclasses import replace
from random import Random

import pytest

import npcsmith
from npcsmith.brain.file import brain_text, parse_brain
from support.brains import random_tables
from support.machines import GUARD
from support.moods import OGRE
from support.samples import run, words


@pytest.fixture
def files(tmp_path):
    """A brain and its sheet, each with one replacement made after the export."""

    def make(text, in_brain, in_sheet):
        brain, sheet = tmp_path / "npc.toml", tmp_path / "sheet.csv"
        exported = npcsmith.export(parse_brain(text), "csv")
        assert in_brain[0] in text and in_sheet[0] in exported
        brain.write_text(text.replace(*in_brain))
        sheet.write_text(exported.replace(*in_sheet))
        return brain, sheet

    return make


@pytest.mark.parametrize(
    ("text", "in_brain", "in_sheet"),
    [
        (GUARD, ('next = "chase"', 'next = "chase", pinned = true'), ("nobody", "friend")),
        (GUARD, ('start = "patrol"', 'start = "flee"'), ("nobody", "friend")),
        (GUARD, ('  { state = "flee", next = "patrol" }\n', ""), ("nobody", "friend")),
        (OGRE, ("after = 6", "after = 7"), ("slam,6", "slam,8")),
    ],
)
def test_a_change_on_both_sides_is_refused_until_the_stamps_go(files, text, in_brain, in_sheet):
    brain, sheet = files(text, in_brain, in_sheet)
    before = brain.read_text()
    assert "delete its `stamp` column" in words(run("import", brain, sheet, status=1))
    assert brain.read_text() == before
    sheet.write_text("\n".join(x.rpartition(",")[0] for x in sheet.read_text().splitlines()))
    run("import", brain, sheet)
    assert brain.read_text() != before


def test_changes_to_different_modes_are_merged(files):
    brain, sheet = files(OGRE, ("after = 6", "after = 7"), ("roam,3", "roam,4"))
    assert "`wind_up` changed after" in words(run("import", brain, sheet))
    merged = OGRE.replace("after = 6", "after = 7").replace("after = 3", "after = 4")
    assert npcsmith.load(brain).modes == parse_brain(merged).modes
    assert "is unchanged" in words(run("import", brain, sheet))


def test_a_change_that_the_sheet_cannot_undo_is_no_obstacle(files):
    brain, sheet = files(GUARD, ('"hurt", 30', '"hurt", 45'), ("nobody", "friend"))
    assert "changed after" not in words(run("import", brain, sheet))
    assert '"hurt", 45' in brain.read_text() and 'sees = "friend"' in brain.read_text()


def test_a_mode_may_be_typed_afresh_without_its_stamp(files):
    brain, sheet = files(OGRE, ("", ""), ("", ""))
    sheet.write_text(sheet.read_text().partition("slam,roam")[0] + "slam,roam,5,,\n")
    run("import", brain, sheet)
    assert npcsmith.load(brain).modes["slam"].go[0].after == 5


def edited(brain, rng):
    """With a row pinned, redirected, dropped or moved in some of its tables."""
    tables = dict(brain.tables)
    for name in rng.sample(list(tables), rng.randint(0, len(tables))):
        rows = list(tables[name].rows)
        row = rows.pop(at := rng.randrange(1, len(rows)))
        other = "a" if row.next != "a" else "b"
        changes = [(at, [replace(row, pinned=not row.pinned)]), (at, [replace(row, next=other)])]
        at, new = rng.choice([*changes, (at, []), (0, [row])])
        tables[name] = replace(tables[name], rows=(*rows[:at], *new, *rows[at:]))
    return parse_brain(brain_text(replace(brain, tables=tables)))


def lines_of(brain):
    return list(csv.DictReader(io.StringIO(npcsmith.export(brain, "csv"))))


@pytest.mark.filterwarnings("ignore:The brain's")
@pytest.mark.parametrize("seed", range(30))
def test_any_two_edits_are_both_kept_or_refused(tmp_path, seed):
    rng, base = Random(seed), random_tables(seed)
    ours, theirs = edited(base, rng), edited(base, rng)
    stamps = {line["table"]: line.get("stamp") for line in lines_of(base)}
    lines = [line | {"stamp": stamps[line["table"]]} for line in lines_of(theirs)]
    with (sheet := tmp_path / "sheet.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, lines[0], delimiter=rng.choice(",;\t"))
        writer.writeheader()
        writer.writerows(lines)
    sides = {name: (ours.tables[name], theirs.tables[name]) for name in base.tables}
    if any(base.tables[name] not in both and both[0] != both[1] for name, both in sides.items()):
        with pytest.raises(npcsmith.NpcsmithError, match="could undo"):
            npcsmith.import_sheet(ours, sheet)
    else:
        expected = {name: b if a == base.tables[name] else a for name, (a, b) in sides.items()}
        assert npcsmith.import_sheet(ours, sheet).tables == expected
