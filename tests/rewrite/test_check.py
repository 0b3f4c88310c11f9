import json

import npcsmith
from npcsmith.commands import COMMANDS, TASKS
from npcsmith.commands import check as check_module
from support.samples import run


def test_a_log_adds_accuracy_and_the_confusion_matrix(brain_file, played):
    path, log = brain_file(), played(slips=0.1)
    found = json.loads(run("check", path, log, "--json").stdout)
    confusion = found["decisions"]["action"]["confusion"]
    assert found["size"] == 5
    assert found["accuracy"] == sum(confusion[i][i] for i in range(3)) / 2000
    lines = [line.split() for line in run("check", path, log).stdout.splitlines()]
    assert ["punch", *(f"{count:,}" for count in confusion[1])] in lines


def test_min_accuracy_sets_the_exit_status(brain_file, played):
    path, log = brain_file(), played(slips=0.1)
    run("check", path, log, "--min-accuracy", 0.9)
    failed = run("check", path, log, "--min-accuracy", 0.99, "--json", status=1)
    assert "below the required 99.00%" in failed.stderr
    assert 0.9 < json.loads(failed.stdout)["accuracy"] < 0.99
    assert "a log" in run("check", path, "--min-accuracy", 0.5, status=2).stderr


def test_against_names_the_edit_and_rows_that_really_flipped(brain_file, played):
    old, new, log = brain_file(name="old.toml"), brain_file(), played()
    new.write_text(old.read_text().replace("hp < 100", "hp < 200"))
    before, after = (npcsmith.predict(npcsmith.load(each), log)["action"] for each in (old, new))
    flipped = sum(a != b for a, b in zip(before, after, strict=True))
    printed = run("check", new, log, "--against", old).stdout
    assert "after   attacked*(2 + 3*(hp < 200)) - 2.5" in printed
    assert f"{flipped} rows flipped: 0 to the player's action, {flipped} away" in printed
    header, *examples = map(
        str.split, printed.split("For example:\n")[1].split("\n\n")[0].splitlines()
    )
    assert len(examples) == 6
    for row, was, now, player, *state in examples:
        assert (was, now, player) == (before[int(row) - 1], after[int(row) - 1], was)
        assert 100 <= int(state[header.index("hp") - 4]) < 200


def test_against_copes_with_an_added_action_and_a_dropped_input(brain_file, played):
    old = brain_file(name="old.toml")
    new = brain_file('[scores.action]\nflee = "hp < 0.5"\nidle = "0.5"\npunch = "distance < 225"')
    found = json.loads(run("check", new, played(), "--against", old, "--json").stdout)
    assert found["against"]["accuracy"] == 1
    assert found["against"]["flipped"]["action"] == round(2000 * (1 - found["accuracy"]))


def test_watch_survives_a_bad_save_and_compares_with_the_last_good_one(
    brain_file, played, monkeypatch
):
    path = brain_file()
    good = path.read_text()
    saves = [good.replace("(hp <", "(hpp <"), None, good.replace("hp < 100", "hp < 5"), None]

    def designer(seconds):
        if not saves:
            raise KeyboardInterrupt
        if text := saves.pop(0):
            path.write_text(text)

    monkeypatch.setattr(check_module.time, "sleep", designer)
    result = run("check", path, played(), "--watch")
    assert result.stderr.count("Watching") == 3
    assert "Did you mean `hp`?" in result.stderr
    assert "action: accuracy 100.0% -> " in result.stdout


def test_against_shows_an_edit_outside_the_formulas(brain_file):
    old, new = brain_file(name="old.toml"), brain_file()
    new.write_text(old.read_text() + "[controls.action]\nhold = 3\n")
    assert "  +hold = 3\n" in run("check", new, "--against", old).stdout


def test_a_misspelt_action_is_pointed_out_by_the_log(brain_file, played):
    path = brain_file()
    path.write_text(path.read_text().replace("punch =", "puch ="))
    assert "no action `punch`" in run("check", path, played(rows=99)).stderr


def test_an_action_column_full_of_other_values_is_refused(brain_file, played):
    path = brain_file('[scores.hp]\nidle = "distance"')
    path.write_text(path.read_text().replace("hp = {", "# hp = {"))
    assert "that the brain does not have" in run("check", path, played(), status=1).stderr


def test_diff_says_what_changed_from_old_to_new(brain_file, played):
    old, new, log = brain_file(name="old.toml"), brain_file(), played()
    assert "The two files are the same." in run("diff", old, new).stdout
    new.write_text(old.read_text().replace("hp < 100", "hp < 200"))
    formulas, decisions = run("diff", old, new).stdout, run("diff", old, new, log).stdout
    assert "after   attacked*(2 + 3*(hp < 200)) - 2.5" in formulas
    assert "flipped" not in formulas
    assert "accuracy 100.0% -> " in decisions
    assert decisions.split("\n", 1)[1] in run("check", new, log, "--against", old).stdout
    assert "nowhere.toml" in run("diff", "nowhere.toml", new, status=1).stderr


def test_help_lists_each_command_once_under_a_task():
    tasks = run("--help").stdout.split("\n\n")[-len(TASKS) :]
    listed = [line.split()[0] for task in tasks for line in task.splitlines()[1:]]
    assert sorted(listed) == sorted(set(COMMANDS))
    assert "\n  diff " in next(task for task in tasks if task.startswith("Test it:"))
