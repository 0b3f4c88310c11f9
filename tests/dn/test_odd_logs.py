from random import Random

import pytest

import npcsmith
from npcsmith.brain.file import brain_text
from support.machines import learned
from support.runtimes import decisions
from support.samples import write_log

WORDS = ["any", "(start)", "(stay)", "a", "b", "true", "1", "é"]


def odd_rows(random, count):
    """Few rows, short episodes, gaps, infinities, and actions named like the file's own words."""
    actions, length = random.sample(WORDS, random.randint(2, 5)), random.choice([1, 2, 9, 500])
    stickiness, noise, rows = random.choice([0, 0.95]), random.choice([0, 0.3, 1]), []
    for at in range(count):
        x = random.choice([None, float("inf"), *(round(random.gauss(0, 1e3), 3) for _ in range(8))])
        word, flag = random.choice(["", "any", "w", "v"]), random.random() < 0.5
        action = actions[(len(word) + flag + ((x or 0) > 5)) % len(actions)]
        action = random.choice(actions) if random.random() < noise else action
        action = rows[-1]["do"] if rows and random.random() < stickiness else action
        also = "on" if flag ^ (at % 3 == 0) else "off"
        row = {"x": x, "n": random.randrange(9), "word": word, "flag": flag, "also": also}
        rows.append({"episode": at // length, **row, "do": actions[at] if at < 2 else action})
    return rows


@pytest.mark.parametrize("seed", range(25))
def test_learning_teaching_and_the_sheet_cope(tmp_path, seed):
    random = Random(seed)
    rows = odd_rows(random, random.choice([6, 40, 600]))
    options = random.choice([{}, {}, {"neurons": 3}, {"max_rows": 2}, {"readout": "normalised"}])
    brain = learned(tmp_path, rows[::-1], ["do", "also"], features={"far": "abs(x)"}, **options)
    more = write_log(tmp_path / "more.csv", random.sample(rows, len(rows)))
    brain = npcsmith.teach(brain, more)
    npcsmith.export(brain, "csv", tmp_path / "sheet.csv")
    assert brain_text(npcsmith.import_sheet(brain, tmp_path / "sheet.csv")) == brain_text(brain)
    assert decisions(brain, "python", rows[:60]) == decisions(brain, "library", rows[:60])
    assert npcsmith.export(brain, "dot").startswith("//")
