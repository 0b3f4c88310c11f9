import numpy as np
import pytest

from npcsmith.brain.file import parse_brain
from npcsmith.logs.log import Log
from support.samples import write_log

HEAD = """format = 1

[inputs]
my_x = { min = 0, max = 900 }
opp_x = { min = 0, max = 900 }
hp = { min = 0, max = 400 }
attacked = { type = "bool" }

[features]
distance = "abs(my_x - opp_x)"
"""
FIGHTER = """
[scores.action]
idle = "0"
punch = "4*fall(distance, 150, 250) - 1"
block = "attacked*(2 + 3*(hp < 100)) - 2.5"
"""


@pytest.fixture
def brain_file(tmp_path):
    """Writes a brain with a fighter's inputs and then this text."""

    def write(rest=FIGHTER, name="brain.toml"):
        (tmp_path / name).write_bytes((HEAD + rest).encode())
        return tmp_path / name

    return write


@pytest.fixture
def played(tmp_path):
    """Writes the log of a player who follows these scores, and slips on some share of rows."""

    def write(rest=FIGHTER, rows=2000, slips=0.0):
        rng = np.random.default_rng(1)
        cells = {name: rng.integers(0, 900, rows) for name in ("my_x", "opp_x")}
        cells |= {"hp": rng.integers(0, 400, rows), "attacked": rng.random(rows) < 0.4}
        brain = parse_brain(HEAD + rest)
        for name, chosen in brain.choose(Log.of(cells)).items():
            actions = np.array(brain.decisions[name])
            cells[name] = np.where(
                rng.random(rows) < slips, rng.choice(actions, rows), actions[chosen]
            )
        lines = [dict(zip(cells, row, strict=True)) for row in zip(*cells.values(), strict=True)]
        return write_log(tmp_path / "log.csv", lines)

    return write
