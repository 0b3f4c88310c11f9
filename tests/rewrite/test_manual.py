import re
import shlex
from pathlib import Path

import npcsmith
from npcsmith.analysis.cautions import cautions
from npcsmith.brain.file import parse_brain
from npcsmith.formula.functions import FUNCTIONS
from support.places import DOCS, ROOT
from support.samples import run


def blocks(page):
    """Each fenced block: the last brain file named before it, its language and its text."""
    text = (DOCS / page).read_text(encoding="utf-8")
    for block in re.finditer(r"```(\w+)\n(.*?)```", text, re.DOTALL):
        yield [None, *re.findall(r"`(\w+\.toml)`", text[: block.start()])][-1], *block.groups()


def test_the_examples_in_the_demos_folder_do_what_they_say(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    *_, written, refitted = blocks("editing.md")
    for name, language, text in (*blocks("editor.md"), written, refitted):
        if language == "toml" and Path(name).exists():
            heading = "[scores.action]\n"
            Path(name).write_text(Path(name).read_text().replace(heading, heading + text))
        elif language == "toml":
            Path(name).write_text(text)
        else:
            for program, *arguments in map(shlex.split, text.splitlines()):
                # The editor's steps are followed in tests/editor.
                if arguments[0] == "edit":
                    continue
                {"npcsmith": run, "cd": monkeypatch.chdir}[program](*arguments)

    def result(name):
        return npcsmith.check(npcsmith.load(name), "simulated_play.csv")

    assert 0 < result("fighter.toml").decisions["action"].chosen_mix["taunt"] < 0.1
    guessed, tuned, grown = map(result, ("mine.toml.1.bak", "mine.toml.2.bak", "mine.toml"))
    assert guessed.accuracy + 0.2 < tuned.accuracy < grown.accuracy
    assert "pin(6)*opp_attacking" in Path("mine.toml").read_text()
    assert "# more guesses" in Path("mine.toml").read_text()
    assert "class MineBrain" in Path("MineBrain.cs").read_text()

    ((_, _, example),) = blocks("api.md")
    exec(example, {})
    assert "Which action wins" in Path("tuned.html").read_text(encoding="utf-8")


def test_the_page_on_knobs_does_what_it_says(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (_, _, example), (_, _, commands) = blocks("knobs.md")
    Path("guard.toml").write_text(example)
    assert cautions(parse_brain(example)) == []
    explained, compared = (run(*shlex.split(line)[1:]).stdout for line in commands.splitlines())
    assert "flee wins" in explained and "after   2 (0 to 30)" in compared


def test_every_link_leads_to_a_file_and_a_heading():
    def prose(page):
        return re.sub(r"(?s)```.*?```", "", page.read_text(encoding="utf-8"))

    def anchors(page):
        headings = re.findall(r"(?m)^#+ (.*)", prose(page))
        return [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]

    for page in (*ROOT.glob("[RC]*.md"), *ROOT.glob("[a-z]*/README.md"), *DOCS.rglob("*.md")):
        for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", prose(page)):
            target = page.parent / (path or page.name)
            assert target.exists() and (not anchor or anchor in anchors(target)), (page, anchor)


def test_the_reference_has_a_sound_example_and_every_function():
    (_, _, example), *_ = blocks("brain-file.md")
    assert cautions(parse_brain(example)) == []
    text = (DOCS / "brain-file.md").read_text(encoding="utf-8")
    for name, function in FUNCTIONS.items():
        parameters = ", ".join(function.parameters) + ", ..." * function.takes_more
        assert f"| `{name}({parameters})` | {function.meaning} |" in text
