import pytest

import npcsmith
from npcsmith.brain.file import parse_brain
from support.samples import write_log

BRAIN = """format = 1  # my note
name = "größe"
[inputs]
hp = { min = 0, max = 100 }
[features]
late = "early*2"
early = "hp + 1"
[scores.action]
wait = 0
flee = "late < 50"
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_brain_opens_as_any_editor_saves_it(tmp_path, encoding, line_end):
    path = tmp_path / "brain.toml"
    path.write_bytes(BRAIN.replace("\n", line_end).encode(encoding))
    assert npcsmith.load(path) == parse_brain(BRAIN)


def test_features_may_stand_in_any_order():
    brain = parse_brain(BRAIN)
    assert [brain.npc().decide({"hp": hp}) for hp in (23, 24)] == ["flee", "wait"]
    assert brain.size == 3


def test_saving_keeps_the_text_and_replaces_only_with_force(tmp_path):
    path = tmp_path / "brain.toml"
    npcsmith.save(parse_brain(BRAIN), path)
    other = parse_brain(BRAIN.replace("50", "60"))
    with pytest.raises(npcsmith.NpcsmithError, match="hand edits"):
        npcsmith.save(other, path)
    assert path.read_text(encoding="utf-8") == BRAIN
    npcsmith.save(other, path, force=True)
    assert npcsmith.load(path) == other
    assert list(tmp_path.iterdir()) == [path]


def test_a_newer_format_is_refused():
    with pytest.raises(npcsmith.NpcsmithError, match=r"format 2.*Upgrade"):
        parse_brain(BRAIN.replace("format = 1", "format = 2") + "[dreams]\n")


def test_scoring_counts_an_action_that_the_brain_lacks(tmp_path):
    played = [(10, "flee"), (90, "wait"), (90, "wait"), (10, "wait"), (90, "sing")]
    log = write_log(tmp_path / "log.csv", [{"hp": hp, "action": action} for hp, action in played])
    result = npcsmith.check(parse_brain(BRAIN), log).decisions["action"]
    assert (result.accuracy, result.baseline, result.repeat_baseline) == (0.6, 0.6, 0.5)
    assert result.change_accuracy == 0.5
    assert result.recall == {"wait": 2 / 3, "flee": 1, "sing": 0}
